"""The short cuts of screening come to what a full session would."""

from itertools import islice

import pytest

from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.search.reach import Reach
from hinttutor_ext.diagnosis.search.suspicion import ranked_edits
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import take_profile
from hinttutor_ext.diagnosis.trials.quick_runs import QuickRuns
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.submission import Cell, Submission

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

LIMIT = 2000
FEES = """\
def fee(days, is_child):
    if is_child:
        return 0
    elif days > 10:
        extra = days - 10
        for week in range(extra // 7):
            extra += week
        return 5 + extra
    else:
        return days / (days - 3)

def label(days):
    if days < 0:
        return "early"
    return ["due", "late"][days]
"""
ASSERTS = [
    "assert fee(4, True) == 0",
    "assert 7 == fee(12, False)",
    "assert abs(fee(3, False) - 1.5) < 0.01",
    "assert not fee(2, False)",
    "assert label(2) in ('late', 'lost')",
    "assert label(0) == 'due'.upper(), 'it should shout'",
]


class PlainTrials:
    def run(self, run, seconds):
        return run()


def prepared(code, checks=()):
    submission = Submission((Cell(code),), tuple(map(Check, checks)))
    harness, version = Harness(submission, PlainTrials()), Version(submission.code, submission)
    return harness, version, take_profile(harness, version, LIMIT, 1)


@pytest.mark.parametrize(
    ("code", "checks"), [(FEES, ASSERTS), (FEES + "\n".join(ASSERTS), ())], ids=["out", "in"]
)
def test_every_candidate_scores_as_in_a_session_and_a_missed_test_as_before(code, checks):
    harness, version, profile = prepared(code, checks)
    runs, reach, tests = QuickRuns.of(harness, version, profile), Reach(version.listing, profile), range(6)
    missed = set()
    for _, edit in islice(ranked_edits(EditContext(version.listing, profile), id, 9), 400):
        program = version.program.patched(edit.patches)
        if (codes := runs.compiled(program)) and runs.suits(program):
            quick = runs.trial(codes, lambda score: [score(index, LIMIT) for index in tests], 1)
            full = take_profile(harness, harness.version(program.text), LIMIT, 1).scores
            assert quick == pytest.approx(full, abs=0 if checks else 0.01), program.text
            for index in (index for index in tests if reach.misses(index, edit.patches)):
                missed.add(index)
                assert full[index] == profile.scores[index], program.text
    assert missed == set(tests)


@pytest.mark.parametrize(
    "code",
    [
        "def add(x, seen=[]):\n    seen += [x]\n    return seen\nassert add(1) == [1]\nassert add(2) == [2]",
        "pile = [1, 2]\nassert pile.pop() == 2\nassert pile.pop() == 2",
        "import random\ndef roll():\n    return random.randint(0, 6)\nassert roll() > 6",
        "def ask():\n    return 1\nfor n in 1, 2:\n    assert ask() == n",
    ],
    ids=["state in a default", "state in a variable", "chance", "a loop of asserts"],
)
def test_what_needs_a_session_gets_one(code):
    assert QuickRuns.of(*prepared(code)) is None
