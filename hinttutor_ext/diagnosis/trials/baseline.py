"""The student's own run: does it fail, every time, and in the way that the kernel saw?"""

import re
from collections.abc import Iterator

from hinttutor_ext.diagnosis.trials.drawing import has_a_figure, without_drawing
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.installed import libraries_imported, load
from hinttutor_ext.diagnosis.trials.profile import Profile, score, take_profile
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome, Raised

STEP_LIMIT = 100_000
_SECONDS = 3.0
_SECONDS_BEFORE_CALLED_ENDLESS = 1.5
_SECONDS_TO_IMPORT = 10.0
_REPEATS_WITH_DATA = 3
_REPEATS_WITH_CHANCE = 29


def take_baseline(harness: Harness, version: Version) -> Profile | None:
    """Profile the code as it was written. None where the run hangs or takes the process down."""
    # A library takes seconds to import, which must count as neither the student's steps nor their time.
    if modules := libraries_imported(f"{harness.submission.setup}\n{version.listing.text}"):
        harness.trial(version.program, lambda _: load(modules), _SECONDS_TO_IMPORT)
    profile = take_profile(harness, version, STEP_LIMIT, _SECONDS)
    harness.screens_figures = not (profile and _ignores_figures(harness, version, profile))
    observed = harness.submission.observed
    if profile is None or (observed and any(kind == ENDLESS for _, kind in _failures(observed))):
        return profile
    # Many steps need not mean an endless loop: let such tests run at full speed for a while.
    for index in [index for index, verdict in enumerate(profile.verdicts) if verdict.was_stopped]:
        test = version.tests[index]
        verdict = harness.trial(version.program, lambda s: s.run(test, None), _SECONDS_BEFORE_CALLED_ENDLESS)  # noqa: B023
        if verdict is None or verdict.was_stopped or isinstance(verdict.exception, MemoryError):
            break
        verdict.steps = STEP_LIMIT
        profile.verdicts[index], profile.scores[index] = verdict, score(verdict)
        profile.errors[index] = version.lines.raised(verdict)
    return profile


def _ignores_figures(harness: Harness, version: Version, profile: Profile) -> bool:
    """Whether the code draws, and yet without that its checks go the same way and none asks for a figure."""
    program = without_drawing(version.program)
    if program == version.program or not profile.failing or any(profile.errors):
        return False

    def is_the_same(session: Session) -> bool:
        scores = [score(session.run(test, STEP_LIMIT)) for test in version.tests]
        return scores == profile.scores and not has_a_figure()

    return bool(harness.trial(program, is_the_same, _SECONDS))


def reproduces(own: Outcome, observed: Outcome | None) -> bool:
    if observed is None:
        return True
    seen = _failures(observed)
    # A limit stops the kernel wherever it happens to be, and the checks after that never run.
    if any(kind == ENDLESS for _, kind in seen):
        return any(kind in (ENDLESS, "RecursionError", "MemoryError") for _, kind in _failures(own))
    only_passed = {check.call for check in observed.checks} - {call for call, _ in seen}
    return bool(seen) and seen <= _failures(own) and not only_passed & {check.call for check in own.failures}


def fails_reliably(harness: Harness, version: Version) -> bool:
    return not harness.may_use_chance or not any(_repeated(harness, version))


def passes_reliably(harness: Harness, version: Version) -> bool:
    return all(_repeated(harness, version))


def _repeated(harness: Harness, version: Version) -> Iterator[bool]:
    def passes(session: Session) -> bool:
        return all(session.run(test, 5 * STEP_LIMIT).passed for test in version.tests)

    if harness.is_dear:
        count = int(harness.may_use_chance)
    elif harness.may_use_chance:
        count = _REPEATS_WITH_DATA if harness.expects_data else _REPEATS_WITH_CHANCE
    else:
        count = 1
    for seed in range(1, count + 1):
        yield bool(harness.trial(version.program, passes, _SECONDS, seed))


def _failures(outcome: Outcome) -> set[tuple[str, str | None]]:
    errors: list[tuple[str, Raised | None]] = [(check.call, check.error) for check in outcome.failures]
    errors += [("", outcome.error)] if outcome.error else []
    return {(call, _identity(error) if error else None) for call, error in errors}


def _identity(error: Raised) -> str:
    """A variable that was too large to copy is missing only in the worker, which is another failure."""
    missing = re.search(r"'\w+'", error.message) if error.kind == "NameError" else None
    return error.kind + (missing[0] if missing else "")
