"""What a student hears back about a theory, on diagnoses from the real search."""

from dataclasses import replace

import pytest
from failing_cells import EVENS, GOALS, LARGEST, NONE, PAIRS, SUM

from hinttutor_ext.diagnosis.entry import diagnose
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.hypothesis import Response, respond_to_hypothesis
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.writer import write_hint


@pytest.fixture
def respond(failing):
    def run(code, theory, pointed=None, referee=None, **changes):
        submission, diagnosis = failing(code)
        request = HintRequest(submission, replace(diagnosis, **changes), 1, theory, pointed=pointed)
        return respond_to_hypothesis(request, referee)

    return run


@pytest.mark.parametrize(
    ("code", "theory"),
    [
        (SUM, "range stops early"),
        (SUM, "it doesnt include the last number"),
        (SUM, "line 2 is fine, the range stops early"),
        (LARGEST, "big starts at 0 and all the numbers are negative"),
        (EVENS, "I never save the new list"),
        (NONE, "dropna with inplace returns None"),
        (GOALS, "I mispelled the column name"),
    ],
)
def test_a_theory_of_the_cause_is_on_the_track(respond, code, theory):
    assert respond(code, theory).warmth == "warm"


@pytest.mark.parametrize(
    ("code", "theory", "fact"),
    [
        (LARGEST, "the loop skips the last item", "the loop does reach the last item"),
        (LARGEST, "it is an infinite loop", "does come to an end"),
        (LARGEST, "big is a string", "`big` is `0`"),
        (LARGEST, "largest returns None", "`largest` gives `0`"),
        (SUM, "the loop runs too many times", "that loop runs 2 times in `sum_to_n(3)`"),
        (SUM, "total gets reset every time", "`total` gets its first value once"),
        (GOALS, "teams is empty", "`teams` is a table of 2 rows"),
        (GOALS, "pandas is not imported", "your imports all work"),
    ],
)
def test_an_untrue_claim_gets_the_fact(respond, code, theory, fact):
    response = respond(code, theory)
    assert response.warmth == "cold"
    assert fact in response.text


@pytest.mark.parametrize(
    ("code", "theory"),
    [
        (EVENS, "the list is empty when it should have one number"),
        (EVENS, "found is empty"),
        (EVENS, "found never changes"),
        (LARGEST, "big stays 0"),
        (LARGEST, "the if is never true"),
        (SUM, "the loop runs too few times"),
        (SUM, "the sum is too small"),
        (NONE, "df is None"),
        (GOALS, "Goal does not exist"),
    ],
)
def test_what_is_true_is_never_doubted(respond, code, theory):
    response = respond(code, theory)
    assert response.warmth != "cold"
    assert "doubt" not in response.text


def test_a_fact_needs_no_known_cause(respond):
    response = respond(NONE, "df is None", basis="guess", fix=None)
    assert response == Response(None, "Right: `df` is `None` by then.")


def test_a_false_reason_for_a_true_error_is_not_called_right(respond):
    code = "rows = open('rain.csv').readlines()\n"
    assert "Right" not in respond(code, "the file is corrupted").text


@pytest.mark.parametrize(
    "theory",
    [
        "my computer dislikes me",
        "循环提前结束",
        "IndexError: list index out of range",
        "the range is fine, it is not the loop",
        "well I was thinking about this for a long while because my cat said so and it is only Tuesday",
    ],
)
def test_what_cannot_be_read_gets_no_verdict(respond, theory):
    assert respond(SUM, theory) == Response()


def test_a_word_that_fits_two_things_is_asked_about(respond, failing):
    theory = "the loop stops too early"
    hint = write_hint(HintRequest(*failing(PAIRS), 1, theory))
    assert hint.warmth is None
    assert hint.readings == tuple(f"the loop on line {line} stops too early" for line in (3, 5))
    assert [respond(PAIRS, reading).warmth for reading in hint.readings] == ["cold", "warm"]


@pytest.mark.parametrize(
    ("theory", "pointed", "warmth", "words"),
    [
        ("", 5, "partly", "the right place"),
        ("", 4, "cold", "line 4 never runs"),
        ("line 2 is wrong", None, "cold", "with line 2 as it is"),
        ("creo que el error está en la línea 5", None, "partly", "the right place"),
        ("第4行有问题", None, "cold", "line 4 never runs"),
    ],
)
def test_a_line_is_judged_in_any_language(respond, theory, pointed, warmth, words):
    response = respond(SUM, theory, pointed)
    assert response.warmth == warmth
    assert words in response.text


@pytest.mark.parametrize(
    "guess", ["it should be range(1, {})", "change n to {} in the range", "range(1, {})?"]
)
def test_a_right_guess_at_the_fix_gets_the_same_answer_as_a_wrong_one(respond, guess):
    right, wrong = (respond(SUM, guess.format(stop)) for stop in ("n + 1", "n * 2"))
    assert right == wrong
    assert "for a run to judge" in right.text


def test_a_guess_at_the_right_label_gets_the_same_answer_as_a_wrong_one(respond):
    right, wrong = (respond(GOALS, f"the column is called {label}") for label in ("Goals", "Goalz"))
    assert right == wrong
    assert "Goals" not in right.text


