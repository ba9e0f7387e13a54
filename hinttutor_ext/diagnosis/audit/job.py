"""Plants small bugs in a reference, and runs its checks on each. This is a job for the confined process."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import replace

from hinttutor_ext.diagnosis.audit.records import Audit, PlantedBug
from hinttutor_ext.diagnosis.code.listing import LOOPS, Listing, Loop
from hinttutor_ext.diagnosis.code.patches import Patch, Patcher, apply_patches
from hinttutor_ext.diagnosis.places import code_of
from hinttutor_ext.diagnosis.reference.oracle import Oracle
from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT, take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import Profile, take_profile, visible_calls
from hinttutor_ext.diagnosis.trials.verdict import summarise
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome, Raised
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.trials import Trials

_OTHER_OPERATORS: dict[type, tuple[tuple[str, str], ...]] = {
    ast.Lt: (("boundary", "<="), ("wrong_condition", ">")),
    ast.LtE: (("boundary", "<"), ("wrong_condition", ">=")),
    ast.Gt: (("boundary", ">="), ("wrong_condition", "<")),
    ast.GtE: (("boundary", ">"), ("wrong_condition", "<=")),
    ast.Eq: (("wrong_condition", "!="),),
    ast.NotEq: (("wrong_condition", "=="),),
    ast.In: (("wrong_condition", "not in"),),
    ast.NotIn: (("wrong_condition", "in"),),
    ast.And: (("boolean_logic", "or"),),
    ast.Or: (("boolean_logic", "and"),),
    ast.Add: (("wrong_operator", "-"),),
    ast.Sub: (("wrong_operator", "+"),),
    ast.Mult: (("wrong_operator", "+"),),
    ast.Div: (("wrong_operator", "//"),),
    ast.FloorDiv: (("wrong_operator", "/"),),
    ast.Mod: (("wrong_operator", "//"),),
    ast.Pow: (("wrong_operator", "*"),),
}
_OTHER_FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any"}
_TIDYING_METHODS = ("lower", "upper", "strip", "copy", "dropna")


def audit_reference(reference: Submission, trials: Trials) -> Audit:
    """Find which checks catch each planted bug.

    Bugs go into the last cell; the others hold the answers that it builds on.
    """
    warnings.simplefilter("ignore")
    harness, version = Harness(reference, trials), Version(reference.code, reference)
    profile = take_baseline(harness, version)
    if profile is None:
        return Audit(Outcome(error=Raised(ENDLESS, "it did not finish")))
    outcome = summarise(version.tests, profile.verdicts, version.lines)
    if outcome.failed or not outcome.checks:
        return Audit(outcome)
    auditor, bugs = _Auditor(harness, version, profile), list[PlantedBug]()
    for bug in plant_bugs(reference.cells[-1].source):
        if trials.out_of_time():
            return Audit(outcome, tuple(bugs), is_cut_short=True)
        bugs += filter(None, [auditor.judged(bug)])
    return Audit(outcome, tuple(bugs))


class _Auditor:
    def __init__(self, harness: Harness, reference: Version, profile: Profile) -> None:
        self._harness, self._seconds = harness, 1 + 10 * profile.seconds
        self._earlier = harness.submission.code.removesuffix(harness.submission.cells[-1].source)
        self._oracle = Oracle.of(harness, reference.program, visible_calls(reference, profile))
        self._steps = max(STEP_LIMIT, 10 * max(verdict.steps for verdict in profile.verdicts))

    def judged(self, bug: PlantedBug) -> PlantedBug | None:
        """The bug with the checks that catch it, or a check that would. None if it is not Python."""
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


def plant_bugs(source: str) -> list[PlantedBug]:
    """The small bugs that a novice could have made in this correct answer."""
    listing = Listing(source)
    patcher = Patcher(listing)
    slips = [*_operators(listing, patcher), *_values(listing, patcher), *_statements(listing, patcher)]
    bugs = (_planted(listing, pattern, patch) for pattern, patch in slips)
    return sorted({bug.source: bug for bug in bugs}.values(), key=lambda bug: bug.line)


def _planted(listing: Listing, pattern: str, patch: Patch) -> PlantedBug:
    source = apply_patches(listing.text, [patch])
    line = listing.text.count("\n", 0, patch.start) + 1
    before, after = (code_of(text.split("\n")[line - 1]) for text in (listing.text, source))
    changes = {
        "missing_step": f"without `{before}`",
        "missing_case": f"without the case `{before}`",
        "early_return": f"`{before}` inside the loop",
    }
    return PlantedBug(pattern, line, changes.get(pattern, f"`{after}` for `{before}`"), source)


def _operators(listing: Listing, patcher: Patcher) -> Iterator[tuple[str, Patch]]:
    found: list[tuple[ast.AST, ast.expr, ast.expr]] = []
    found += [(node.ops[0], node.left, node.comparators[0]) for node in listing.find(ast.Compare)]
    found += [(node.op, node.values[0], node.values[1]) for node in listing.find(ast.BoolOp)]
    found += [(node.op, node.left, node.right) for node in listing.find(ast.BinOp)]
    for operator, left, right in found:
        for pattern, symbol in _OTHER_OPERATORS.get(type(operator), ()):
            yield pattern, patcher.operator(left, right, symbol)
    for update in listing.find(ast.AugAssign):
        yield "lost_accumulation", patcher.operator(update.target, update.value, "=")


def _values(listing: Listing, patcher: Patcher) -> Iterator[tuple[str, Patch]]:
    for node in listing.find(ast.Constant, ast.Call, ast.Await):
        for pattern, text in _other_values(listing, node):
            yield pattern, patcher.replace(node, text)


def _other_values(listing: Listing, node: ast.expr) -> Iterator[tuple[str, str]]:
    is_data = isinstance(listing.parent[node], ast.List | ast.Tuple | ast.Dict | ast.Set)
    match node:
        case ast.Constant(value=bool(value)):
            yield "wrong_value", str(not value)
        case ast.Constant(value=int(value)) if not is_data:
            yield from (("off_by_one", str(other)) for other in (value + 1, value - 1) if other >= 0)
        case ast.Call(func=ast.Name(id="len")):
            yield "off_by_one", f"{listing.of(node)} - 1"
        case ast.Call(func=ast.Name(id=name)) if name in _OTHER_FUNCTIONS:
            yield "wrong_function", listing.of(node).replace(name, _OTHER_FUNCTIONS[name], 1)
        case ast.Call(func=ast.Attribute(value=receiver, attr=name), args=[]) if name in _TIDYING_METHODS:
            yield "discarded_result", listing.of(receiver)
        case ast.Await(value=awaited):
            yield "missing_await", listing.of(awaited)


def _statements(listing: Listing, patcher: Patcher) -> Iterator[tuple[str, Patch]]:
    for step in listing.find(ast.Expr):
        if isinstance(step.value, ast.Call) and listing.parent[step] is not listing.tree:
            yield "missing_step", patcher.remove(step)
    for case in listing.find(ast.If):
        leaves = isinstance(case.body[-1], ast.Return | ast.Raise)
        if leaves and not case.orelse and not listing.is_elif(case):
            yield "missing_case", patcher.remove(case)
    loops: list[Loop] = listing.find(*LOOPS)
    for loop in loops:
        match listing.siblings(loop)[-2:]:
            case [before, ast.Return() as end] if before is loop:
                start = listing.line_start(end.lineno)
                yield "early_return", Patch(start, start, patcher.step)
