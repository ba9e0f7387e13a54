import inspect
import re
from typing import get_args

import msgspec
import pytest

from hinttutor_ext.diagnosis import state, unproven
from hinttutor_ext.diagnosis.records import Cause, Diagnosis
from hinttutor_ext.diagnosis.syntax import repairs
from hinttutor_ext.exercises.submission import Cell, LapseReason, Submission
from hinttutor_ext.hints.causes import cause_wordings, explain_cause
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.writer import write_hint


def test_the_causes_that_diagnosis_gives_are_those_that_have_a_wording():
    source = inspect.getsource(repairs) + inspect.getsource(unproven)
    given = {*re.findall(r'Cause\("(\w+)"', source), "odd_character", *repairs._INDENT_ERRORS.values()}
    given |= {key for *_, key in repairs._HABITS} | set(get_args(LapseReason))
    given |= {f"{reason}_as_saved" for reason in state.RESTS_ON_THE_PAGE}
    assert given == set(cause_wordings())


def test_a_value_is_told_as_it_is():
    diagnosis = Diagnosis("syntax_error", cause=Cause("unclosed_bracket", {"mark": "{"}))
    assert explain_cause(diagnosis) == "A `{` on this line is never closed."


@pytest.mark.parametrize(
    "sent",
    [
        {"explanation": "From a version that sent whole sentences."},
        {"cause": {"key": "from_a_later_version"}},
        {"cause": {"key": "stray_mark"}},
        {"cause": {"key": "not_run_again", "values": {"other": "x"}}},
    ],
)
@pytest.mark.parametrize(("status", "pattern"), [("syntax_error",) * 2, ("failed", "stale_state")])
def test_a_cause_that_cannot_be_worded_is_left_out_of_the_hint(sent, status, pattern):
    diagnosis = msgspec.convert({"status": status, "pattern": pattern, **sent}, Diagnosis)
    assert explain_cause(diagnosis) == ""
    assert write_hint(HintRequest(Submission((Cell("x\n"),)), diagnosis, 1)).text.endswith("?")
