"""How an explanation is judged against the student's own change, and how its cause is told."""

from dataclasses import replace
from functools import cache

import pytest
from failing_cells import APPEND, GOALS, LARGEST, POWER, SCORES, SUM

from hinttutor_ext.diagnosis.evidence.comparison import compare_runs
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.catalog import lesson_of
from hinttutor_ext.hints.own_changes import own_changes
from hinttutor_ext.hints.postmortem import cause_in_own_code, score_explanation

RANGE = SUM, "range(1, n)", "range(1, n + 1)"
LABEL = GOALS, '["Goal"]', '["Goals"]'
START = LARGEST, "big = 0", "big = numbers[0]"


@pytest.fixture(scope="module")
def fixed(failing, worker):
    """Call with a cell and the student's replacement in it, for all that a post-mortem is judged by."""

    @cache
    def run(code, old, new):
        before, diagnosis = failing(code)
        after = replace(before, cells=(Cell(code.replace(old, new)),))
        return before, after, replace(diagnosis, fix=None), compare_runs(worker, before, after, None)

    return run


@pytest.mark.parametrize(
    ("change", "text"),
    [
        (RANGE, "range leaves out its end, so n was never added"),
        ((POWER, "^", "**"), "^ is not power in python"),
        ((APPEND, "out = out.", "out."), "append returns None"),
        ((SCORES, "scores[i]", "i"), "i is already the score not the position"),
        (LABEL, "The column is named Goals and I typed Goal"),
        (START, "starting at 0 beats every negative number"),
    ],
)
def test_the_cause_is_accepted_and_nonsense_is_not(fixed, change, text):
    assert score_explanation(text, *fixed(*change)).score == "explained"
    for nonsense in ("range is a banana because my cat said so", "there was a bug so I fixed it"):
        assert score_explanation(nonsense, *fixed(*change)).score != "explained"


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("the loop", "partly"),
        ("it was an infinite loop", "not_yet"),
        ("the return was in the wrong place", "not_yet"),
        ("because", "not_yet"),
        ("", "not_yet"),
        ("my staircase lacked its top tread", "unscored"),
        ("el rango no incluye el final", "unscored"),
    ],
)
def test_only_what_is_understood_is_marked_down(fixed, text, score):
    assert score_explanation(text, *fixed(*RANGE)).score == score


def test_the_opposite_of_the_cause_is_not_accepted(fixed):
    for text in ("the loop went too far and counted one number too many", "it was not an off by one error"):
        assert score_explanation(text, *fixed(*RANGE)).score != "explained"


def test_an_explained_bug_earns_its_lesson(fixed):
    assert (
        lesson_of("off_by_one") in score_explanation("my range stopped one too early", *fixed(*RANGE)).reply
    )


def test_it_is_judged_against_the_change_that_was_really_made(fixed):
    bug = fixed(SUM, "total = 0", "total = n")
    assert score_explanation("total began at 0 so it was short by n at the end", *bug).score == "explained"
    assert score_explanation("the range was off by one there", *bug).score != "explained"


def test_an_explanation_of_a_rewrite_is_left_unscored(failing):
    before, diagnosis = failing(SUM)
    after = replace(before, cells=(Cell("".join(f"part_{n} = {n} * 2\n" for n in range(2000))),))
    text = "I threw it away and did the whole thing again"
    assert score_explanation(text, before, after, diagnosis).score == "unscored"


