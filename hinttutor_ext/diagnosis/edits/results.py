"""A result that is thrown away, or the `None` of an in-place method that is kept."""

import ast
import re
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import called_name, reads, receiver
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit

_COPYING = {"sort": "sorted({0}{1})", "reverse": "{0}[::-1]", "append": "{0} + [{2}]", "extend": "{0} + {2}"}


def propose(context: EditContext) -> Iterator[Edit]:
    for finding in context.findings:
        if finding.pattern == "discarded_result" and isinstance(finding.node, ast.expr):
            yield from _kept(context, finding.node, finding.variable)
    for call in context.flagged("in_place_result", ast.Call):
        if not any(f"no attribute '{called_name(call)}'" in error.message for error in context.errors):
            yield from _in_place(context, call)


def _kept(context: EditContext, value: ast.expr, subject: str | None) -> Iterator[Edit]:
    statement = context.listing.statement(value)
    undefined = [m[1] for e in context.errors if (m := re.match(r"name '(\w+)'", e.message))]
    likely = [name for name in [subject, *undefined] if name]
    holder = receiver(value) or getattr(value, "left", None) or next(iter(getattr(value, "args", [])), None)
    if isinstance(holder, ast.Attribute | ast.Subscript):
        likely.insert(0, context.text(holder))
    for name in dict.fromkeys([*likely, *reads(value), *context.variables(value)]):
        if name in likely or name in context.variables(value):
            cost = EVIDENT if name in likely else 2.6
            yield context.edit(
                "discarded_result", cost, value, context.patch.keyword(statement, "", f"{name} = ")
            )
            yield context.edit(
                "discarded_result", 3.2, value, context.patch.keyword(statement, "", f"{name} += ")
            )
    if called_name(value) == "reversed" and subject:
        yield context.replace("discarded_result", EVIDENT, value, f"{subject}.reverse()")


def _in_place(context: EditContext, call: ast.Call) -> Iterator[Edit]:
    statement, target = context.listing.statement(call), context.text(receiver(call) or call)
    arguments = ", ".join(
        [*map(context.text, call.args), *(ast.unparse(keyword) for keyword in call.keywords)]
    )
    if (
        isinstance(statement, ast.Assign)
        and statement.value is call
        and context.text(statement.targets[0]) == target
    ):
        yield context.edit("in_place_result", 0.9, call, context.patch.replace(statement, context.text(call)))
    if (shape := _COPYING.get(called_name(call) or "")) is not None:
        copying = shape.format(target, arguments and f", {arguments}", arguments)
        yield context.replace("in_place_result", EVIDENT, call, copying)
    first = context.patch.before(statement, context.text(call))
    yield context.edit("in_place_result", EVIDENT + 0.2, call, first, context.patch.replace(call, target))
    yield context.replace("in_place_result", 3, call, target)
