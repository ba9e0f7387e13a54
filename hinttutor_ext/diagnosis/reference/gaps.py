"""Finds a step of the reference that the student's code does without, however that is written.

The reference is run with each of its steps taken out. If it then gives what the student's code gives,
wrong answers and all, that step is the gap. Only the task's own words for it are ever shown.
"""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from hinttutor_ext.diagnosis.code.listing import LOOPS, Listing, Located, Loop, last_line, own, within
from hinttutor_ext.diagnosis.code.names import called_name, defined_functions, receiver
from hinttutor_ext.diagnosis.code.patches import Patch, Patcher, apply_patches
from hinttutor_ext.diagnosis.reference.oracle import results_of
from hinttutor_ext.diagnosis.reference.task_parts import part_about
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.symptoms import functions_asked
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.variations import vary
from hinttutor_ext.exercises.readings import UNSET
from hinttutor_ext.exercises.shown import show

GAP_PATTERNS = ("missing_case", "missing_step")

_MOST_CALLS, _MOST_STEPS, _MOST_GAPS = 24, 30, 3
_EXPLAINED = 0.8
_NOT_THERE, _THERE_IN_VAIN = 0.8, 0.55


class Gap(NamedTuple):
    suspect: Suspect
    task_part: str


class _Step(NamedTuple):
    node: Located
    removal: Patch
    is_a_case: bool


def find_gap(harness: Harness, reference: Listing, student: Version, visible_calls: list[str]) -> Gap | None:
    calls = [*visible_calls, *vary(visible_calls)][:_MOST_CALLS]
    own_results = results_of(harness, student.program, calls)

    def differences(steps: list[_Step]) -> int:
        """On how many calls the reference, without these steps, differs from the student's code."""
        version = harness.version(apply_patches(reference.text, (step.removal for step in steps)))
        results = results_of(harness, version.program, calls) if version else []
        pairs = zip(results, own_results, strict=False)
        # Many a step, taken out, would make the reference crash or give nothing as well.
        same = sum(show(a) == show(b) and (not steps or (b is not UNSET and b is not None)) for a, b in pairs)
        return len(calls) - same

    steps, taken = list(_steps(reference))[:_MOST_STEPS], list[_Step]()
    left = at_first = differences([])
    while left and len(taken) < _MOST_GAPS:
        free = (step for step in steps if not any(_overlap(step, other) for other in taken))
        tried = [(differences([*taken, step]), step) for step in free]
        fewest, best = min(tried, key=lambda pair: pair[0], default=(left, None))
        if best is None or fewest >= left:
            break
        taken, left = [*taken, best], fewest
    if not taken or left > (1 - _EXPLAINED) * at_first:
        return None
    step, pattern = taken[0], "missing_case" if taken[0].is_a_case else "missing_step"
    line = _counterpart(reference, step.node, student.listing, calls)
    part = part_about(reference.of(step.node), harness.submission.task)
    weight = _THERE_IN_VAIN if _may_be_attempted(reference, step, student.listing) else _NOT_THERE
    return Gap(Suspect(pattern, line, "rule", weight), part)


def _may_be_attempted(reference: Listing, step: _Step, student: Listing) -> bool:
    """Whether the student has something like it, which a smaller bug may keep from working."""
    if step.is_a_case:
        return len(student.find(ast.Compare)) >= len(reference.find(ast.Compare))
    called = set(map(called_name, within(step.node, ast.Call)))
    return called <= set(map(called_name, student.find(ast.Call)))


def _steps(reference: Listing) -> Iterator[_Step]:
    """What can be left out: a case, a part of a condition, a statement, or a call around a value."""
    patch = Patcher(reference)
    for branch in reference.find(ast.If):
        yield _Step(branch.test, patch.replace(branch.test, "False"), True)
        if not branch.orelse and reference.loops(branch):
            yield _Step(branch.test, patch.replace(branch.test, "True"), True)
    for clause in reference.find(ast.comprehension):
        yield from (_Step(test, patch.replace(test, "True"), True) for test in clause.ifs)
    for chain in reference.find(ast.BoolOp):
        neutral = str(isinstance(chain.op, ast.And))
        yield from (_Step(part, patch.replace(part, neutral), True) for part in chain.values)
    statements: list[ast.stmt] = reference.find(ast.Expr, ast.AugAssign, ast.Assign, *LOOPS)
    yield from (_Step(one, patch.remove(one), False) for one in statements if reference.function(one))
    for call in reference.find(ast.Call):
        inner = receiver(call) or next(iter(call.args), None)
        if inner and not isinstance(reference.parent[call], ast.Expr):
            yield _Step(call, patch.replace(call, reference.of(inner)), False)


def _overlap(one: _Step, other: _Step) -> bool:
    return one.removal.start < other.removal.end and other.removal.start < one.removal.end


def _counterpart(reference: Listing, step: Located, student: Listing, calls: list[str]) -> int:
    """The student's line at the same stage of the work: before the main loop, in it, or after it."""
    theirs = reference.function(step)
    namesake = defined_functions(student).get(theirs.name) if theirs else None
    function = namesake or next(iter(functions_asked(student, " ".join(calls))), None)
    scope = function or student.tree
    body = student.editable(scope.body) or scope.body
    loops: list[Loop] = own(scope, *LOOPS)
    their_loops: list[Loop] = own(theirs or reference.tree, *LOOPS)
    is_repeated = reference.loops(step) or isinstance(reference.parent[step], ast.comprehension)
    if is_repeated and loops:
        return loops[0].body[0].lineno
    is_last = reference.statement(step) is (theirs or reference.tree).body[-1]
    is_after = is_last or any(last_line(loop) < step.lineno for loop in their_loops)
    return body[-1 if is_after else 0].lineno
