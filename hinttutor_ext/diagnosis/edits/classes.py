"""A missing `self`, the wrong attribute or a misspelt one, and slips in a constructor."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from hinttutor_ext.diagnosis.code.listing import Function, own, within
from hinttutor_ext.diagnosis.code.names import bindings, defined_functions, parameters, reads
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.diagnosis.inspection import findings_in
from hinttutor_ext.diagnosis.rules.method_name import special_name_for
from hinttutor_ext.notebook.names import root_name

COST = Rows("classes")

_MISSING = re.compile(r"attribute '(\w+)'")
_MAX_MEMBERS = 12


def propose(context: EditContext) -> Iterator[Edit]:
    for owner in context.listing.find(ast.ClassDef):
        members = _members(owner)
        for method in owner.body:
            if isinstance(method, Function):
                yield from _with_self(context, method, members)
        yield from _constructor(context, owner)
        for access in within(owner, ast.Attribute):
            if context.text(access.value) == "self":
                others = sorted(members - {access.attr})[:_MAX_MEMBERS]
                yield from (
                    context.replace("wrong_name", COST.other_member, access, f"self.{other}")
                    for other in others
                )
        yield from _on_the_class(context, owner)
    for found in findings_in(context.listing):  # Such a method has not run, so `context` leaves it out.
        if found.pattern == "method_name" and isinstance(found.node, Function):
            patch = context.patch.rename(found.node, special_name_for(found.node) or "")
            yield context.edit("method_name", COST.special_method_respelt, found.node, patch)
    for error in context.errors:
        if error.kind == "AttributeError" and (missing := _MISSING.search(error.message)):
            yield from _respelt(context, missing[1], error.message)


def _members(owner: ast.ClassDef) -> set[str]:
    attributes = {node.attr for node in within(owner, ast.Attribute) if root_name(node) == "self"}
    return attributes | set(bindings(ast.Module(owner.body, [])))


def _with_self(context: EditContext, method: Function, members: set[str]) -> Iterator[Edit]:
    if "self" not in parameters(method) and not method.decorator_list:
        start = context.listing.text.index("(", context.listing.span(method)[0]) + 1
        first = Patch(start, start, "self, " if parameters(method) else "self")
        yield context.edit("missing_self", COST.self_parameter, method, first)
    flagged = set(context.flagged("missing_self", ast.Name))
    for name in own(method, ast.Name):
        if name.id in members or (method.name == "__init__" and isinstance(name.ctx, ast.Store)):
            cost = (
                COST.flagged_self
                if name in flagged or context.raised("NameError", at=name)
                else COST.self_before_name
            )
            yield context.replace("missing_self", cost, name, f"self.{name.id}")


def _respelt(context: EditContext, missing: str, message: str) -> Iterator[Edit]:
    accesses, functions = context.listing.find(ast.Attribute), defined_functions(context.listing)
    uses = [access for access in accesses if access.attr == missing]
    known = {access.attr for access in accesses} | set(functions)
    known.update(*(dir(kind) for kind in (str, list, dict, set) if f"'{kind.__name__}'" in message))
    is_asked = any(re.search(rf"\.{missing}\b", check) for check in context.profile.failing_checks)
    for other in get_close_matches(missing, sorted(known - {missing}), 3):
        wrong, right = (other, missing) if is_asked else (missing, other)  # A check's spelling is right.
        places: list[ast.Attribute | Function] = [functions[wrong]] if wrong in functions else []
        places += sorted((one for one in accesses if one.attr == wrong), key=context.listing.span)
        is_a_method = other in functions or any(map(context.listing.is_callee, uses))
        patches = [context.patch.rename(place, right) for place in places]
        for place in places[:1]:
            pattern = "method_name" if is_a_method else "wrong_name"
            yield context.edit(pattern, COST.attribute_respelt, place, *patches)


def _on_the_class(context: EditContext, owner: ast.ClassDef) -> Iterator[Edit]:
    for found in context.findings:
        if found.pattern == "class_attribute" and owner in context.listing.ancestors(found.node):
            uses = within(context.listing.statement(found.node), ast.Attribute)
            patches = (
                context.patch.replace(use.value, owner.name) for use in uses if use.attr == found.variable
            )
            yield context.edit("class_attribute", COST.on_the_class, found.node, *patches)


def _constructor(context: EditContext, owner: ast.ClassDef) -> Iterator[Edit]:
    """A constructor that skips its parent, or leaves a list to be shared by all instances."""
    methods = (method for method in owner.body if isinstance(method, Function))
    constructor = next((method for method in methods if method.name == "__init__"), None)
    for member in owner.body:
        if isinstance(member, ast.Assign) and isinstance(member.value, ast.List | ast.Dict):
            yield _one_each(context, member, constructor)
    if constructor and owner.bases and "super" not in reads(constructor):
        names = parameters(constructor)[1:]
        for count in range(len(names) + 1):
            call = context.patch.before(constructor.body[0], f"super().__init__({', '.join(names[:count])})")
            yield context.edit("missing_step", COST.parent_constructor, constructor, call)


def _one_each(context: EditContext, shared: ast.Assign, constructor: Function | None) -> Edit:
    line = f"self.{context.text(shared)}"
    if constructor is None:
        indent = context.listing.indent(shared) + context.patch.step
        return context.replace(
            "aliasing", COST.one_for_each_instance, shared, f"def __init__(self):\n{indent}{line}"
        )
    moved = context.patch.remove(shared), context.patch.before(constructor.body[0], line)
    return context.edit("aliasing", COST.one_for_each_instance, shared, *moved)
