from hinttutor_ext.hub.insights.records import Belief
from hinttutor_ext.hub.insights.theories import terms_of, theories_of

STOPS_EARLY = [
    "the last number is left out",
    "it skips the last number",
    "it never gets to the last value",
    "I think the loop misses the last one",
]
STARTS_AT_ONE = [
    "total should start at 1",
    "the starting value of total is wrong",
    "maybe total starts wrong",
]
NEEDS_A_FLOAT = ["n has to be a float", "Ints and floats get mixed up", "it needs floats"]
ALONE = ["my laptop is slow", "la variable no existe"]


def said(*groups):
    beliefs = [Belief(text, terms_of(text), warmth) for texts, warmth in groups for text in texts]
    return {f"student{number}": [belief] for number, belief in enumerate(beliefs)}


def test_theories_are_grouped_and_wrong_ones_come_first():
    beliefs = said((STOPS_EARLY, "warm"), (NEEDS_A_FLOAT, None), (STARTS_AT_ONE, "cold"), (ALONE, "cold"))
    wrong, unjudged, right = theories_of(beliefs, [], 3)
    assert (wrong.verdict, wrong.students, set(wrong.quotes)) == ("wrong", 3, set(STARTS_AT_ONE))
    assert (unjudged.verdict, set(unjudged.quotes)) == ("unjudged", set(NEEDS_A_FLOAT))
    assert (right.verdict, right.students) == ("right", 4)


def test_one_student_who_repeats_a_theory_is_no_group():
    beliefs = [Belief(text, terms_of(text), "cold") for text in STARTS_AT_ONE]
    assert theories_of({"a": beliefs, "b": beliefs}, [], 3) == []


def test_names_and_addresses_are_taken_out():
    text = "Student-1 and me@example.org say that total starts wrong."
    (theory,) = theories_of(said(([text] * 3, "cold")), ["student-1"], 3)
    assert theory.quotes == ("[name] and [name] say that total starts wrong.",)


def test_a_sentence_with_no_telling_word_joins_no_theory():
    assert theories_of(said((["I think it is wrong", "?", "this is it"], None)), [], 1) == []


def test_a_wrong_theory_is_not_filed_under_a_right_one_that_shares_its_words():
    beliefs = said((["the loop stops early"] * 5, "warm"), (["the loop never stops"] * 3, "cold"))
    assert [(one.verdict, one.students) for one in theories_of(beliefs, [], 3)] == [
        ("wrong", 3),
        ("right", 5),
    ]


def test_a_theory_that_only_names_the_place_is_not_called_right():
    (theory,) = theories_of(said((STARTS_AT_ONE, "partly")), [], 3)
    assert theory.verdict == "unjudged"