@pytest.mark.parametrize(
    ("change", "parts"),
    [
        (RANGE, ["On line 5 you changed", "ran 2 times for `sum_to_n(3)`; now it runs 3 times", "gave `3`"]),
        (START, ["`big = 0` to `big = numbers[0]`", "`big` came out as `0`"]),
        (LABEL, ["On line 3 you changed", "stopped with `KeyError` on line 3"]),
    ],
)
def test_the_cause_is_told_in_the_students_own_code(fixed, change, parts):
    told = cause_in_own_code(*fixed(*change))
    assert [part for part in parts if part not in told] == []


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        (
            "print(mean)",
            "import math\nraw = [1]\nmean = math.fsum(raw)\nprint(mean)",
            ["mean = math.fsum(raw)"],
        ),
        ("a = 1\nprint(a + 1)", "c = 2\nb = c\na = 1\nprint(a + b)", ["print(a + 1)", "print(a + b)"]),
        ("c = 2\nb = c\na = 1\nprint(a + b)", "a = 1\nprint(a + 1)", ["print(a + b)", "print(a + 1)"]),
        ("a = [2, 1]\nprint(a[0])", "a = [2, 1]\na.sort()\nprint(a[0])", ["a.sort()"]),
        ("a = [2, 1]", "a = [2, 1]\nfor n in a: print(n)", ["for n in a: print(n)"]),
    ],
)
def test_what_only_entered_or_left_the_slice_is_not_the_students_change(old, new, changed):
    changes = own_changes(Submission((Cell(old),)), Submission((Cell(new),)))
    assert [line for change in changes for line in change.before + change.after] == changed


def test_a_line_that_a_run_from_the_top_had_is_not_one_that_the_student_added():
    whole = "a = []\na.append(1)\nprint(a[0])"
    before = Submission((Cell("a = []\nprint(a[0])"),), from_the_top=whole)
    assert own_changes(before, Submission((Cell(whole),))) == ()


def test_an_edit_that_takes_its_line_out_of_the_slice_is_not_put_down_to_the_order_of_cells(failing):
    before, diagnosis = failing("a = [1]\nb = a\nb[0] = 2\nassert a == [1]")
    after = Submission((Cell("a = [1]\nassert a == [1]"),))
    assert "which cells" not in cause_in_own_code(before, after, diagnosis)


def test_what_a_function_returned_is_not_told_as_the_result_of_a_library_call(fixed):
    code = "import math\ndef half(n):\n    return n / 3\nx = half(32)\nassert math.sqrt(x) == 4"
    assert "`math.sqrt(x)` gave" not in cause_in_own_code(*fixed(code, "/ 3", "/ 2"))


def test_part_of_a_long_line_is_quoted_as_the_student_wrote_it(fixed):
    code = (
        "rainy_days_in_the_first_week, sunny_days_in_the_first_week = 3, 4\n"
        "the_week_was_mixed_or_so_they_say = bool((rainy_days_in_the_first_week > 3) and (1 < 2))\n"
        "assert the_week_was_mixed_or_so_they_say"
    )
    assert "`(rainy_days_in_the_first_week > 3) and (1 < 2)`" in cause_in_own_code(
        *fixed(code, " and ", " | ")
    )


def test_the_error_of_a_check_that_never_ran_is_not_said_to_have_stopped_the_code(fixed):
    code = "odd = [n for n in [1, 2, 3] if n > 5]\nassert len(odd) == 2\nassert odd[0] == 1"
    assert "IndexError" not in cause_in_own_code(*fixed(code, "n > 5", "n % 2"))


def test_no_line_is_given_for_a_recursion_error(fixed):
    code = "def dolls(n):\n    if n == 0:\n        return 0\n    return 1 + dolls(n)\nassert dolls(2) == 2"
    assert "stopped with `RecursionError`." in cause_in_own_code(*fixed(code, "+ dolls(n)", "+ dolls(n - 1)"))


def test_a_call_that_never_got_in_is_not_said_to_have_given_anything(fixed):
    pet = "class Pet:\n    def __init__(self):\n        self.fed = 0\n    def feed(n):\n        return n\n"
    cause = cause_in_own_code(
        *fixed(f"{pet}pet = Pet()\nassert pet.feed(5) == 5", "feed(n)", "feed(self, n)")
    )
    assert "stopped with `TypeError`" in cause
    assert "gave" not in cause


def test_a_fix_in_a_cell_that_is_known_only_by_its_values_is_not_put_down_to_the_order(failing):
    before, diagnosis = failing("print({1: 'Noor'}[str(1)])")
    told = [cause_in_own_code(replace(before, variables=given), before, diagnosis) for given in (b"", b"ids")]
    assert ["which cells had run" in text for text in told] == [True, False]
