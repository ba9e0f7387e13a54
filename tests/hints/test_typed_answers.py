import pytest
from hypothesis import given
from hypothesis import strategies as st

from hinttutor_ext.hints.questions.typed import matches

QUESTION = "For `largest([-3, -1])`, what do you expect `big` to hold after the first pass?"
ANSWERS = {
    ("value", "3"): (
        [
            "3",
            "three",
            "Three.",
            "it's 3",
            "big = 3",
            "I think big is 3 after pass 1",
            "3.0",
            "3 because 1+2",
        ],
        ["4", "-3", "minus three", "'3'", "None", "[3]"],
        ["3 or 4", "not 3", "1 2 3", "the largest", "more than 2"],
    ),
    ("value", "-3"): (["-3", "minus three", "for largest([-3, -1]) it is -3"], ["3", "0"], []),
    ("value", "21"): (["twenty-one", "twenty one"], ["twenty"], []),
    ("value", "None"): (["it's None", "none", "nothing"], ["0", "empty"], []),
    ("value", "[1, 2]"): (
        ["[1,2]", "1, 2", "1 and 2", "it should be [1, 2]"],
        ["[2, 1]", "(1, 2)", "empty"],
        [],
    ),
    ("value", "[]"): (["[]", "empty", "an empty list"], ["[0]"], []),
    ("value", "'stop'"): (["stop", '"stop"', "\u2018stop\u2019", "it is stop"], ["STOP", "'stop!'"], []),
    ("value", "True"): (["True", "true", "yes"], ["False", "1"], []),
    ("value", "2.6666666"): (["2.67", "about 2.7"], ["2.6", "3", "3.0"], []),
    ("value", "0.30000000000000004"): (["0.30000000000000004"], ["0.4"], []),
    ("count", "2"): (["2", "twice", "two times", "2 rows"], ["once", "never", "3"], ["2 or 3", "a few"]),
    ("count", "0"): (["never", "none", "not at all", "no rows", "zero"], ["1"], []),
    ("count", "1500"): (["1,500", "1500 rows"], ["500"], []),
    ("items", "[1, 2, 3]"): (["1 2 3", "1,2,3", "1 to 3", "one, two and three"], ["1, 2", "0 to 3"], ["all"]),
    ("items", "['a', 'b']"): (["a, b", "'a' and 'b'", "a b"], ["b, a"], []),
    ("names", "['Team', 'Red Cards']"): (
        ["Team, Red Cards", "'Red Cards' and 'Team'", "['Team','Red Cards']"],
        ["team, red cards", "Team", "Team, Red Cards, Goals"],
        ["2"],
    ),
    ("shape", "(4, 3)"): (["(4,3)", "4x3", "4 by 3", "3 columns and 4 rows"], ["(3, 4)", "4"], ["wide"]),
    ("truth", "False"): (["false", "no", "not true"], ["True", "yes"], ["true or false", "7"]),
    ("line", "4"): (["4", "line 4", "line four"], ["line 2", "none"], ["line 2 or line 4"]),
    ("kind", "a list"): (["a list", "list of numbers"], ["a number", "None"], ["a list or a number"]),
    ("contents", "text"): (["strings", "text"], ["numbers"], ["stuff"]),
}


@pytest.mark.parametrize(("form", "answer"), ANSWERS)
def test_answers_are_taken_as_people_type_them(form, answer):
    for texts, verdict in zip(ANSWERS[form, answer], (True, False, None), strict=True):
        assert {text: matches(text, form, answer, QUESTION) for text in texts} == dict.fromkeys(
            texts, verdict
        )


@given(st.sampled_from(sorted(ANSWERS)), st.text() | st.text("0123456789[](){},.'-e \\x", max_size=30))
def test_any_text_can_be_read(asked, text):
    assert matches(text, *asked, QUESTION) in (True, False, None)
