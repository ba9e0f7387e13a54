"""A function or method in place of a related one, or one that should not be there."""

import ast
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.names import defined_functions, receiver
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit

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

Reference = ast.Name | ast.Attribute


def propose(context: EditContext) -> Iterator[Edit]:
    groups = [*map(str.split, _RELATIVES), list(defined_functions(context.listing))[:_MAX_OWN_FUNCTIONS]]
    named = [(name, name.id) for name in context.find(ast.Name) if name.id not in context.variables(name)]
    methods = [(access, access.attr) for access in context.find(ast.Attribute)]
    references: list[tuple[Reference, str]] = [*named, *methods]
    for (reference, name), group in product(references, groups):
        if name in group:
            namesakes = [other for other, other_name in references if other_name == name]
            yield from _renamed(context, reference, namesakes, group)
    for call in context.find(ast.Call):
        yield from _other_end(context, call)
        if not isinstance(context.listing.parent[call], ast.Expr):
            for inner in [*call.args[:1], *filter(None, [receiver(call)])]:
                yield context.replace("extra_step", 3.5, call, context.text(inner))


def _renamed(
    context: EditContext, reference: Reference, namesakes: list[Reference], group: list[str]
) -> Iterator[Edit]:
    """Whoever mistakes one function for another does so throughout a line, or a whole function."""
    cost, scope = 2.6 + 0.15 * len(group), context.listing.scope(reference)
    on_the_line = tuple(twin for twin in namesakes if twin.lineno == reference.lineno)
    in_scope = tuple(twin for twin in namesakes if context.listing.scope(twin) is scope)
    crowds = [
        twins for twins in dict.fromkeys([on_the_line, in_scope]) if twins[1:] and twins[0] is reference
    ]
    for other in group:
        yield context.edit("wrong_function", cost, reference, context.patch.rename(reference, other))
        for twins in crowds:
            patches = [context.patch.rename(twin, other) for twin in twins]
            yield context.edit("wrong_function", cost + 0.2, reference, *patches)


def _other_end(context: EditContext, call: ast.Call) -> Iterator[Edit]:
    """A list that is built from the wrong end."""
    match call:
        case ast.Call(func=ast.Attribute(value=items, attr="insert"), args=[ast.Constant(value=0), item]):
            yield context.replace(
                "wrong_function", 3, call, f"{context.text(items)}.append({context.text(item)})"
            )
