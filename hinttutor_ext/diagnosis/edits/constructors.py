"""A constructor that is misspelt, skips its parent, or leaves a list to be shared by all instances."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches

from hinttutor_ext.diagnosis.code.listing import Function
from hinttutor_ext.diagnosis.code.names import parameters, reads
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit

_SPECIAL_METHODS = ("__init__", "__str__", "__repr__", "__len__", "__eq__", "__lt__", "__add__", "__iter__")


def propose(context: EditContext) -> Iterator[Edit]:
    for owner in context.listing.find(ast.ClassDef):
        methods = {method.name: method for method in owner.body if isinstance(method, Function)}
        constructor = methods.get("__init__")
        for method in methods.values():
            yield from _respelt(context, method)
        for member in owner.body:
            if isinstance(member, ast.Assign) and isinstance(member.value, ast.List | ast.Dict):
                yield _one_each(context, member, constructor)
        if constructor and owner.bases and "super" not in reads(constructor):
            yield from _calling_the_parent(context, constructor)


def _respelt(context: EditContext, method: Function) -> Iterator[Edit]:
    for meant in get_close_matches(f"__{method.name.strip('_')}__", _SPECIAL_METHODS, 1, 0.85):
        if meant != method.name:
            yield context.edit("wrong_name", 1.6, method, context.patch.rename(method, meant))


def _one_each(context: EditContext, shared: ast.Assign, constructor: Function | None) -> Edit:
    line = f"self.{context.text(shared)}"
    if constructor is None:
        indent = context.listing.indent(shared) + context.patch.step
        return context.replace("aliasing", 1.8, shared, f"def __init__(self):\n{indent}{line}")
    moved = context.patch.remove(shared), context.patch.before(constructor.body[0], line)
    return context.edit("aliasing", 1.8, shared, *moved)


def _calling_the_parent(context: EditContext, constructor: Function) -> Iterator[Edit]:
    names = parameters(constructor)[1:]
    for count in range(len(names) + 1):
        call = context.patch.before(constructor.body[0], f"super().__init__({', '.join(names[:count])})")
        yield context.edit("missing_step", 2, constructor, call)
