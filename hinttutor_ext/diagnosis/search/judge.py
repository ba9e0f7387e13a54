"""Decides whether a candidate that passed screening is a fix, and one that a teacher would make."""

import ast
from collections import Counter

from hinttutor_ext.diagnosis.changes import changes_between
from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.costs import FREE, Costing, Rows
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.inspection import findings_in
from hinttutor_ext.diagnosis.reference.oracle import Oracle
from hinttutor_ext.diagnosis.search.detours import detours
from hinttutor_ext.diagnosis.search.oddities import oddities
from hinttutor_ext.diagnosis.search.own_work import does_the_work_itself, lines_lost, values_lost
from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT, passes_reliably
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import Profile, take_profile
from hinttutor_ext.exercises.readings import UNSET
from hinttutor_ext.exercises.shown import show
from hinttutor_ext.notebook.statements import is_inline_check
from hinttutor_ext.notebook.text import tokens

COST = Rows("judge")

_EVERYDAY_VALUES = {"0", "1", "2", "''", '""'}
_LIKELY_FAULT = 0.6
_LEAST_AGREEMENT = 0.6
_LEAST_MENDED, _FEW_CALLS = 0.4, 4


class Judge:
    def __init__(self, harness: Harness, original: Version, profile: Profile, oracle: Oracle | None) -> None:
        self._harness, self._original, self._profile = harness, original, profile
        self._oracle = oracle if oracle and oracle.checks else None
        self._agreed_before = self._oracle.agreed(original.program) if self._oracle else set()

    def objection(self, text: str) -> Costing | None:
        """A cost to add for what is doubtful about the fix; None where it is no fix at all."""
        harness, original, before = self._harness, self._original.listing, self._profile
        fixed = harness.version(text)
        if fixed is None or _checks_of(fixed) != _checks_of(self._original) or self._memorises(text):
            return None
        after = take_profile(harness, fixed, STEP_LIMIT * 5, 1 + 10 * before.seconds)
        if after is None or after.failing or (after.reads_unbound and not before.reads_unbound):
            return None
        if (odd := oddities(fixed.listing, after)) and odd - oddities(original, before):
            return None
        lines, values = (
            lines_lost(original, before, fixed.listing, after),
            values_lost(original, fixed.listing),
        )
        if lines is None or values is None or (disagreement := self._disagreement(fixed)) is None:
            return None
        if does_the_work_itself(harness, original, before, fixed) or not passes_reliably(harness, fixed):
            return None
        moved = COST.expectation_moved * (not _expectations(before) <= _expectations(after))
        faults = (found for found in _likely_faults(fixed.listing) if found.node.lineno in after.reached)
        left = COST.fault_left * sum(found.certainty for found in faults)
        is_rounded_more = text.count("round(") > original.text.count("round(")
        coarse = COST.rounded_twice * (is_rounded_more and any("round(" in one for one in before.checks))
        return lines + values + disagreement + moved + left + coarse + detours(original, fixed.listing)

    def brings_in_a_fault(self, changed: Listing) -> bool:
        """Whether a rule finds something in it that the student's own code does not have."""
        own = {found.pattern for found in findings_in(self._original.listing)}
        return any(found.pattern not in own for found in _likely_faults(changed))

    def pruned(self, fixed: str) -> str:
        """The fix without each change that it also passes without."""
        # Seen from the fixed side, each change says how to go back.
        ways_back = changes_between(fixed, self._original.listing.text)
        for change in ways_back[::-1] if len(ways_back) > 1 else ():
            lines = fixed.split("\n")
            start, end = change.line - 1, change.line - 1 + len(change.before)
            if [line.rstrip() for line in lines[start:end]] == list(change.before):
                shorter = "\n".join([*lines[:start], *change.after, *lines[end:]])
                fixed = fixed if self.objection(shorter) is None else shorter
        return fixed

    def _memorises(self, text: str) -> bool:
        """Whether the fix brings in both a value from a check's input and one from what the check expects."""
        added = set(Counter(tokens(text)) - Counter(tokens(self._original.listing.text))) - _EVERYDAY_VALUES
        added = {token for token in added if token[0].isdigit() or token[0] in "'\""}
        added = {token.strip("'\"") for token in added}
        readings = (reading for verdict in self._profile.verdicts for reading in verdict.readings)
        copied = (_quoted(added, one.call) and _quoted(added, show(one.expected)) for one in readings)
        return len(added) > 1 and any(copied)

    def _disagreement(self, fixed: Version) -> Costing | None:
        """The cost of differing from the reference on calls that the search never saw.

        A second bug, or an input that the task rules out, may excuse a few.
        """
        if self._oracle is None:
            return FREE
        agreed, every = self._oracle.agreed(fixed.program), set(self._oracle.checks)
        failed_before, share = every - self._agreed_before, len(agreed) / len(every)
        mended = len(failed_before & agreed) / len(failed_before) if len(failed_before) >= _FEW_CALLS else 1
        if len(agreed) < len(self._agreed_before) or share < _LEAST_AGREEMENT or mended < _LEAST_MENDED:
            return None
        return COST.disagreement * (1 - share) + COST.breaks_other_calls * bool(self._agreed_before - agreed)


def _likely_faults(listing: Listing) -> list[Finding]:
    return [found for found in findings_in(listing) if found.certainty >= _LIKELY_FAULT]


def _expectations(profile: Profile) -> set[tuple[str, str]]:
    """What the checks expect. A fix that changes the data can change that too, and so meet them halfway."""
    pairs = zip(profile.checks, profile.verdicts, strict=True)
    # A script of several asserts reports only on the one that it stopped at.
    readings = (one for check, verdict in pairs if check.count("assert ") < 2 for one in verdict.readings)
    return {(one.call, show(one.expected)) for one in readings if one.expected is not UNSET}


def _quoted(values: set[str], text: str) -> bool:
    return any(token.strip("'\"") in values for token in tokens(text))


def _checks_of(version: Version) -> list[object]:
    inline = [ast.dump(statement) for statement in version.listing.tree.body if is_inline_check(statement)]
    return [*inline, *(test.check for test in version.tests if test.check)]
