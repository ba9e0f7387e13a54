from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hinttutor_ext.diagnosis.records import Evidence
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.submission import Cell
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
