"""Further calls like those of the checks, on which two programs that both pass may part ways.

Each keeps to what the given arguments have in common, such as being sorted, since the task may count on that.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

MAX_CALLS = 40
_MAX_CALL_LENGTH = 400
_UNREADABLE = (SyntaxError, ValueError, TypeError)


def vary(calls: list[str]) -> list[str]:
    """New calls: some from each of the given ones, small and large alike."""
    by_function: dict[tuple[str, int], list[list[str]]] = defaultdict(list)
    for call in calls:
        with suppress(*_UNREADABLE):
            node = ast.parse(call, mode="eval").body
            if isinstance(node, ast.Call) and not node.keywords and len(call) <= _MAX_CALL_LENGTH:
                by_function[ast.unparse(node.func), len(node.args)].append(list(map(ast.unparse, node.args)))
    groups = [
        sorted({f"{name}({', '.join(new)})" for new in _changed(given, every)} - set(calls), key=_shortest)
        for (name, _), every in by_function.items()
        for given in every
    ]
    spread = [group[:: max(len(group) * len(groups) // MAX_CALLS, 1)] for group in groups]
    return list(dict.fromkeys(call for turn in zip_longest(*spread) for call in turn if call))[:MAX_CALLS]


def _shortest(text: str) -> tuple[int, str]:
    return len(text), text


def _changed(arguments: list[str], every: list[list[str]]) -> Iterator[list[str]]:
    for position, argument in enumerate(arguments):
        with suppress(*_UNREADABLE):
            value, given = ast.literal_eval(argument), [ast.literal_eval(one[position]) for one in every]
            for other in _like(value, [one for one in given if type(one) is type(value)]):
                yield [*arguments[:position], repr(other), *arguments[position + 1 :]]


def _like(value: object, given: list[Any]) -> Iterator[object]:
    if type(value) is int:
        near = (1, 2, 3, value // 2, value - 1, value + 1, value + 2)
        yield from (number for number in near if min(*given, 1) <= number <= max(given))
    elif isinstance(value, list | tuple | str) and len(value) > 1:
        yield from (value[:size] for size in {1, 2, 3, len(value) - 1})
        yield from (value[-size:] for size in {1, 2, 3, len(value) - 1})
        yield value[::2]
        if not isinstance(value, str):
            yield from _rearranged(list(value), type(value), given)


def _rearranged(items: list[Any], kind: type, given: list[Sequence[Any]]) -> Iterator[object]:
    if any(list(one) != sorted(one) for one in given):
        yield from map(kind, (items[::-1], items[1:] + items[:1], items[1::2] + items[::2]))
    if any(one.count(item) > 1 for one in given for item in one):
        yield from map(kind, (items[:1] * 2 + items, items + items[-1:] * 2))
