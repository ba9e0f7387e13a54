"""A function or method in place of a related one, or one that should not be there."""

import ast
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.names import defined_functions, receiver
from hinttutor_ext.diagnosis.edit import Edit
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
_MAX_OWN_FUNCTIONS = 8


def propose(scene: Scene) -> Iterator[Edit]:
    groups = [*map(str.split, _RELATIVES), list(defined_functions(scene.listing))[:_MAX_OWN_FUNCTIONS]]
    named = [(name, name.id) for name in scene.find(ast.Name) if name.id not in scene.variables(name)]
    methods = [(access, access.attr) for access in scene.find(ast.Attribute)]
    references: list[tuple[ast.Name | ast.Attribute, str]] = [*named, *methods]
    for (reference, name), group in product(references, groups):
        if name in group:
            twins = [
                other
                for other, other_name in named
                if other_name == name and other.lineno == reference.lineno
            ]
            yield from _renamed(scene, reference, twins, group)
    for call in scene.find(ast.Call):
        if not isinstance(scene.listing.parent[call], ast.Expr):
            for inner in [*call.args[:1], *filter(None, [receiver(call)])]:
                yield scene.replace("extra_step", 3.5, call, scene.text(inner))


def _renamed(
    scene: Scene, reference: ast.Name | ast.Attribute, twins: list[ast.Name], group: list[str]
) -> Iterator[Edit]:
    cost = 2.6 + 0.15 * len(group)
    for other in group:
        yield scene.edit("wrong_function", cost, reference, scene.patch.rename(reference, other))
        if len(twins) > 1:
            patches = [scene.patch.rename(twin, other) for twin in twins]
            yield scene.edit("wrong_function", cost + 0.3, reference, *patches)
