"""A test for one kind of number or sequence that forgets its sibling."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import Scene

_SIBLINGS = {"int": "float", "float": "int", "list": "tuple", "tuple": "list"}


def propose(scene: Scene) -> Iterator[Edit]:
    for kind in scene.find(ast.Name):
        if kind.id not in _SIBLINGS:
            continue
        both = f"({kind.id}, {_SIBLINGS[kind.id]})"
        match test := scene.listing.parent[kind]:
            case ast.Call(func=ast.Name(id="isinstance"), args=[_, last]) if last is kind:
                yield scene.replace("missing_case", 2.8, kind, both)
            case ast.Compare(left=ast.Call(func=ast.Name(id="type")), ops=[operator]):
                word = "not in" if isinstance(operator, ast.NotEq | ast.IsNot) else "in"
                yield scene.replace("missing_case", 2.8, test, f"{scene.text(test.left)} {word} {both}")
