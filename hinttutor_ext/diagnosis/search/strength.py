"""How hard the checks are to pass by luck. Among thousands of edits, some pass weak checks by accident."""

from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.readings import UNSET, Reading

_WITHOUT_CHECKS = 1.2
_BASE = 2.0
_MOST = 6.5
"""Beyond this a fix is a rewrite, however many checks it passes."""


def strength_of(tests: list[Test], profile: Profile) -> float:
    """How much doubt about a fix, in units of cost, passing these checks can outweigh."""
    if all(test.is_bare_run for test in tests):
        return _WITHOUT_CHECKS
    readings = {reading.call: reading for verdict in profile.verdicts for reading in verdict.readings}
    never_started = sum(not verdict.readings for verdict in profile.verdicts)
    further_asserts = sum(max(test.check.source.count("assert ") - 1, 0) for test in tests if test.check)
    return min(_BASE + never_started + further_asserts + sum(map(_weight, readings.values())), _MOST)


def _weight(reading: Reading) -> float:
    expected = reading.expected
    if isinstance(expected, bool | None):
        return 0.45
    return 1.0 if expected is UNSET or (isinstance(expected, int) and abs(expected) < 10) else 2.0
