"""Runs the reference and each planted bug. This is a job for the confined process."""

import warnings
from dataclasses import replace

from hinttutor_ext.diagnosis.audit.planting import plant_bugs
from hinttutor_ext.diagnosis.audit.records import Audit, PlantedBug
from hinttutor_ext.diagnosis.reference.oracle import Oracle
from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT, take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import Profile, take_profile
from hinttutor_ext.diagnosis.trials.verdict import summarise
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome, Raised
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.trials import Trials


def audit_reference(reference: Submission, trials: Trials) -> Audit:
    """Bugs go into the last cell; the others hold the answers that it builds on."""
    warnings.simplefilter("ignore")
    harness, version = Harness(reference, trials), Version(reference.code, reference)
    profile = take_baseline(harness, version)
    if profile is None:
        return Audit(Outcome(error=Raised(ENDLESS, "it did not finish")))
    outcome = summarise(version.tests, profile.verdicts, version.lines)
    if outcome.failed or not outcome.checks:
        return Audit(outcome)
    trier, bugs = _Trier(harness, version, profile), list[PlantedBug]()
    for bug in plant_bugs(reference.cells[-1].source):
        if trials.out_of_time():
            return Audit(outcome, tuple(bugs), is_cut_short=True)
        bugs += filter(None, [trier.judged(bug)])
    return Audit(outcome, tuple(bugs))


class _Trier:
    def __init__(self, harness: Harness, reference: Version, profile: Profile) -> None:
        self._harness, self._seconds = harness, 1 + 10 * profile.seconds
        self._earlier = harness.submission.code.removesuffix(harness.submission.cells[-1].source)
        pairs = zip(reference.tests, profile.verdicts, strict=True)
        calls = [reading.call for test, v in pairs if not test.is_hidden for reading in v.readings]
        self._oracle = Oracle.of(harness, reference.program, calls)
        self._steps = max(STEP_LIMIT, 10 * max(verdict.steps for verdict in profile.verdicts))

    def judged(self, bug: PlantedBug) -> PlantedBug | None:
        """None for a change that is not Python."""
        version = self._harness.version(self._earlier + bug.source)
        if version is None:
            return None
        profile = take_profile(self._harness, version, self._steps, self._seconds)
        if profile is None or any(not version.tests[index].is_hidden for index in profile.failing):
            return replace(bug, caught_by="visible")
        if profile.failing:
            return replace(bug, caught_by="hidden")
        agreed = self._oracle.agreed(version.program)
        witnesses = [check.source for check in self._oracle.checks if check not in agreed]
        return replace(bug, witness=min(witnesses, key=len, default=None))
