"""Picks the smallest failing input, and gathers what the student's code and the fixed code do with it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from hinttutor_ext.diagnosis.changes import line_origins
from hinttutor_ext.diagnosis.code import listing as code
from hinttutor_ext.diagnosis.evidence.data import gather_data
from hinttutor_ext.diagnosis.evidence.departure import find_departure
from hinttutor_ext.diagnosis.evidence.pieces import with_pieces
from hinttutor_ext.diagnosis.evidence.recording import Locator, Recording, record
from hinttutor_ext.diagnosis.evidence.run import At, Run
from hinttutor_ext.diagnosis.places import code_of
from hinttutor_ext.diagnosis.records import DataEvidence, Evidence, Loop, Step
from hinttutor_ext.diagnosis.reference.oracle import Oracle
from hinttutor_ext.diagnosis.selection import is_empty_call
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail.lineage import Lineage
from hinttutor_ext.diagnosis.trail.replay import Trail, take_trail
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.plan import Test, plan_checks
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.shown import show
from hinttutor_ext.exercises.submission import Submission

MAX_TRACE_ROWS = 40
_INPUTS_TRIED = 6
_WORTH_OF_BEING_SEEN = 4
"""By how many characters a check has to be shorter to be taken before the one on the screen."""


@dataclass(frozen=True)
class Experiments:
    """The student's failing version, with what is already known of how it runs."""

    harness: Harness
    own: Version
    profile: Profile
    lineage: Lineage | None
    oracle: Oracle | None


class Input(NamedTuple):
    """A visible test that the student's code fails, and the same test of another version."""

    label: str
    test: Test
    twin: Test | None

    def was_seen_in(self, submission: Submission) -> bool:
        """Whether the student saw it fail. Their cell stops at the first failure."""
        seen = submission.observed.failures if submission.observed else ()
        return any(self.label.startswith(f"assert {check.call} ==") for check in seen)


def gather_evidence(
    experiments: Experiments, suspect: Suspect, fixed: Version | None
) -> tuple[Evidence, Run | None]:
    """What the student's code does on the smallest input that shows the bug, and what the fixed code does."""
    harness, own, lineage = experiments.harness, experiments.own, experiments.lineage
    inputs = failing_tests(own, experiments.profile, fixed)
    if not (lineage and harness.expects_data):
        return _on_the_best(experiments, inputs + _varied(experiments, fixed), suspect, fixed)
    if not inputs:
        return Evidence(data=DataEvidence()), None
    statement, trail = own.listing.statement_at(suspect.line), lineage.trail
    if statement and (own.listing.function(statement) or own.listing.loops(statement)):
        evidence, fixed_run = _on_the_best(experiments, inputs + _varied(experiments, fixed), suspect, fixed)
    else:
        (_, test, twin), reading, fixed_run = inputs[0], trail.verdict.failed_reading, None
        run = whole_run(harness, own, test, in_the_editor(harness.submission), trail)
        evidence = Evidence(reading.result(own.lines) if reading else None, run=run)
        if fixed and twin and not harness.has_large_data:
            fixed_run = whole_run(harness, fixed, twin, _in_the_students(harness.submission, fixed))
    return replace(evidence, data=gather_data(lineage, suspect)), fixed_run


def whole_run(
    harness: Harness, version: Version, test: Test, locate: Locator, trail: Trail | None = None
) -> Run | None:
    """The record of one test. `trail` is its trail, if that has been taken. Large data gets no moments."""
    if not _is_visible(test):
        return None
    trail = trail or take_trail(harness, version, test)
    recording = None if harness.has_large_data else record(harness, version, test, locate)
    if trail is None:
        return recording.run if recording else None
    reading = trail.verdict.failed_reading or next(reversed(trail.verdict.readings), None)
    return with_pieces(recording.run if recording else Run(reading.call if reading else ""), trail, locate)


def in_the_editor(submission: Submission) -> Locator:
    return lambda line: At(*submission.locate(line))


def failing_tests(own: Version, profile: Profile, other: Version | None) -> list[Input]:
    twins = other.tests if other and len(other.tests) == len(own.tests) else None
    tests = []
    for index in profile.failing:
        reading = profile.verdicts[index].failed_reading
        if _is_visible(own.tests[index]):
            label = f"assert {reading.call} == {show(reading.expected)}" if reading else ""
            tests.append(Input(label, own.tests[index], twins[index] if twins else None))
    return tests


def _is_visible(test: Test) -> bool:
    """Whether no hidden check runs for it, either as itself or to set up its names."""
    return not any(isinstance(item, Check) and item.hidden for item in test.chain[: test.position + 1])


