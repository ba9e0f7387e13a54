"""Decides whether a candidate that passed screening is a fix, and one that a teacher would make."""

import ast
import re
from collections import Counter
from math import log2

from hinttutor_ext.diagnosis.changes import changes_between, line_origins
from hinttutor_ext.diagnosis.code.listing import LOOPS, Function, Listing, Loop, is_docstring, within
from hinttutor_ext.diagnosis.code.names import (
    assigns,
    called_name,
    changed_names,
    defined_functions,
    parameters,
    reads,
    unread_variables,
    variables,
)
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.inspection import apply_rules
from hinttutor_ext.diagnosis.reference.oracle import Oracle
from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT, passes_reliably
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import Profile, take_profile
from hinttutor_ext.exercises.claims import is_hashed, is_literal
from hinttutor_ext.exercises.readings import UNSET, Reading
from hinttutor_ext.exercises.shown import show
from hinttutor_ext.notebook.statements import is_inline_check
from hinttutor_ext.notebook.text import tokens

_EVERYDAY_VALUES = {"0", "1", "2", "''", '""'}
_STEPS = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.If, *LOOPS)
_LINE_NO_LONGER_RUN = 2.0
_LINE_NEVER_RUN = 0.3
_VARIABLE_NO_LONGER_USED = 2.0
_DISAGREEING_WITH_THE_REFERENCE = 5.0
_PLAIN_FAULT_LEFT = 2.0
_EXPECTATION_MOVED = 1.0
_BITS_FOR_A_UNIT_OF_COST, _BITS_OF_A_WORD = 2.0, 5.0
_MOST_LINES_LOST = 2
_LEAST_AGREEMENT = 0.6


class Judge:
    def __init__(self, harness: Harness, original: Version, profile: Profile, oracle: Oracle | None) -> None:
        self._harness, self._original, self._profile = harness, original, profile
        self._oracle = oracle if oracle and oracle.checks else None
        self._agreed_before = len(self._oracle.agreed(original.program)) if self._oracle else 0

    def objection(self, text: str) -> float | None:
        """A cost to add for what is doubtful about the fix; None where it is no fix at all."""
        fixed = self._harness.version(text)
        if fixed is None or _checks_of(fixed) != _checks_of(self._original) or self._memorises(text):
            return None
        profile = take_profile(self._harness, fixed, STEP_LIMIT * 5, 1 + 10 * self._profile.seconds)
        if profile is None or profile.failing or (profile.reads_unbound and not self._profile.reads_unbound):
            return None
        costs = [self._dead_code(fixed, profile), self._wasted_work(fixed), self._disagreement(fixed)]
        costs.append(_EXPECTATION_MOVED * (not _expectations(self._profile) <= _expectations(profile)))
        costs.append(_PLAIN_FAULT_LEFT * len(_plain_faults(fixed.listing, profile)))
        if None in costs or not passes_reliably(self._harness, fixed):
            return None
        return sum(filter(None, costs))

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

    def _dead_code(self, fixed: Version, profile: Profile) -> float | None:
        origins, reached = line_origins(self._original.listing.text, fixed.listing.text), profile.reached
        statements: list[ast.stmt] = fixed.listing.find(*_STEPS)
        entered = {fixed.listing.scope(s) for s in statements if s.lineno in reached}
        in_use = [s for s in statements if fixed.listing.scope(s) in entered]
        dead = [s for s in in_use if s.lineno not in reached]
        reached_before = self._profile.reached
        lost = [s for s in statements if s.lineno not in reached and origins.get(s.lineno) in reached_before]
        loses_a_loop = any(isinstance(statement, Loop) for statement in lost)
        if loses_a_loop or len(lost) > _MOST_LINES_LOST or 2 * len(dead) > len(in_use):
            return None
        return _LINE_NO_LONGER_RUN * len(lost) + _LINE_NEVER_RUN * len(dead)

    def _wasted_work(self, fixed: Version) -> float | None:
        wasted = _unused(fixed.listing) - _unused(self._original.listing)
        loops: list[Loop] = fixed.listing.find(*LOOPS)
        built_in_loops = {
            name for loop in loops for statement in loop.body for name in changed_names(statement)
        }
        if any(name in built_in_loops for _, name in wasted):
            return None
        return _VARIABLE_NO_LONGER_USED * len(wasted)

    def _disagreement(self, fixed: Version) -> float | None:
        """The cost of differing from the reference, which a varied input or a second bug may excuse."""
        if self._oracle is None:
            return 0
        agreed = len(self._oracle.agreed(fixed.program))
        share = agreed / len(self._oracle.checks)
        if agreed < self._agreed_before or share < _LEAST_AGREEMENT:
            return None
        return _DISAGREEING_WITH_THE_REFERENCE * (1 - share)


