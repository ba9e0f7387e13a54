"""An argument too many or too few."""

import ast
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.names import called_name, receiver
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit

_ORDERING = ("sorted", "sort", "min", "max")
_NUMBERED_AXES = ("sum", "mean", "min", "max", "std", "median", "any", "all")


def propose(context: EditContext) -> Iterator[Edit]:
    for call in context.find(ast.Call):
        yield from _arguments(context, call)


def _arguments(context: EditContext, call: ast.Call) -> Iterator[Edit]:
    given = [*map(context.text, call.args), *map(ast.unparse, call.keywords)]
    options: list[tuple[list[str], float]] = [(given[:i] + given[i + 1 :], 4) for i in range(len(given))]
    name = called_name(call)
    if name in _ORDERING:
        keys = ["key=lambda item: item[1]", "key=lambda item: item[0]", "key=len", "reverse=True"]
        options += [([*given, key], 3.1) for key in keys] + [([*given, keys[0], keys[-1]], 4)]
    if name in _ORDERING and call.args and dict in context.types_of(call.args[0]):
        options += [([*given, f"key={given[0]}.get"], 2.6), ([f"{given[0]}.values()", *given[1:]], 2.6)]
    if name in _NUMBERED_AXES and receiver(call):
        options += [([*given, f"axis={axis}"], 3.2) for axis in (0, 1)]
    if name == "sort_values":
        options.append(([*given, "ascending=False"], 2.8))
    if name in ("pop", "get", "round"):
        options += [([*given, extra], 3.2) for extra in ("0", "2")]
    if context.raised("TypeError", at=call):
        for extra, position in product([*context.variables(call)[:8], "0"], range(len(call.args) + 1)):
            options.append(([*given[:position], extra, *given[position:]], 3))
    for arguments, cost in options:
        yield context.replace(
            "wrong_arguments", cost, call, f"{context.text(call.func)}({', '.join(arguments)})"
        )
