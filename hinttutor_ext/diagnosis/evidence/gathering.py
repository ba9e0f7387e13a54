"""Picks the smallest failing input, and gathers what the student's code does with it."""

import ast
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from hinttutor_ext.diagnosis.changes import line_origins
from hinttutor_ext.diagnosis.code import listing as code
from hinttutor_ext.diagnosis.code.names import assigns
from hinttutor_ext.diagnosis.evidence.data import gather_data
from hinttutor_ext.diagnosis.evidence.recording import Recording, find_departure, record
from hinttutor_ext.diagnosis.evidence.run import Run
from hinttutor_ext.diagnosis.places import code_of
from hinttutor_ext.diagnosis.records import DataEvidence, Evidence, Loop, Step
from hinttutor_ext.diagnosis.reference.oracle import Oracle
from hinttutor_ext.diagnosis.selection import is_empty_call
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail.lineage import Lineage
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.plan import Test, plan_checks
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.shown import show

MAX_TRACE_ROWS = 40
_INPUTS_TRIED = 6
_VALUES_TAKEN = 6


@dataclass(frozen=True)
class Experiments:
    """The student's failing version, with what is already known of how it runs."""

    harness: Harness
    own: Version
    profile: Profile
    lineage: Lineage | None
    oracle: Oracle | None


def gather_evidence(
    experiments: Experiments, suspect: Suspect, fixed: Version | None
) -> tuple[Evidence, Run | None]:
    """What the student's code does on the smallest input that shows the bug, and what the fixed code does."""
    own, profile, lineage = experiments.own, experiments.profile, experiments.lineage
    if not (lineage and experiments.harness.expects_data):
        return _line_by_line(experiments, suspect, fixed), None
    visible = [index for index in profile.failing if not own.tests[index].is_hidden]
    statement = own.listing.statement_at(suspect.line)
    if statement and (own.listing.function(statement) or own.listing.loops(statement)):
        evidence = _line_by_line(experiments, suspect, fixed)
    else:
        readings = filter(None, (profile.verdicts[index].failed_reading for index in visible))
        evidence = Evidence(next((reading.result(own.lines) for reading in readings), None))
    return replace(evidence, data=gather_data(lineage, suspect) if visible else DataEvidence()), None


def _varied(experiments: Experiments, fixed: Version | None) -> list[Check]:
    """Checks made from the reference, which the student's code fails and the fix passes."""
    oracle = experiments.oracle
    if oracle is None or fixed is None:
        return []
    mended = oracle.agreed(fixed.program) - oracle.agreed(experiments.own.program)
    return [check for check in oracle.checks if check in mended]


def _line_by_line(experiments: Experiments, suspect: Suspect, fixed: Version | None) -> Evidence:
    harness, own, profile = experiments.harness, experiments.own, experiments.profile
    pairs = _failing_tests(own, profile, fixed) + [
        (check.source, plan_checks(own.program, [check])[0], fixed and plan_checks(fixed.program, [check])[0])
        for check in _varied(experiments, fixed)
    ]
    is_about_empty = suspect.pattern == "empty_input"
    pairs.sort(key=lambda pair: (is_empty_call(pair[0]) != is_about_empty, len(pair[0])))
    found: list[tuple[int, Evidence]] = []
    for _, test, twin in pairs[:_INPUTS_TRIED]:
        recording = record(harness, own, test, _earlier(own, test))
        if recording is None or recording.verdict.passed:
            continue
        evidence = _facts(own, recording, suspect.line)
        if fixed and twin and (other := record(harness, fixed, twin, _earlier(fixed, twin))):
            origins = line_origins(own.listing.text, fixed.listing.text)
            evidence = replace(evidence, departure=find_departure(own.listing, recording, other, origins))
        # With several bugs, the smallest input may fail for another reason than the one being hinted.
        shows_this_bug = evidence.departure is not None and evidence.departure.line == suspect.line
        found.append((0 if shows_this_bug else 1 if evidence.line_runs else 2, evidence))
        if shows_this_bug or is_about_empty or (evidence.line_runs and not fixed):
            break
    _, best = min(found, key=lambda pair: pair[0], default=(0, Evidence()))
    return _in_editor_lines(harness, best, suspect)


def _failing_tests(
    own: Version, profile: Profile, fixed: Version | None
) -> list[tuple[str, Test, Test | None]]:
    twins = fixed.tests if fixed and len(fixed.tests) == len(own.tests) else None
    tests = []
    for index in profile.failing:
        reading = profile.verdicts[index].failed_reading
        if not own.tests[index].is_hidden:
            label = f"assert {reading.call} == {show(reading.expected)}" if reading else ""
            tests.append((label, own.tests[index], twins[index] if twins else None))
    return tests


def _earlier(version: Version, test: Test) -> list[Test]:
    """The checks before this one in the same run, unless top-level code, which must be seen, lies between."""
    if not version.program.is_stateless:
        return []
    return [other for other in version.tests if other.chain is test.chain and other.position < test.position]


def _facts(own: Version, recording: Recording, line: int) -> Evidence:
    reading, lines = recording.verdict.failed_reading, own.listing.lines
    return Evidence(
        check=reading.result(own.lines) if reading else None,
        arguments=tuple((recording.arguments or {}).items()),
        line_runs=None if recording.is_cut else sum(moment.line == line for moment in recording.moments),
        loop=None if recording.is_cut else _loop(own.listing, recording, line),
        trace=tuple(
            Step(moment.line, code_of(lines[moment.line - 1]), tuple(moment.after.items()))
            for moment in recording.moments[:MAX_TRACE_ROWS]
        ),
        trace_is_cut=len(recording.moments) > MAX_TRACE_ROWS,
    )


def _loop(listing: code.Listing, recording: Recording, line: int) -> Loop | None:
    statement = listing.statement_at(line)
    around = (
        [statement] if isinstance(statement, code.Loop) else listing.loops(statement) if statement else []
    )
    if not around or around[0].body[0].lineno == around[0].lineno:
        return None
    loop = around[0]
    entered = list(dropwhile(lambda moment: moment.line != loop.lineno, recording.moments))
    if not entered:
        return None
    same_call = (moment for moment in entered if moment.frame == entered[0].frame)
    inside = takewhile(lambda moment: loop.lineno <= moment.line <= code.last_line(loop), same_call)
    passes = [m for m in inside if m.line == loop.lineno and m.next_line == loop.body[0].lineno]
    variable = None if isinstance(loop, ast.While) else next(iter(assigns(loop.target)), None)
    taken = tuple(m.after[variable] for m in passes[:_VALUES_TAKEN] if variable and variable in m.after)
    return Loop(loop.lineno, len(passes), variable, taken)


def _in_editor_lines(harness: Harness, evidence: Evidence, suspect: Suspect) -> Evidence:
    """The evidence with lines as the editor counts them. A departure in another cell is left out."""
    locate = harness.submission.locate
    loop, departure = evidence.loop, evidence.departure
    is_here = departure is not None and locate(departure.line)[0] == locate(suspect.line)[0]
    return replace(
        evidence,
        loop=replace(loop, line=locate(loop.line)[1]) if loop else None,
        departure=replace(departure, line=locate(departure.line)[1]) if departure and is_here else None,
        trace=tuple(replace(step, line=locate(step.line)[1]) for step in evidence.trace),
    )
