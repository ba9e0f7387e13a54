"""Hints about tables and arrays, and about code that has no task, checks or input."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from data_cases import CASES, data_case

from hinttutor_ext.diagnosis.records import DataEvidence, Diagnosis, Evidence, Place, Region
from hinttutor_ext.exercises.outcome import CheckResult, Outcome, Raised
from hinttutor_ext.exercises.sketches import sketch
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.catalog import TOLD_OUTRIGHT, patterns, template_of
from hinttutor_ext.hints.edge_case import respond_to_edge_case
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.hypothesis import respond_to_hypothesis
from hinttutor_ext.hints.models.drafting import hint_prompt
from hinttutor_ext.hints.prose import Prose, named_lines
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.writer import write_hint

UNTRUE = (
    r"(?i)the task|smallest input|an input|failing (case|input)|something (else|other)|np\.float|dictionary"
)
ABOUT_CHECKS = r"\b(the|a|these|other|some) checks?\b"


def all_hints(submission, diagnosis, level):
    given = ()
    while (text := write_hint(HintRequest(submission, diagnosis, level, earlier=given)).text) not in given:
        given += (text,)
    return given


def with_data(diagnosis, **changes):
    evidence = diagnosis.evidence
    return replace(diagnosis, evidence=replace(evidence, data=replace(evidence.data, **changes)))


@pytest.mark.parametrize("name", CASES)
def test_no_hint_about_data_is_untrue_or_ahead_of_its_level(name):
    submission, diagnosis = data_case(name)
    first, second, third, fourth = (all_hints(submission, diagnosis, level) for level in (1, 2, 3, 4))
    assert min(map(len, (first, second, third, fourth))) >= 3
    everything = " ".join(first + second + third + fourth)
    assert not re.search(UNTRUE, everything)
    assert submission.checks or not re.search(ABOUT_CHECKS, everything)
    assert diagnosis.outcome.first_error or not re.search(r"stops with|the message", everything)
    assert not named_lines(" ".join(first))
    assert not Prose(" ".join(first + second)).mentions_any(template_of(diagnosis.pattern).names)


@pytest.mark.parametrize("data", [None, DataEvidence()], ids=["plain", "data"])
@pytest.mark.parametrize("pattern", [pattern for pattern in patterns() if pattern not in TOLD_OUTRIGHT])
def test_a_script_that_only_crashes_hears_of_no_task_or_checks(pattern, data):
    submission = Submission((Cell("a = [1]\nb = a[0] + c\n"),))
    place = Place(0, 2, "b = a[0] + c", Region("cell", 1, 2))
    outcome = Outcome(error=Raised("ValueError", "no", 2))
    diagnosis = Diagnosis("failed", pattern, "observed", place, Evidence(data=data), outcome)
    hints = [all_hints(submission, diagnosis, level) for level in (1, 2, 3, 4)]
    assert min(map(len, hints)) >= 3
    untrue = f"{UNTRUE.removesuffix('|dictionary')}|{ABOUT_CHECKS}"
    assert [text for level in hints for text in level if re.search(untrue, text)] == []


def test_hints_show_the_students_own_columns_and_what_a_line_did():
    told = " ".join(all_hints(*data_case("wrong_label"), 2))
    assert "`weekend` has the columns `Team`, `Goals` and `Shots`" in told
    told = " ".join(all_hints(*data_case("in_place_result"), 2))
    assert "`bikes` is a table of 4 rows before that line and `None` after it" in told


@pytest.mark.parametrize(
    ("columns", "told"),
    [
        ([f"c{n}" for n in range(300)], "`c5`, `c6`, `c7` and 292 more."),
        (["Team", " Goals", "a`b"], "`Team`, `' Goals'` and `a'b`."),
        (["Équipe", "得点", "goals in the first half"], "`Équipe`, `得点` and `goals in the first half`."),
        (["Goals"], "has only the column `Goals`."),
    ],
)
def test_any_columns_can_be_listed(columns, told):
    submission, diagnosis = data_case("lost_column")
    table = ("birds", sketch(pd.DataFrame(columns=columns)))
    assert told in " ".join(all_hints(submission, with_data(diagnosis, before=(), after=table), 2))


@pytest.mark.parametrize("has_fix", [True, False])
@pytest.mark.parametrize(
    ("text", "is_allowed"),
    [
        ("Your table has `Team`, `Goals` and `Shots`. What does line 2 ask for?", True),
        ("Your table has 'Team', 'Goals', 'Shots'. What does line 2 ask for?", True),
        ("Where did you get `Goal` from?", True),
        ("What does `Goals` hold?", False),
        ("How does your name compare with Goals?", False),
        ("Your table has `Goals` and `Shots`. What does line 2 ask for?", False),
        ("Your table has `Goals`, `Team` and `Shots`. What does line 2 ask for?", False),
        ("Your table has `Team`, `Goals` and `Shots`. What does 'Goals' hold?", False),
        ("Your table has `Team`, `Goals` and `Shots`. What does the second one hold?", False),
        ("Your table has `Team`, `Goals` and `Shots`. Change the name on line 2.", False),
    ],
)
def test_the_guard_lets_all_columns_be_listed_and_none_be_singled_out(text, is_allowed, has_fix):
    submission, diagnosis = data_case("wrong_label")
    guard = Guard(submission, diagnosis if has_fix else replace(diagnosis, fix=None), 2)
    assert (guard.refusal(text) is None) == is_allowed


def test_the_guard_keeps_the_right_category_back():
    assert Guard(*data_case("wrong_label-category"), 2).refusal("Which rows have `Sat`?")


def test_an_edit_that_only_stops_the_crash_does_not_narrow_the_guard():
    submission, diagnosis = data_case("wrong_arguments")
    text = "The two are the wrong way round. What do you see?"
    assert Guard(submission, diagnosis, 2).refusal(text)


def test_nothing_from_a_hidden_checks_run_is_told():
    submission, diagnosis = data_case("wrong_join")
    check = CheckResult("len(register)", passed=False, hidden=True, difference="`register` has 2 rows")
    hidden = replace(diagnosis, evidence=replace(diagnosis.evidence, check=check), outcome=Outcome((check,)))
    assert not any(
        "2 rows" in text for level in (1, 2, 3, 4) for text in all_hints(submission, hidden, level)
    )


def test_an_observed_cause_is_told_with_no_caveat():
    submission, diagnosis = data_case("lost_column")
    assert facts_of(submission, diagnosis)["is"] == "is"
    assert all_hints(submission, diagnosis, 1)[0].startswith("Your code stops with a KeyError")
    prompt = repr(hint_prompt(HintRequest(submission, diagnosis, 2), []))
    assert "not certain" not in prompt
    assert "`birds` has the columns `kind` and `seen`" in prompt


@pytest.mark.parametrize(
    ("name", "theory", "warmth"),
    [
        ("lost_column", "I only selected two columns earlier so site is gone", "warm"),
        ("lost_column", "something is off in birds", "partly"),
        ("lost_column", "groupby is broken somehow", "cold"),
        ("wrong_label", "I misspelled the column name", "warm"),
        ("wrong_label", "the bug is on line 1 I think", "cold"),
        ("in_place_result", "dropna with inplace returns None", "warm"),
        ("row_filter", "and does not work on a whole column", "warm"),
        ("misread_file", "the file uses semicolons", "warm"),
        ("wrong_dtype", "the prices are strings", "warm"),
        ("missing_values", "nan is never equal to anything", "warm"),
        ("wrong_arguments", "sort_values has no keyword called reverse", "warm"),
    ],
)
def test_theories_about_data(name, theory, warmth):
    response = respond_to_hypothesis(HintRequest(*data_case(name), 1, theory))
    assert (response.warmth, bool(response.text)) == (warmth, warmth is not None)


@pytest.mark.parametrize("use", ["seen.sort_values('n')", "seen.columns"])
def test_a_column_that_is_used_as_a_table_may_be_called_that(failing, use):
    code = "import pandas as pd\nbirds = pd.DataFrame({'kind': ['a', 'b'], 'n': [1, 2]})\n"
    code += f"seen = birds.groupby('kind')['n'].sum()\n{use}"
    request = HintRequest(*failing(code), 1, "seen is a Series not a table")
    assert respond_to_hypothesis(request).warmth == "warm"


@pytest.mark.parametrize("said", ["I should use weekend['Goals']", "change it to x == 1", "it is a number"])
def test_replies_send_nobody_to_checks_that_do_not_exist(said):
    request = HintRequest(*data_case("wrong_label"), 4, said)
    replies = f"{respond_to_hypothesis(request).text} {respond_to_edge_case(request)}"
    assert not re.search(f"{UNTRUE}|{ABOUT_CHECKS}", replies)