def _in_the_students(submission: Submission, fixed: Version) -> Locator:
    origins = line_origins(submission.code, fixed.listing.text)
    return lambda line: At(*submission.locate(origins[line])) if line in origins else At(0, 0)


def _varied(experiments: Experiments, fixed: Version | None) -> list[Input]:
    """Checks made from the reference, which the student's code fails and the fix passes."""
    oracle, own = experiments.oracle, experiments.own.program
    if oracle is None or fixed is None:
        return []
    mended = oracle.agreed(fixed.program) - oracle.agreed(own)
    return [
        Input(check.source, plan_checks(own, [check])[0], plan_checks(fixed.program, [check])[0])
        for check in oracle.checks
        if check in mended
    ]


def _on_the_best(
    experiments: Experiments, inputs: list[Input], suspect: Suspect, fixed: Version | None
) -> tuple[Evidence, Run | None]:
    harness, own, submission = experiments.harness, experiments.own, experiments.harness.submission
    is_about_empty, line = suspect.pattern == "empty_input", _first_line(own.listing, suspect.line)

    def size(found: Input) -> int:
        return len(found.label) - _WORTH_OF_BEING_SEEN * found.was_seen_in(submission)

    inputs.sort(key=lambda found: (is_empty_call(found.label) != is_about_empty, size(found)))
    found: list[tuple[int, Input, Evidence, Run | None]] = []
    for tried in inputs[:_INPUTS_TRIED]:
        recording, other = record(harness, own, tried.test, in_the_editor(submission)), None
        if recording is None or recording.verdict.passed:
            continue
        evidence, departure = _facts(submission, own, recording, line), None
        if fixed and tried.twin:
            other = record(harness, fixed, tried.twin, _in_the_students(submission, fixed))
        if fixed and other:
            origins = line_origins(own.listing.text, fixed.listing.text)
            departure = find_departure(own.listing, recording, other, origins)
        # With several bugs, the smallest input may fail for another reason than the one being hinted.
        shows_this_bug = departure is not None and departure.line == line
        if departure and submission.locate(departure.line)[0] == submission.locate(line)[0]:
            evidence = replace(
                evidence, departure=replace(departure, line=submission.locate(departure.line)[1])
            )
        rank = 0 if shows_this_bug else 1 if evidence.line_runs else 2
        found.append((rank, tried, evidence, other.run if other else None))
        if shows_this_bug or is_about_empty or (evidence.line_runs and not fixed):
            break
    if not found:
        return Evidence(), None
    _, (_, test, twin), evidence, fixed_run = min(found, key=lambda entry: entry[0])
    if fixed and twin:
        fixed_run = _with_trail(harness, fixed, twin, fixed_run, _in_the_students(submission, fixed))
    return replace(
        evidence, run=_with_trail(harness, own, test, evidence.run, in_the_editor(submission))
    ), fixed_run


def _with_trail(
    harness: Harness, version: Version, test: Test, run: Run | None, locate: Locator
) -> Run | None:
    is_cheap = run and not run.was_stopped and not harness.has_large_data
    trail = take_trail(harness, version, test) if is_cheap else None
    return with_pieces(run, trail, locate) if run and trail else run


def _first_line(listing: code.Listing, line: int) -> int:
    statement = listing.statement_at(line)
    return statement.lineno if statement else line


def _facts(submission: Submission, own: Version, recording: Recording, line: int) -> Evidence:
    reading, lines, run = recording.verdict.failed_reading, own.listing.lines, recording.run
    return Evidence(
        check=reading.result(own.lines) if reading else None,
        arguments=tuple((name, value.text) for name, value in run.named(run.arguments).items()),
        line_runs=None if run.was_stopped else dict(run.visits).get(At(*submission.locate(line)), 0),
        loop=None if run.was_stopped else _loop(submission, own.listing, run, line),
        trace=tuple(
            Step(submission.locate(visit.line)[1], code_of(lines[visit.line - 1]), tuple(visit.after.items()))
            for visit in recording.visits[:MAX_TRACE_ROWS]
        ),
        trace_is_cut=len(recording.visits) > MAX_TRACE_ROWS,
        run=run,
    )


def _loop(submission: Submission, listing: code.Listing, run: Run, line: int) -> Loop | None:
    statement = listing.statement_at(line)
    around = (
        [statement] if isinstance(statement, code.Loop) else listing.loops(statement) if statement else []
    )
    at = submission.locate(around[0].lineno) if around else None
    passes = next((passes for passes in run.loops if passes.at == at), None)
    return Loop(passes.at.line, passes.count, passes.variable, passes.taken) if passes else None
