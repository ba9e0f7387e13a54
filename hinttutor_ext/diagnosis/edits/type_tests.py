"""A test for one kind of number or sequence that forgets its sibling."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit

_SIBLINGS = {"int": "float", "float": "int", "list": "tuple", "tuple": "list"}


def propose(context: EditContext) -> Iterator[Edit]:
    for kind in context.find(ast.Name):
        if kind.id not in _SIBLINGS:
            continue
        both = f"({kind.id}, {_SIBLINGS[kind.id]})"
        match test := context.listing.parent[kind]:
            case ast.Call(func=ast.Name(id="isinstance"), args=[_, last]) if last is kind:
                yield context.replace("missing_case", 2.8, kind, both)
            case ast.Compare(left=ast.Call(func=ast.Name(id="type")), ops=[operator]):
                word = "not in" if isinstance(operator, ast.NotEq | ast.IsNot) else "in"
                yield context.replace("missing_case", 2.8, test, f"{context.text(test.left)} {word} {both}")
