"""Questions with an answer, on runs that the real worker has recorded."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from hinttutor_ext.diagnosis.entry import diagnose
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.catalog import template_of
from hinttutor_ext.hints.edge_case import respond_to_edge_case
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.prose import Prose
from hinttutor_ext.hints.questions.asking import respond_to_answer
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.writer import write_hint
from hinttutor_ext.runner.client import Runner

EXAMPLES = Path(__file__).parents[1] / "diagnosis" / "examples"
COLDEST = (EXAMPLES / "wrong_condition.py").read_text("utf-8")
TABLE = "import pandas as pd\ndays = pd.DataFrame({'day': [4, 5, 6, 7, 6], 'mm': [0, 2, 1, 9, 3]})\n"


@pytest.fixture(scope="module")
def case():
    with Runner() as runner:

        def make(*sources, checks=()):
            submission = Submission(tuple(map(Cell, sources)), checks)
            return submission, diagnose(runner, submission, None)

        yield make


def exchange(found, *answers, level=1):
    request = HintRequest(*found, level)
    question = write_hint(request).question
    return question, [respond_to_answer(replace(request, hypothesis=text), question) for text in answers]


def test_the_reply_tells_a_misreading_from_a_plan_that_is_off(case):
    question, (as_run, as_fixed, other, shrug, unread) = exchange(
        case(COLDEST), "15", "twelve", "7", "idk", "hm, low"
    )
    assert (
        question.text
        == "For that call, what do you expect `lowest` to hold after the second pass of that loop?"
    )
    assert "you read your code rightly" in as_run
    assert as_fixed.startswith("Your plan is sound")
    assert other.startswith("Your run says otherwise")
    assert all(
        "`lowest` is `15`" in reply and "is `12`" not in reply for reply in (as_run, as_fixed, other, shrug)
    )
    assert unread is None


def test_the_value_that_the_fix_puts_in_cannot_be_fished_for(case):
    found = case((EXAMPLES / "initial_value.py").read_text("utf-8"))
    question, replies = exchange(found, "1", "2", "-1")
    assert (question.answer, "result = 1" in found[1].fix.program, len(set(replies))) == ("0", True, 1)


def test_a_table_is_asked_about_and_a_hidden_value_is_not_confirmed(case):
    cells = TABLE, "weekend = days[days['day'] > 6]\nwet = weekend['mm'].sum()\n"
    shown = Check("assert wet == 13")
    question, (reply,) = exchange(case(*cells, checks=(shown,)), "3")
    assert (question.text, question.answer) == (
        "How many rows do you expect `weekend` to have once that part has run?",
        "1",
    )
    assert reply.startswith("Your plan is sound")
    hidden = Check("assert len(weekend) == 3", hidden=True)
    assert len(set(exchange(case(*cells, checks=(shown, hidden)), "2", "3", "4")[1])) == 1


def test_a_crash_on_a_table_asks_for_its_columns_before_it_tells_them(case):
    found = case(TABLE, "rain = days[['mm']]\n", "rain['day']\n")
    question, (reply,) = exchange(found, "day and mm")
    assert question.text.startswith("Which columns do you expect `rain`")
    assert "`mm`" not in write_hint(HintRequest(*found, 1)).text
    assert "`rain` has only the column `mm`" in reply


def ladder(found):
    """Each level's hint, with the reply to a right answer."""
    request, hints = HintRequest(*found, 1), []
    for level in 1, 2, 3, 4:
        request = replace(request, level=level)
        hints.append(hint := write_hint(request))
        answer = hint.question and replace(request, hypothesis=hint.question.answer)
        said = hint.text, answer and respond_to_answer(answer, hint.question)
        request = replace(request, earlier=(*request.earlier, *filter(None, said)))
    return hints, request.earlier


def test_one_thing_is_asked_once_and_told_once(case):
    cells = TABLE, "days['mm'] = days['mm'].astype(str)\n", "days['mm'] / 10\n"
    (first, second, *_), said = ladder(case(*cells))
    assert (first.question.answer, second.question) == ("text", None)
    assert not said[-1].startswith("In your run")


def test_a_stray_space_in_the_data_is_shown(case):
    read = "import pandas as pd\nfish = pd.DataFrame({'kind': ['Cod', 'cod ', 'Ling']})\n"
    clean = "fish['kind'] = fish['kind'].str.lower()\nkinds = fish['kind'].nunique()\n"
    hints, said = ladder(case(read, clean, checks=(Check("assert kinds == 2"),)))
    assert "second row of `fish`" in hints[0].text
    assert "`'cod '`" in said[1]
    assert "strip" not in " ".join(said)


