"""The one selection: of all that was put forward, the pattern and line that the student is told about."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hinttutor_ext.diagnosis.code.listing import Listing, within
from hinttutor_ext.diagnosis.code.names import self_calls
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.inspection import findings_in
from hinttutor_ext.diagnosis.library import symptom_patterns
from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.symptoms import (
    errors_expected_by,
    functions_asked,
    miscalled,
    result_line,
    suspect_from,
)
from hinttutor_ext.diagnosis.trail.slips import SEEN_ON_THE_TRAIL
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome

_EMPTY_ARGUMENT = re.compile(r"""[(,]\s*(\[\]|\(\)|\{\}|''|""|set\(\))\s*[,)]""")
_NOT_REACHED = 0.4
_NEAR_THE_ERROR = 0.1
_BESIDE_A_CRASH = 0.5
_TELLING = 0.9
_RETHINK = 0.47
_MISCALLED, _NEVER_RAISES = 0.85, 0.75
_NEVER_ENDING = ("endless_loop", "base_case")
_SIGNS_OF_NEVER_ENDING = (ENDLESS, "RecursionError", "MemoryError")


def select(
    listing: Listing,
    outcome: Outcome,
    found: Sequence[Suspect] = (),
    profile: Profile | None = None,
    slips: list[Finding] | None = None,
) -> Suspect:
    """The suspect with the most weight. A cause in the code beats a symptom in the error text.

    `found` holds the search's fix or lead, and the trail's cause. `profile` is the worker's run,
    if there was one. `slips` are those on the trail, and None unless this is data work.
    """
    reached = profile.reached_by_failures if profile else None
    by_rules = _from_rules(listing, outcome, findings_in(listing, profile), reached, slips)
    suspects = [*found, *by_rules, *_from_the_checks(listing, outcome, profile)]
    error = outcome.first_error
    likeliest = max(found, key=lambda suspect: suspect.weight).line if found else None
    last_seen = (error and error.line) or likeliest or result_line(listing, outcome, reached)
    if error:
        suspects.append(suspect_from(error, listing, last_seen, on_data=slips is not None))
    is_far_off = reached is not None and 2 * len(outcome.failures) > len(outcome.checks) > 1
    pattern, weight = ("wrong_approach", _RETHINK) if is_far_off else ("unclassified", 0.2)
    suspects.append(Suspect(pattern, last_seen, "guess", weight))
    chosen = max(suspects, key=lambda suspect: suspect.weight)
    is_weak = chosen.basis == "rule" and chosen.weight < _TELLING and chosen in found[:1]
    if error and is_weak and slips is not None:
        # Many edits stop a crash. Unless this one is plainly right, the error says more of the kind.
        chosen = replace(chosen, pattern=next(symptom_patterns(error.kind, error.message), chosen.pattern))
    if chosen.basis not in SURE and _only_empty_inputs_fail(outcome):
        return replace(chosen, pattern=empty_case_pattern(listing, chosen.line))
    return chosen


def is_empty_call(call: str) -> bool:
    return bool(_EMPTY_ARGUMENT.search(call))


def empty_case_pattern(listing: Listing, line: int) -> str:
    statement = listing.statement_at(line)
    function = listing.function(statement) if statement else None
    return "base_case" if function and self_calls(function) else "empty_input"


def _only_empty_inputs_fail(outcome: Outcome) -> bool:
    return 0 < len(outcome.failures) < len(outcome.checks) and all(
        is_empty_call(c.call) for c in outcome.failures
    )


def _from_rules(
    listing: Listing,
    outcome: Outcome,
    findings: list[Finding],
    reached: set[int] | None,
    slips: list[Finding] | None,
) -> Iterator[Suspect]:
    error = outcome.first_error
    meets_none = error is not None and "NoneType" in error.message
    gives_none = meets_none or any(check.got == "None" for check in outcome.failures[:1])
    findings = [f for f in findings if slips is None or f.pattern not in SEEN_ON_THE_TRAIL]
    for finding in findings + (slips or []):
        node, weight = finding.node, finding.certainty
        if error and slips is not None:
            weight *= _BESIDE_A_CRASH if finding.certainty < _TELLING else 1
        if finding.pattern in ("missing_return", "print_for_return"):
            weight = weight + 0.25 if gives_none else weight / 3
        if finding.pattern in _NEVER_ENDING and not (error and error.kind in _SIGNS_OF_NEVER_ENDING):
            weight /= 2
        if reached is not None and listing.statement(node).lineno not in reached:
            weight *= _NOT_REACHED
        if error and error.line and (statement := listing.statement_at(error.line)):
            weight += _NEAR_THE_ERROR if listing.scope(statement) is listing.scope(node) else -_NEAR_THE_ERROR
        expression = listing.of(node) if isinstance(node, ast.expr) else None
        yield Suspect(finding.pattern, node.lineno, "rule", min(weight, 0.95), expression, finding.variable)


def _from_the_checks(listing: Listing, outcome: Outcome, profile: Profile | None) -> Iterator[Suspect]:
    """A `def` that does not fit a check's call, and a function that never raises where a check wants that."""
    if outcome.first_error and (function := miscalled(listing, outcome.first_error)):
        yield Suspect("wrong_arguments", function.lineno, "observed", _MISCALLED)
    for check in profile.failing_checks if profile else ():
        functions = functions_asked(listing, check) if errors_expected_by(check) else []
        if functions and not within(functions[0], ast.Raise):
            first = (listing.editable(functions[0].body) or functions[0].body)[0]
            yield Suspect("missing_case", first.lineno, "rule", _NEVER_RAISES)