def test_no_fact_comes_from_a_hidden_check(worker):
    code = LARGEST.partition("assert")[0]
    checks = Check("assert largest([1, 5]) == 5"), Check("assert largest([-37, -41]) == -37", hidden=True)
    submission = Submission((Cell(code),), checks)
    diagnosis = diagnose(worker, submission, None)
    for theory in ("numbers is empty", "numbers is a string", "number is None", "number is 4"):
        text = respond_to_hypothesis(HintRequest(submission, diagnosis, 1, theory)).text
        assert "37" not in text
        assert "41" not in text


@pytest.mark.parametrize(
    ("theory", "changes", "warmth"),
    [
        ("my staircase lacks its top tread", {}, "warm"),
        ("my staircase lacks its top tread", {"basis": "rule"}, None),
        ("it is an infinite loop", {}, "cold"),
        ("it should be range(1, n + 1)", {}, "partly"),
    ],
)
def test_a_referee_is_heard_only_on_a_sure_cause_and_an_unread_theory(respond, theory, changes, warmth):
    assert respond(SUM, theory, referee=lambda: "warm", **changes).warmth == warmth


TOO_SOON = """\
def total(prices):
    result = 0
    for price in prices:
        result += price
        return result
assert total([2, 3]) == 5
assert total([4, 1, 6]) == 11
"""


def test_a_theory_that_is_the_wrong_way_round_is_not_on_the_track(respond):
    assert respond(TOO_SOON, "the return is inside the loop so it stops early").warmth == "warm"
    assert respond(TOO_SOON, "the return is indented wrong and should be inside the loop").warmth != "warm"


@pytest.mark.parametrize(
    "theory",
    [
        "append returns None so I lose my list",
        "I used the index where I meant the item",
        "both names are the same list so changing one changes the other",
        "I print the answer and never return it",
        "I made a mistake because I was tired and so it did the wrong thing",
    ],
)
def test_what_would_be_right_of_another_bug_is_not_on_the_track(respond, theory):
    assert respond(SUM, theory).warmth != "warm"


def test_a_theory_that_only_points_is_not_called_right(respond):
    response = respond(SUM, "range is a banana because my cat said so")
    assert response.warmth != "warm"
    assert "track" not in response.text


def test_a_negative_number_is_no_proposed_change(respond):
    assert "whether that change" not in respond(LARGEST, "starting at 0 beats -3 and every other number").text


def test_an_everyday_word_for_a_number_on_the_line_points_at_nothing(respond):
    assert respond(SUM, "I overlooked a detail in one line").warmth is None


def test_a_name_is_taken_for_the_variable_that_is_spelt_like_it(respond):
    code = "log = ',a b'\nlines = log.split(',')\nfor line in lines:\n    print(line.split()[1])\n"
    assert respond(code, "the first line is empty").warmth != "cold"
    assert not respond(code, "an empty line splits into nothing").readings


def test_a_theory_of_the_second_slip_is_not_doubted(respond):
    code = "def mean(xs):\n    total = 1\n    for x in xs:\n        total += x\n    return total // len(xs)"
    checks = "assert mean([1, 2]) == 1.5\nassert mean([4]) == 4\nassert mean([3, 8]) == 5.5"
    for theory in "the division throws away the decimals", "total starts at 1", "line 3":
        assert respond(f"{code}\n{checks}", theory).warmth != "cold"


def test_a_fact_is_not_given_as_the_students_own_words(respond):
    code = (
        "def ones(n):\n    row = [0] * n\n    for i in [0]:\n        row[i] = 1\n    return row\n"
        "assert ones(2) == [1, 1]\nassert ones(3) == [1, 1, 1]"
    )
    assert respond(code, "the loop runs once for every item").text.startswith(
        "I checked: that loop runs 1 time"
    )


def test_an_empty_text_in_the_code_is_not_denied(respond):
    code = "def tidy(plate):\n    return plate.replace('-', '')\nassert tidy('ab-12') == 'ab 12'"
    assert "nothing is empty" not in respond(code, "it is empty").text
    assert "nothing is empty" in respond(code.replace("''", "'_'"), "it is empty").text


@pytest.mark.parametrize(
    ("code", "theory", "untruth"),
    [
        ("legs = zip([5], 'a')\nprint(list(legs))\nprint(min(legs))", "it is empty", "nothing is empty"),
        (GOALS.replace('["Goal"]', '["Team", "Goals"]'), "Goals isnt a column", "finds nothing called"),
        (SUM, "i never ended a streak of numbers", "does come to an end"),
        (SUM, "add an else that resets total", "doubt it"),
        (GOALS.replace('["Goal"].sum()', ".shape()"), "shape does not work", "finishes with no error"),
    ],
)
def test_a_fact_is_told_only_of_what_the_run_has_seen(respond, code, theory, untruth):
    assert untruth not in respond(code, theory).text


def test_only_a_theory_that_the_run_bears_out_gets_a_plain_yes(respond):
    assert respond(SUM, "range stops early, so the last number is never added").text.startswith("If I read")