def _plain_faults(listing: Listing, profile: Profile) -> list[Finding]:
    """What the rules are sure of. A fix that leaves or brings in one is likely only making up for it."""
    reached = profile.reached
    return [
        found for found in apply_rules(listing) if found.certainty >= 0.7 and found.node.lineno in reached
    ]


def _expectations(profile: Profile) -> set[tuple[str, str]]:
    """What the checks expect. A fix that changes the data can change that too, and so meet them halfway."""
    readings = (reading for verdict in profile.verdicts for reading in verdict.readings)
    return {(one.call, show(one.expected)) for one in readings if one.expected is not UNSET}


def may_be_luck(cost: float, profile: Profile) -> bool:
    """Whether so many edits cost this much that one would meet the failing checks by chance.

    A table offers hundreds of small changes, and a count such as 6 is soon hit by one of them.
    """
    failed = (profile.verdicts[index].failed_reading for index in profile.failing)
    return sum(map(_bits, failed)) < _BITS_FOR_A_UNIT_OF_COST * (cost - 1)


def _bits(reading: Reading | None) -> float:
    """About how hard the expected value is to hit."""
    if reading is None or reading.expected is UNSET:
        return _BITS_OF_A_WORD
    expected = show(reading.expected)
    if reading.relation not in ("", "about ") or expected in ("True", "False", "None"):
        return 1
    numbers = re.findall(r"\d+", expected)
    in_numbers = sum(log2(int(digits[:6]) + 1) + 1 for digits in numbers)
    return in_numbers + _BITS_OF_A_WORD * len(re.findall(r"[^\W\d]+", expected))


def _quoted(values: set[str], text: str) -> bool:
    return any(token.strip("'\"") in values for token in tokens(text))


def _checks_of(version: Version) -> list[object]:
    inline = [ast.dump(statement) for statement in version.listing.tree.body if is_inline_check(statement)]
    return [*inline, *(test.check for test in version.tests if test.check)]


def _unused(listing: Listing) -> set[tuple[str, str]]:
    functions = defined_functions(listing).items()
    return {
        (name, variable) for name, function in functions for variable in unread_variables(listing, function)
    }


def asks_for_a_bare_answer(version: Version, profile: Profile) -> bool:
    """Whether a failing check is on an answer such as `choice = "b"`, which a search would only guess."""
    listing = version.listing
    bare = _bare_names(listing)
    classes = (owner.name for owner in listing.find(ast.ClassDef))
    own_names = {*variables(listing.tree), *defined_functions(listing), *classes}
    for index in profile.failing:
        check = version.tests[index].check
        text = " ".join([check.source if check else "", *(r.call for r in profile.verdicts[index].readings)])
        checked = own_names & set(re.findall(r"\w+", text))
        is_secret = is_hashed(text + listing.text) and not checked & set(defined_functions(listing))
        if (checked and checked <= bare) or is_secret:
            return True
    return False


def _bare_names(listing: Listing) -> set[str]:
    statements = listing.editable(listing.tree.body)
    given = [s for s in statements if isinstance(s, ast.Assign | ast.AnnAssign) and _is_plain(s.value)]
    worked_on = {name for s in statements if s not in given for name in changed_names(s)}
    calls = (
        call for call in within(listing.tree, ast.Call) if called_name(call) in defined_functions(listing)
    )
    worked_on.update(name for call in calls for name in reads(call))
    names = {name for statement in given for name in assigns(statement)} - worked_on
    return names | {s.name for s in statements if isinstance(s, Function) and _only_returns_a_literal(s)}


def _is_plain(value: ast.expr | None) -> bool:
    return value is not None and is_literal(value) and not within(value, ast.BinOp)


def _only_returns_a_literal(function: Function) -> bool:
    match [statement for statement in function.body if not is_docstring(statement)]:
        case [ast.Return(value=value)]:
            return not parameters(function) and _is_plain(value)
    return False
