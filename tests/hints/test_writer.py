from dataclasses import replace

import pytest

from hinttutor_ext.diagnosis.records import Cause, Diagnosis, Evidence, Region
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.catalog import patterns
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.writer import write_hint

LEVELS = (1, 2, 3, 4)


def ladder(submission, diagnosis, **options):
    return [write_hint(HintRequest(submission, diagnosis, level, **options)) for level in LEVELS]


def asked_again(submission, diagnosis, level, times, **options):
    given = ()
    for _ in range(times):
        given += (write_hint(HintRequest(submission, diagnosis, level, earlier=given, **options)).text,)
    return given


def test_the_ladder_goes_from_region_to_line_to_class_to_edge_case(short_sum):
    first, second, third, fourth = ladder(*short_sum)
    assert (first.line, second.line) == (None, 5)
    assert first.text.startswith("`sum_to_n(3)` gives `3` where `6` is expected.")
    assert "the loop on lines 5 to 6" in first.text
    assert "the loop on line 5 runs twice, and `i` takes `1` and `2`" in second.text
    assert "This is most likely an off-by-one error in `range(1, n)`" in third.text
    assert "In your own words" in fourth.text


@pytest.mark.parametrize("pattern", patterns())
def test_every_level_has_three_questions_even_with_no_place_or_evidence(pattern):
    status = pattern if pattern in ("not_started", "syntax_error") else "failed"
    bare = Submission((Cell("x = f()\n"),)), Diagnosis(status, pattern, "guess")
    texts = [text for level in LEVELS for text in asked_again(*bare, level, times=3)]
    assert len(set(texts)) == 12
    assert all(text.endswith("?") and "{" not in text for text in texts)


def test_asking_again_gives_another_question_and_not_only_another_opening(short_sum):
    for level in LEVELS:
        questions = [text.rpartition(". ")[2] for text in asked_again(*short_sum, level, times=3)]
        assert len(set(questions)) == 3


def test_once_all_are_used_the_oldest_comes_round_again(short_sum):
    given = asked_again(*short_sum, level=3, times=12)
    cycle = len(set(given))
    assert given[cycle:] == given[: 12 - cycle]


@pytest.mark.parametrize("kind", ["loop", "branches", "start", "end", "function", "cell"])
def test_a_region_of_one_line_is_given_without_its_number(short_sum, kind):
    submission, diagnosis = short_sum
    narrow = replace(diagnosis, place=replace(diagnosis.place, region=Region(kind, 5, 5, "sum_to_n")))
    given = asked_again(submission, narrow, level=1, times=6)
    assert "`sum_to_n`" in given[0]
    assert not any("5" in text for text in given)


@pytest.mark.parametrize(
    ("basis", "opening", "naming"),
    [
        ("rule", "I have not confirmed", "This could be"),
        ("guess", "I could not pin", "I cannot name the kind of bug"),
    ],
)
def test_an_unproven_diagnosis_is_worded_less_surely(short_sum, basis, opening, naming):
    submission, diagnosis = short_sum
    first, second, third, _ = ladder(submission, replace(diagnosis, basis=basis, fix=None))
    assert first.text.startswith(opening)
    assert second.text.startswith(opening)
    assert third.text.startswith(naming)


def test_a_bug_in_another_cell_is_named_by_its_label(short_sum):
    submission, diagnosis = short_sum
    label = "the cell that defines `sum_to_n`"
    cells = (Cell(submission.code, label), Cell("answer = sum_to_n(3)\n"))
    first, second, *_ = ladder(replace(submission, cells=cells), diagnosis)
    assert f"lines 5 to 6 in {label}" in first.text
    assert f"line 5 of {label}" in second.text


def test_concepts_not_taught_yet_are_avoided(short_sum):
    submission, diagnosis = short_sum
    recursive = replace(diagnosis, pattern="base_case")
    assert "base case" in ladder(submission, recursive)[2].text
    assert "base case" not in ladder(submission, recursive, avoid=("Recursion",))[2].text
    assert not any("loop" in text for text in asked_again(*short_sum, level=2, times=6, avoid=("loops",)))


def test_a_hidden_check_is_mentioned_and_not_shown(short_sum):
    submission, diagnosis = short_sum
    check = CheckResult("sum_to_n(7)", passed=False, expected="28", got="21", hidden=True)
    evidence = replace(diagnosis.evidence, check=check)
    hidden = replace(diagnosis, evidence=evidence, outcome=Outcome((check,)))
    texts = " ".join(text for level in LEVELS for text in asked_again(submission, hidden, level, times=8))
    assert "a check that is not shown" in texts
    assert not any(value in texts for value in ("(7)", "28", "21", "`3`", "twice"))


@pytest.mark.parametrize("got", ["'a `b` {line}'", "x" * 300, "1\n2"])
def test_a_value_that_would_not_read_well_is_left_out(short_sum, got):
    submission, diagnosis = short_sum
    check = replace(diagnosis.evidence.check, got=got)
    text = ladder(submission, replace(diagnosis, evidence=Evidence(check), outcome=Outcome((check,))))[0].text
    assert text.startswith("`sum_to_n(3)` does not give what is expected.")


def test_the_first_hint_says_so_where_the_fix_mends_two_slips(failing):
    code = "def mean(xs):\n    total = 1\n    for x in xs:\n        total += x\n    return total // len(xs)"
    hints = ladder(
        *failing(f"{code}\nassert mean([1, 2]) == 1.5\nassert mean([4]) == 4\nassert mean([3, 8]) == 5.5")
    )
    assert ["several slips" in hint.text for hint in hints] == [True, False, False, False]


def test_the_symptom_is_the_result_that_the_student_saw(failing):
    code = "def f(n, to=[]):\n    to.append(n)\n    return to\nassert f(1) == [1]\nassert f(2) == [2, 0]"
    assert "`f(2)` gives `[1, 2]`" in ladder(*failing(code))[0].text


def test_a_value_that_spells_a_line_of_the_reference_is_left_out(short_sum):
    submission, diagnosis = short_sum
    with_reference = replace(submission, reference="answers = [\n    sum_to_n(3)\n]\n")
    hints = ladder(with_reference, diagnosis)
    assert len({hint.text for hint in hints}) == 4
    assert not any("sum_to_n(3)" in hint.text for hint in hints)


def test_a_syntax_error_gets_its_line_and_explanation_at_once(short_sum):
    submission, diagnosis = short_sum
    typo = Diagnosis("syntax_error", "syntax_error", "rule", diagnosis.place, cause=Cause("missing_colon"))
    hints = ladder(submission, typo)
    assert all(hint.line == 5 and "it must end with a colon." in hint.text for hint in hints)


def test_an_unproven_edit_that_could_fit_any_line_names_no_kind(short_sum):
    submission, diagnosis = short_sum
    vague, particular = (
        ladder(submission, replace(diagnosis, basis="rule", pattern=pattern))[2].text
        for pattern in ("wrong_value", "aliasing")
    )
    assert "I cannot name the kind of bug" in vague
    assert "This could be aliasing" in particular


def test_a_proof_on_one_check_is_only_most_likely(short_sum):
    submission, diagnosis = short_sum
    on_one = replace(diagnosis, outcome=Outcome(diagnosis.outcome.failures))
    told = [" ".join(asked_again(submission, one, level=1, times=3)) for one in (diagnosis, on_one)]
    assert ["is most likely in" in text for text in told] == [False, True]
