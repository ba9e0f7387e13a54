"""A missing or incomplete case for empty input, for zero, or for the bottom of a recursion."""

import ast
import re
from collections.abc import Iterator
from itertools import chain, product

from hinttutor_ext.diagnosis.code.listing import Function, Loop, blocks_of, last_line, own
from hinttutor_ext.diagnosis.code.names import called_name, parameters, reads, self_calls, value_returns
from hinttutor_ext.diagnosis.code.patches import Patch, operand
from hinttutor_ext.diagnosis.code.phrases import integer
from hinttutor_ext.diagnosis.context import SEQUENCES, Edit, EditContext
from hinttutor_ext.diagnosis.costs import Costing, Rows
from hinttutor_ext.diagnosis.symptoms import errors_expected_by, functions_asked
from hinttutor_ext.exercises.outcome import ENDLESS

COST = Rows("edge_cases")

_EMPTY = re.compile(r"""\[\]|\(\)|\{\}|''|""|\b(?:set|list|tuple|dict)\(\)""")
_STEPS = (" - 1", "[1:]", " + 1", "[:-1]", " // 10", " // 2")
_PLAIN_RESULTS = ("0", "1", "-1", "0.0", "None", "False", "True", "''", "[]", "()", "{}")


def propose(context: EditContext) -> Iterator[Edit]:
    for function in context.functions():
        if self_calls(function):
            yield from _base_cases(context, function)
            yield from _smaller_problems(context, function)
        yield from _guards(context, function)
        yield from _other_results(context, function)
    for check in context.profile.failing_checks:
        for error, function in product(
            errors_expected_by(check), functions_asked(context.listing, check)[:2]
        ):
            yield from _refusals(context, function, f"raise {error}")
    for comparison in context.find(ast.Compare):
        yield from _any_empty(context, comparison)


def _guards(context: EditContext, function: Function) -> Iterator[Edit]:
    """A new case, only for the inputs that every teacher asks about, and only with a plain result."""
    tests = own(function, ast.Compare)
    for name in parameters(function):
        statement, edges = _first_to_need(context, function, name), _edges(context, function, name)
        # A case that the student began is better mended than written again.
        is_begun = any(name in reads(test) and _is_emptiness(context, test) for test in tests)
        for (test, pattern, cost), result in product(edges, _plain_results(context)):
            guard = f"if {test}:\n{context.patch.step}return {result}"
            yield context.add_before(pattern, cost + COST.guard_already_begun * is_begun, statement, guard)


def _edges(context: EditContext, function: Function, name: str) -> Iterator[tuple[str, str, Costing]]:
    arguments = " ".join(reading.call.partition("(")[2] for reading in context.wrong_answers)
    types = context.types(name, function.body[0])
    meets_empty = _EMPTY.search(arguments) or context.raised("IndexError", "ZeroDivisionError")
    if types & {*SEQUENCES, dict, set} and meets_empty:
        yield f"not {name}", "empty_input", COST.guard_for_empty
    if type(None) in types:
        yield f"{name} is None", "missing_case", COST.guard_for_none
    if types & {int, float}:
        numbers = set(map(int, re.findall(r"(?<![\w.])-?\d{1,9}(?![\w.])", arguments)))
        only_small = len(context.wrong_answers) <= sum(number < 2 for number in numbers)
        tried = {"== 0": 0 in numbers, "< 0": min(numbers, default=0) < 0, "< 2": 1 in numbers}
        for test, is_tried in tried.items():
            if is_tried:
                yield (
                    f"{name} {test}",
                    "missing_case",
                    COST.guard_for_small_number if only_small else COST.guard_for_number,
                )


def _refusals(context: EditContext, function: Function, refusal: str) -> Iterator[Edit]:
    """A case that should raise: a new one, or one that now only prints or returns."""
    first = (context.listing.editable(function.body) or function.body)[0]
    names = [name for name in parameters(function) if name != "self"]
    limits = [context.text(one) for one in own(function, ast.Attribute) if not context.listing.is_callee(one)]
    tests = [f"not {name}" for name in names + limits]
    tests += [f"{name} {test}" for name in names for test in ("< 0", "<= 0")]
    tests += [f"{name} > {limit}" for name, limit in product(names, names + limits) if name != limit]
    for test in dict.fromkeys(tests):
        guard = f"if {test}:\n{context.patch.step}{refusal}"
        yield context.add_before("missing_case", COST.guard_that_raises, first, guard)
    for branch in own(function, ast.If):
        for last in (block[-1] for block in blocks_of(branch)):
            if isinstance(last, ast.Return | ast.Expr | ast.Pass):
                yield context.replace("missing_case", COST.raise_in_its_place, last, refusal)


