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
from hinttutor_ext.notebook.names import root_name

COST = Rows("classes")

_MISSING = re.compile(r"attribute '(\w+)'")
_MAX_MEMBERS = 12

_SPECIAL_METHODS = ("__init__", "__str__", "__repr__", "__len__", "__eq__", "__lt__", "__add__", "__iter__")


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
    for error in context.errors:
        if error.kind == "AttributeError" and (found := _MISSING.search(error.message)):
            yield from _respelt(context, found[1], error.message)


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
    accesses = context.listing.find(ast.Attribute)
    uses = [access for access in accesses if access.attr == missing]
    if not uses:
        return
    known = {access.attr for access in accesses} | set(defined_functions(context.listing))
    known.update(*(dir(kind) for kind in (str, list, dict, set) if f"'{kind.__name__}'" in message))
    for other in get_close_matches(missing, sorted(known - {missing}), 3):
        yield context.edit(
            "wrong_name", COST.attribute_respelt, uses[0], *(context.patch.rename(use, other) for use in uses)
        )


def _constructor(context: EditContext, owner: ast.ClassDef) -> Iterator[Edit]:
    """A constructor that is misspelt, skips its parent, or leaves a list to be shared by all instances."""
    methods = {method.name: method for method in owner.body if isinstance(method, Function)}
    constructor = methods.get("__init__")
    for name, method in methods.items():
        for meant in get_close_matches(f"__{name.strip('_')}__", _SPECIAL_METHODS, 1, 0.85):
            if meant != name:
                yield context.edit(
                    "wrong_name", COST.special_method_respelt, method, context.patch.rename(method, meant)
                )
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
