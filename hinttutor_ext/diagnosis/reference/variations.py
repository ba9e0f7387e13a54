"""More calls, made from the calls in the checks.

Only parts are left out and numbers moved a little, so that what a task takes for granted about its
inputs, such as that they are sorted or distinct, mostly still holds.
"""

import ast
from collections.abc import Iterator

MAX_CALLS = 40
_MAX_CALL_LENGTH = 400


def vary(calls: list[str]) -> list[str]:
    """New calls: some from each of the given ones, small and large alike."""
    groups = [
        sorted(set(_variations(call)) - set(calls), key=lambda text: (len(text), text)) for call in calls
    ]
    spread = [group[:: max(len(group) * len(groups) // MAX_CALLS, 1)] for group in groups]
    return list(dict.fromkeys(call for group in spread for call in group))[:MAX_CALLS]


def _variations(call: str) -> Iterator[str]:
    try:
        node = ast.parse(call, mode="eval").body
        if not isinstance(node, ast.Call) or node.keywords or len(call) > _MAX_CALL_LENGTH:
            return
        arguments = [ast.literal_eval(argument) for argument in node.args]
    except (SyntaxError, ValueError, TypeError):
        return
    for position, argument in enumerate(arguments):
        for smaller in _smaller(argument):
            changed = [*arguments[:position], smaller, *arguments[position + 1 :]]
            yield f"{ast.unparse(node.func)}({', '.join(map(repr, changed))})"


def _smaller(value: object) -> Iterator[object]:
    if isinstance(value, list | tuple | str) and len(value) > 1:
        yield from (value[:size] for size in {1, 2, 3, len(value) - 1})
        yield from (value[-size:] for size in {1, 2, 3, len(value) - 1})
        yield value[::2]
    elif type(value) is int and value > 1:
        yield from (number for number in (1, 2, 3, value // 2, value - 1) if number < value)
