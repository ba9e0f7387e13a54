"""A result that is thrown away, or the `None` of an in-place method that is kept."""

import ast
import re
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import called_name, reads, receiver
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene

_COPYING = {"sort": "sorted({0}{1})", "reverse": "{0}[::-1]", "append": "{0} + [{2}]", "extend": "{0} + {2}"}


def propose(scene: Scene) -> Iterator[Edit]:
    for finding in scene.findings:
        if finding.pattern == "discarded_result" and isinstance(finding.node, ast.expr):
            yield from _kept(scene, finding.node, finding.variable)
    for call in scene.flagged("in_place_result", ast.Call):
        if not any(f"no attribute '{called_name(call)}'" in error.message for error in scene.errors):
            yield from _in_place(scene, call)


def _kept(scene: Scene, value: ast.expr, subject: str | None) -> Iterator[Edit]:
    statement = scene.listing.statement(value)
    undefined = [m[1] for e in scene.errors if (m := re.match(r"name '(\w+)'", e.message))]
    likely = [name for name in [subject, *undefined] if name]
    holder = receiver(value) or getattr(value, "left", None) or next(iter(getattr(value, "args", [])), None)
    if isinstance(holder, ast.Attribute | ast.Subscript):
        likely.insert(0, scene.text(holder))
    for name in dict.fromkeys([*likely, *reads(value), *scene.variables(value)]):
        if name in likely or name in scene.variables(value):
            cost = EVIDENT if name in likely else 2.6
            yield scene.edit(
                "discarded_result", cost, value, scene.patch.keyword(statement, "", f"{name} = ")
            )
            yield scene.edit(
                "discarded_result", 3.2, value, scene.patch.keyword(statement, "", f"{name} += ")
            )
    if called_name(value) == "reversed" and subject:
        yield scene.replace("discarded_result", EVIDENT, value, f"{subject}.reverse()")


def _in_place(scene: Scene, call: ast.Call) -> Iterator[Edit]:
    statement, target = scene.listing.statement(call), scene.text(receiver(call) or call)
    arguments = ", ".join([*map(scene.text, call.args), *(ast.unparse(keyword) for keyword in call.keywords)])
    if (
        isinstance(statement, ast.Assign)
        and statement.value is call
        and scene.text(statement.targets[0]) == target
    ):
        yield scene.edit("in_place_result", 0.9, call, scene.patch.replace(statement, scene.text(call)))
    if (shape := _COPYING.get(called_name(call) or "")) is not None:
        copying = shape.format(target, arguments and f", {arguments}", arguments)
        yield scene.replace("in_place_result", EVIDENT, call, copying)
    first = scene.patch.before(statement, scene.text(call))
    yield scene.edit("in_place_result", EVIDENT + 0.2, call, first, scene.patch.replace(call, target))
    yield scene.replace("in_place_result", 3, call, target)
