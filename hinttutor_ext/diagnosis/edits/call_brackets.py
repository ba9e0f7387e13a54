"""A call that lacks its parentheses, and round brackets for square ones or the reverse."""

import ast
from collections.abc import Iterator
from itertools import permutations

from hinttutor_ext.diagnosis.code.names import BUILTINS, bindings, defined_functions, root_name, variables
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene


def propose(scene: Scene) -> Iterator[Edit]:
    references: list[ast.Name | ast.Attribute] = scene.find(ast.Name, ast.Attribute)
    for reference in references:
        yield from _called(scene, reference)
    yield from _brackets(scene)


def _called(scene: Scene, reference: ast.Name | ast.Attribute) -> Iterator[Edit]:
    parent = scene.listing.parent[reference]
    if getattr(parent, "func", None) is reference or not isinstance(reference.ctx, ast.Load):
        return
    if isinstance(reference, ast.Attribute):
        is_method = any(hasattr(kind, reference.attr) for kind in (str, list, dict))
        is_method |= reference.attr in defined_functions(scene.listing)
        yield scene.replace(
            "missing_call", 1.4 if is_method else 3.2, reference, f"{scene.text(reference)}()"
        )
    elif reference.id in defined_functions(scene.listing) and not isinstance(parent, ast.keyword):
        names = scene.variables(reference)[:5]
        for arguments in ["", *names, *map(", ".join, permutations(names, 2))]:
            yield scene.replace("missing_call", 2.2, reference, f"{reference.id}({arguments})")


def _brackets(scene: Scene) -> Iterator[Edit]:
    """Round brackets for square ones, and the reverse."""
    callables = BUILTINS | set(bindings(scene.listing.tree)) - set(variables(scene.listing.tree))
    for access in scene.find(ast.Subscript):
        name = getattr(access.value, "id", None) or getattr(access.value, "attr", "")
        is_method = isinstance(access.value, ast.Attribute) and any(
            hasattr(kind, name) for kind in (str, list, dict)
        )
        if is_method or (name in callables and name not in scene.variables(access)):
            yield scene.edit(
                "missing_call", EVIDENT, access, *_rebracketed(scene, access, access.value, "()")
            )
    for call in scene.find(ast.Call):
        if (
            len(call.args) == 1
            and scene.raised("TypeError", at=call)
            and root_name(call.func) in scene.variables(call)
        ):
            yield scene.edit("type_mismatch", 1.8, call, *_rebracketed(scene, call, call.func, "[]"))


def _rebracketed(scene: Scene, node: ast.expr, head: ast.expr, pair: str) -> list[Patch]:
    start, end = scene.listing.span(head)[1], scene.listing.span(node)[1]
    opening = end - len(scene.listing.text[start:end].lstrip(" )"))
    return [Patch(opening, opening + 1, pair[0]), Patch(end - 1, end, pair[1])]