@pytest.mark.parametrize(
    ("code", "asked", "idle"),
    [
        ("def f(a, b):\n    return a\nout = []\nout.append(f(1))\n", "does `f` take", "kind of value"),
        ("from pathlib import Path\nPath('none.txt').read_text()\n", "looking for", "kind of value"),
        ("size = 2\nn = 4 / size\nrange(size, n)\n", "`n`", "`size` to"),
    ],
)
def test_a_crash_is_asked_about_what_its_message_names(case, code, asked, idle):
    said = " ".join(ladder(case(code))[1])
    assert asked in said
    assert idle not in said


def test_a_later_hint_tells_a_value_that_no_earlier_one_has(case):
    cells = TABLE, "mean = days.groupby('day')['mm'].mean()\n"
    found = case(*cells, checks=(Check("assert mean.sum() == 15"),))
    assert write_hint(HintRequest(*found, 3)).text.startswith(
        "In your run, the first value of `mean` is `0.0`"
    )


def test_no_reply_names_the_class_of_bug_before_the_third_level(case):
    found = case(TABLE, "days['wet'] = days['day'].map({4: 1})\n", "days['wet'].astype(int)\n")
    request = HintRequest(*found, 1)
    reply = respond_to_answer(replace(request, hypothesis="idk"), write_hint(request).question)
    assert found[1].pattern == "missing_values"
    assert not Prose(reply).mentions_any(template_of("missing_values").names)


def test_a_run_on_a_hidden_check_is_not_asked_about(case):
    code = COLDEST.partition("assert")[0]
    found = case(code, checks=(Check("assert coldest([12, 15]) == 12", hidden=True),))
    assert [write_hint(HintRequest(*found, level)).question for level in (1, 2)] == [None, None]


@pytest.mark.parametrize("name", ["off_by_one", "boundary", "missing_key", "precedence", "aliasing", "scope"])
def test_every_question_can_be_answered_and_stays_within_its_level(case, name):
    found = case((EXAMPLES / f"{name}.py").read_text("utf-8"))
    for level in 1, 2:
        request, guard = HintRequest(*found, level), Guard(*found, level, points_at_bug=False)
        while question := (hint := write_hint(request)).question:
            assert Guard(*found, level).refusal(hint.text) is None
            assert level == 2 or not re.search(r"\bline \d", hint.text)
            reply = respond_to_answer(replace(request, hypothesis=question.answer), question)
            assert (reply[:4], guard.refusal(reply)) == ("Yes:", None)
            request = replace(request, earlier=(*request.earlier, hint.text))
        assert request.earlier


@pytest.mark.parametrize(
    ("expected", "answer", "is_right"),
    [
        ("102", "there should be 102 numbers ending in 9999", True),
        ("102", "there should be 101 or 102", False),
        ("[1, 2, 3]", "the list should have three items", True),
        ("[1, 2, 3]", "the list should have four items", False),
        ("2.6666666", "it should come to about 2.67", True),
        ("True", "it should say yes", True),
        ("102", "it should come out as 102", True),
    ],
)
def test_level_four_takes_any_right_statement_of_the_case(short_sum, expected, answer, is_right):
    submission, diagnosis = short_sum
    got = "[1]" if "[" in expected else "101"
    check = replace(diagnosis.evidence.check, expected=expected, got=got)
    diagnosis = replace(
        diagnosis, evidence=replace(diagnosis.evidence, check=check), outcome=Outcome((check,))
    )
    assert respond_to_edge_case(HintRequest(submission, diagnosis, 4, answer)).startswith("Yes") == is_right


def test_a_value_that_a_sort_only_moves_is_not_asked_for(case):
    found = case(
        "import pandas as pd\nsums = pd.Series({'Bay': 5, 'Cape': 9, 'Isle': 2})",
        "ranked = sums.sort_values()",
        "assert ranked.index[0] == 'Cape'",
    )
    assert "to have for `Isle`" not in write_hint(HintRequest(*found, 1)).text


def test_a_hint_does_not_ask_what_its_reply_has_just_said(case):
    found = case("import pandas as pd\ntrips = pd.DataFrame({'fare': ['2.5', '3']})", "trips['fare'].mean()")
    assert "numbers, text or dates" in write_hint(HintRequest(*found, 1)).text
    text = write_hint(HintRequest(*found, 1, "the fares are strings")).text
    assert "holds text" in text
    assert "numbers, text or dates" not in text


def test_a_question_names_the_checks_call_only_if_that_runs_the_line(case):
    card = (
        "class Card:\n    def __init__(self):\n        self.balance = 0\n"
        "    def top_up(self, amount):\n        balance = self.balance + amount\n"
        "    def covers(self, fare):\n        return self.balance >= fare\n"
        "card = Card()\ncard.top_up(10)\nassert card.covers(3)"
    )
    question, _ = exchange(case(card))
    assert "`top_up`" in question.text
    assert "call" not in question.text
