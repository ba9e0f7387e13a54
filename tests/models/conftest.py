import pytest

from hinttutor_ext.diagnosis.changes import changes_between
from hinttutor_ext.diagnosis.records import Diagnosis, Evidence, Fix, Place, Region
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.records import HintRequest

BUGGY = """\
def sum_to_n(n):
    total = 0
    for i in range(1, n):
        total += i
    return total

assert sum_to_n(3) == 6
"""
FIXED = BUGGY.replace("range(1, n)", "range(1, n + 1)")
SHOWN = CheckResult("sum_to_n(3)", passed=False, expected="6", got="3")
HIDDEN = CheckResult("sum_to_n(417)", passed=False, expected="87153", got="86736", hidden=True)


@pytest.fixture
def submission():
    reference = "def sum_to_n(n):\n    return sum(range(n + 1))\n"
    return Submission((Cell(BUGGY),), task="Add up the numbers from 1 to n.", reference=reference)


@pytest.fixture
def proven(submission):
    place = Place(0, 3, "for i in range(1, n):", Region("loop", 3, 4, "sum_to_n"), "range(1, n)", "i")
    fix = Fix(FIXED, changes_between(BUGGY, FIXED))
    outcome = Outcome((HIDDEN, SHOWN))
    diagnosis = Diagnosis("failed", "off_by_one", "proven", place, Evidence(SHOWN), outcome, fix=fix)
    return HintRequest(submission, diagnosis, 2, "range stops early")


@pytest.fixture
def unproven(submission):
    diagnosis = Diagnosis("failed", "unclassified", "guess", None, Evidence(SHOWN), Outcome((HIDDEN, SHOWN)))
    return HintRequest(submission, diagnosis, 2, "range stops early")


@pytest.fixture
def mended():
    return Submission((Cell(FIXED),))
