from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hinttutor_ext.diagnosis.records import Evidence
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.hints.catalog import lesson_of
from hinttutor_ext.hints.edge_case import respond_to_edge_case
from hinttutor_ext.hints.postmortem import score_explanation
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.writer import write_hint


def hint_after(hypothesis, submission, diagnosis):
    return write_hint(HintRequest(submission, diagnosis, 1, hypothesis))


def verdict_on(text, submission, diagnosis, after=None):
    after = replace(submission, cells=(Cell(after or diagnosis.fix.program),))
    return score_explanation(text, submission, after, replace(diagnosis, fix=None))


@pytest.mark.parametrize(
    ("hypothesis", "warmth", "opening"),
    [
        ("range stops early", "warm", "You are on the right track."),
        ("it doesnt include the last number", "warm", "You are on the right track."),
        ("something about the loop", "partly", "You are partly there."),
        ("line 4 is wrong", "cold", "I doubt it"),
        ("line 2 is wrong", "cold", "I doubt it: I can get these checks to pass with line 2 as it is."),
        ("it is an infinite loop", "cold", "I doubt it: `sum_to_n(3)` does come to an end."),
        ("the range is fine, it is not the loop", None, "`sum_to_n(3)` gives"),
        ("the loop is fine but line 2 is wrong", "cold", "I doubt it"),
        ("line 2 is fine, the range stops early", "warm", "You are on the right track."),
        ("IndexError: list index out of range", None, "`sum_to_n(3)` gives"),
        ("my computer dislikes me", None, "`sum_to_n(3)` gives"),
        ("循环提前结束", None, "`sum_to_n(3)` gives"),
    ],
)
def test_a_hint_opens_with_an_answer_to_the_hypothesis(short_sum, hypothesis, warmth, opening):
    hint = hint_after(hypothesis, *short_sum)
    assert hint.warmth == warmth
    assert hint.text.startswith(opening)


@pytest.mark.parametrize(
    ("hypothesis", "warmth"),
    [
        ("floor loses me a trip", "warm"),
        ("something is up with floor", "partly"),
        ("ceil gets me a trip", "partly"),
        ("trunc gets me a trip", "partly"),
    ],
)
def test_a_claim_about_what_the_fix_takes_out_is_on_the_track(mended, hypothesis, warmth):
    assert hint_after(hypothesis, *mended("trips = floor(water / size)\n", "floor", "ceil")).warmth == warmth


def test_a_guess_of_the_tutors_judges_no_hypothesis(short_sum):
    submission, diagnosis = short_sum
    assert hint_after("range stops early", submission, replace(diagnosis, basis="guess")).warmth is None


@pytest.mark.parametrize(
    "guess", ["it should be range(1, {})", "change n to {} in the range", "range(1, {})?"]
)
def test_a_right_guess_at_the_fix_gets_the_same_answer_as_a_wrong_one(short_sum, guess):
    right, wrong = (hint_after(guess.format(stop), *short_sum) for stop in ("n + 1", "n * 2"))
    assert (right.text, right.warmth) == (wrong.text, wrong.warmth)
    assert "I will not say whether" in right.text


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("range leaves out its end, so n was never added", "explained"),
        ("I added +1", "unscored"),
        ("the loop", "partly"),
        ("the loop went too far and counted one number too many", "unscored"),
        ("it was not an off by one error", "not_yet"),
        ("because", "not_yet"),
        ("", "not_yet"),
        ("because there was a bug so I fixed it, which is why it works", "not_yet"),
        ("because total started at the wrong value", "unscored"),
        ("el rango no incluye el final", "unscored"),
    ],
)
def test_post_mortems(short_sum, text, score):
    verdict = verdict_on(text, *short_sum)
    assert verdict.score == score
    assert verdict.reply


def test_an_explained_bug_earns_its_lesson(short_sum):
    assert lesson_of("off_by_one") in verdict_on("my range stopped one too early", *short_sum).reply


def test_a_post_mortem_is_scored_against_the_change_that_was_really_made(short_sum):
    submission, _ = short_sum
    after = submission.code.replace("total = 0", "total = n")
    assert (
        verdict_on("total began at 0 so it was short by n at the end", *short_sum, after).score == "explained"
    )
    assert verdict_on("the range was off by one there", *short_sum, after).score == "not_yet"


@pytest.mark.parametrize(
    ("answer", "opening"),
    [
        (
            "for 3 it should give 6 because 1+2+3",
            "Yes, that is the result that is expected, and your code gives `3`.",
        ),
        ("the answer is six", "Yes,"),
        ("sum_to_n(3) should be 3", "Your code gives that now"),
        ("sum_to_n(3) should be 60", "For `sum_to_n(3)` the expected result is `6`"),
        ("it should not be 6", "Let us get concrete."),
        ("the last number is left out", "You have described the case"),
        ("it should be range(1, n + 1)", "That is a change to the code"),
        ("it should work", "Let us get concrete. What exactly should `sum_to_n(3)` give"),
        ("debe incluir el propio numero", "Thank you."),
    ],
)
def test_the_answer_about_the_edge_case_gets_a_reply(short_sum, answer, opening):
    assert respond_to_edge_case(HintRequest(*short_sum, 4, answer)).startswith(opening)


def test_the_edge_case_cannot_be_used_to_guess_a_hidden_value(short_sum):
    submission, diagnosis = short_sum
    check = CheckResult("sum_to_n(2)", passed=False, expected="3", got="1", hidden=True)
    hidden = replace(diagnosis, evidence=Evidence(check), outcome=Outcome((check,)))
    replies = {
        respond_to_edge_case(HintRequest(submission, hidden, 4, f"it should be {n}")) for n in range(5)
    }
    assert len(replies) == 1


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(
    st.text()
    | st.lists(st.sampled_from(["line", "999999", "5", "to", "should", "`", "{x}", "²"])).map(" ".join)
)
def test_any_text_gets_a_reply(short_sum, text):
    assert hint_after(text, *short_sum).text.endswith("?")
    assert respond_to_edge_case(HintRequest(*short_sum, 4, text)).endswith("?")
    assert verdict_on(text, *short_sum).reply


def test_an_explanation_of_a_rewrite_is_left_unscored(short_sum):
    rewritten = "".join(f"part_{number} = {number} * 2\n" for number in range(2000))
    assert (
        verdict_on("I threw it away and did the whole thing again", *short_sum, rewritten).score == "unscored"
    )
