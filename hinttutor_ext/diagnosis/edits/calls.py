"""Another function or method, or a call that lacks its parentheses or an argument."""

import ast
from collections.abc import Iterator
from itertools import permutations, product

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import (
    BUILTINS,
    bindings,
    called_name,
    defined_functions,
    receiver,
    root_name,
    variables,
)
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene

_RELATIVES = (
    "min max",
    "any all",
    "sum len max",
    "int float round",
    "floor ceil",
    "sorted reversed",
    "list tuple set sorted",
    "append extend add",
    "lower upper swapcase title capitalize",
    "islower isupper isalpha isdigit isalnum",
    "startswith endswith",
    "strip lstrip rstrip",
    "find rfind index count",
    "keys values items",
    "sort reverse",
    "ord chr",
    "mean median sum count",
    "argmin argmax",
    "idxmin idxmax",
    "head tail",
    "loc iloc",
    "union intersection",
)
_ORDERING = ("sorted", "sort", "min", "max")
_NUMBERED_AXES = ("sum", "mean", "min", "max", "std", "median", "any", "all")


def propose(scene: Scene) -> Iterator[Edit]:
    references: list[ast.Name | ast.Attribute] = scene.find(ast.Name, ast.Attribute)
    for reference in references:
        yield from _relatives(scene, reference)
        yield from _called(scene, reference)
    for call in scene.find(ast.Call):
        yield from _arguments(scene, call)
        for inner in [*call.args[:1], *filter(None, [receiver(call)])]:
            if not isinstance(scene.listing.parent[call], ast.Expr):
                yield scene.edit("extra_step", 3.5, call, scene.patch.replace(call, scene.text(inner)))
    yield from _brackets(scene)


def _relatives(scene: Scene, reference: ast.Name | ast.Attribute) -> Iterator[Edit]:
    name = reference.id if isinstance(reference, ast.Name) else reference.attr
    if name in scene.variables(reference) and isinstance(reference, ast.Name):
        return
    groups = [group.split() for group in _RELATIVES] + [list(defined_functions(scene.listing))[:8]]
    for group in filter(lambda group: name in group, groups):
        twins = [
            n
            for n in within(scene.listing.statement(reference), ast.Name)
            if n.id == name and n.lineno == reference.lineno
        ]
        ends = list(dict.fromkeys(scene.listing.span(node)[1] for node in [reference, *twins]))
        for other in group:
            cost = 2.6 + 0.15 * len(group)
            patches = [Patch(end - len(name), end, other) for end in ends]
            yield scene.edit("wrong_function", cost, reference, patches[0])
            if len(patches) > 1:
                yield scene.edit("wrong_function", cost + 0.3, reference, *patches)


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


def _arguments(scene: Scene, call: ast.Call) -> Iterator[Edit]:
    given = [*map(scene.text, call.args), *map(ast.unparse, call.keywords)]
    options: list[tuple[list[str], float]] = [(given[:i] + given[i + 1 :], 4) for i in range(len(given))]
    name = called_name(call)
    if name in _ORDERING:
        keys = ["key=lambda item: item[1]", "key=lambda item: item[0]", "key=len", "reverse=True"]
        options += [([*given, key], 3.1) for key in keys] + [([*given, keys[0], keys[-1]], 4)]
    if name in _ORDERING and call.args and dict in scene.types_of(call.args[0]):
        options += [([*given, f"key={given[0]}.get"], 2.6), ([f"{given[0]}.values()", *given[1:]], 2.6)]
    if name in _NUMBERED_AXES and receiver(call):
        options += [([*given, f"axis={axis}"], 3.2) for axis in (0, 1)]
    if name == "sort_values":
        options.append(([*given, "ascending=False"], 2.8))
    if name in ("pop", "get", "round"):
        options += [([*given, extra], 3.2) for extra in ("0", "2")]
    if scene.raised("TypeError", at=call):
        for extra, position in product([*scene.variables(call)[:8], "0"], range(len(call.args) + 1)):
            options.append(([*given[:position], extra, *given[position:]], 3))
    for arguments, cost in options:
        yield scene.replace("wrong_arguments", cost, call, f"{scene.text(call.func)}({', '.join(arguments)})")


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