def _other_results(context: EditContext, function: Function) -> Iterator[Edit]:
    """Another result for a special case that is already there."""
    for statement in own(function, ast.Return):
        branch = context.listing.parent[statement]
        if not isinstance(branch, ast.If) or context.listing.loops(statement):
            continue
        if not reads(statement) or _is_emptiness(context, branch.test):
            pattern = "base_case" if self_calls(function) else "wrong_value"
            for result in _PLAIN_RESULTS if self_calls(function) else _plain_results(context):
                yield context.replace(pattern, COST.other_special_result, statement, f"return {result}")


def _is_emptiness(context: EditContext, test: ast.expr) -> bool:
    match test:
        case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[other]):
            has_no_length = called_name(left) == "len" and integer(other) == 0
            return has_no_length or bool(_EMPTY.fullmatch(context.text(other)))
    return isinstance(test, ast.UnaryOp) and isinstance(test.operand, ast.Name)


def _first_to_need(context: EditContext, function: Function, name: str) -> ast.stmt:
    body = context.listing.editable(function.body) or function.body
    crashes = {error.line for error in context.errors}
    crashed = (one for one in body if crashes & set(range(one.lineno, last_line(one) + 1)))
    loops = (one for one in body if isinstance(one, Loop))
    return next(chain(crashed, loops, (one for one in body if name in reads(one))), body[0])


def _plain_results(context: EditContext) -> list[str]:
    wanted = {repr(reading.expected) for reading in context.wrong_answers}
    return [result for result in _PLAIN_RESULTS if result in wanted or not wanted]


def _base_cases(context: EditContext, function: Function) -> Iterator[Edit]:
    first = context.listing.statement(self_calls(function)[0])
    statement = context.listing.outermost(first)
    for name in parameters(function):
        if context.types(name, first) & {int}:
            tests, results = [f"{name} == 0", f"{name} <= 1"], ["0", "1", name, "[]", "''", "True"]
        else:
            tests = [f"not {name}", f"len({name}) <= 1"]
            results = ["0", "1", name, "[]", "True", "False", f"{name}[0]"]
        others = [other for other in parameters(function) if other != name]
        for test, result in product(tests, results + others):
            guard = f"if {test}:\n{context.patch.step}return {result}"
            cost = (
                COST.base_case_at_crash
                if context.raised("RecursionError", "IndexError", ENDLESS)
                else COST.base_case
            )
            cost += COST.base_case_already_begun * (
                len(value_returns(function)) > 1
            )  # It has one, which may only need mending.
            yield context.add_before("base_case", cost, statement, guard)


def _smaller_problems(context: EditContext, function: Function) -> Iterator[Edit]:
    stuck = [call for call in self_calls(function) if call in context.flagged("base_case", ast.Call)]

    def shrunk(call: ast.Call, position: int, step: str) -> Patch:
        return context.patch.replace(call.args[position], operand(context.text(call.args[position])) + step)

    for call in self_calls(function):
        for position, step in product(range(len(call.args)), _STEPS):
            yield context.edit(
                "base_case",
                COST.stuck_call_shrunk if call in stuck else COST.call_shrunk,
                call,
                shrunk(call, position, step),
            )
    if len(stuck) > 1:
        for position, step in product(range(min(len(call.args) for call in stuck)), _STEPS):
            yield context.edit(
                "base_case",
                COST.stuck_call_shrunk,
                stuck[0],
                *(shrunk(call, position, step) for call in stuck),
            )


def _any_empty(context: EditContext, comparison: ast.Compare) -> Iterator[Edit]:
    """`items == []` misses an empty tuple, and `items == None` misses both."""
    other = context.text(comparison.comparators[0])
    if _EMPTY.fullmatch(other) or other in ("None", "False", "0"):
        is_equality = isinstance(comparison.ops[0], ast.Eq | ast.Is)
        test = f"len({context.text(comparison.left)}) {'==' if is_equality else '>'} 0"
        if context.may_be(comparison.left, *SEQUENCES, dict, set):
            yield context.replace("empty_input", COST.any_empty, comparison, test)
