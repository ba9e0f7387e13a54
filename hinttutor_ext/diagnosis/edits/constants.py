"""Other numbers, texts and starting values."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise

from hinttutor_ext.diagnosis.code.names import reads
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.code.phrases import integer, is_position, is_starting_value
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import SEQUENCES, Scene

_STARTS = ("0", "1", "-1", "[]", "''", "None", "float('inf')", "float('-inf')", "{}", "()", "set()")
_MAX_TEXTS = 6


def propose(scene: Scene) -> Iterator[Edit]:
    literals: list[ast.expr] = [*scene.find(ast.Constant), *scene.find(ast.UnaryOp)]
    for node in literals:
        value = integer(node) if integer(node) is not None else getattr(node, "value", None)
        if integer(scene.listing.parent[node]) is not None or isinstance(value, bool | None):
            continue
        if isinstance(value, int | float):
            yield from _numbers(scene, node, value)
        elif isinstance(value, str):
            yield from _texts(scene, node, value)
    for assignment in scene.find(ast.Assign):
        if is_starting_value(scene.listing, assignment.value):
            yield from _starting_values(scene, assignment.value)
    collections: list[ast.List | ast.Tuple | ast.Set] = scene.find(ast.List, ast.Tuple, ast.Set)
    for collection in collections:
        if 1 < len(collection.elts) < 16 and isinstance(getattr(collection, "ctx", ast.Load()), ast.Load):
            yield from _without_one(scene, collection.elts, collection)


def _pattern(scene: Scene, node: ast.expr) -> str:
    if is_starting_value(scene.listing, node):
        return "initial_value"
    if isinstance(scene.listing.parent[node], ast.Subscript | ast.Slice):
        return "wrong_index"
    return "wrong_value"


def _numbers(scene: Scene, node: ast.expr, value: float) -> Iterator[Edit]:
    pattern = _pattern(scene, node)
    is_threshold = isinstance(scene.listing.parent[node], ast.Compare)
    if not is_position(scene.listing, node):
        for near in filter(lambda near: not _does_nothing(scene, node, near), (value + 1, value - 1)):
            yield scene.replace("boundary" if is_threshold and value else pattern, 2.9, node, repr(near))
    others = [
        0,
        1,
        -1,
        2,
        -value,
        value + 2,
        value - 2,
        10,
        value * 10,
        *([1 / value] if 0 < value < 1 else []),
    ]
    others += [value // 10] if value >= 10 else []
    for other in dict.fromkeys(others):
        if other != value and not _does_nothing(scene, node, other):
            yield scene.replace(pattern, 3.7 if other in (0, 1, -1, 2) else 4.6, node, repr(other))
    for name in scene.holding(node, int, float):
        yield scene.replace(
            pattern.replace("wrong_index", "wrong_value"), 3 if name in scene.unread(node) else 4, node, name
        )
    for name in scene.holding(node, *SEQUENCES):
        yield scene.replace(pattern, 4.6, node, f"len({name})")


def _does_nothing(scene: Scene, node: ast.expr, value: float) -> bool:
    """`x -= 0` is a roundabout way to delete a step, which another family does plainly."""
    operator = getattr(scene.listing.parent[node], "op", None)
    return (
        value == 0
        if isinstance(operator, ast.Add | ast.Sub)
        else value == 1 and isinstance(operator, ast.Mult)
    )


def _texts(scene: Scene, node: ast.expr, value: str) -> Iterator[Edit]:
    pattern = _pattern(scene, node)
    if value in scene.variables(node):
        yield scene.replace("wrong_name", 1.5, node, value)
    if "{" in value and scene.text(node)[0] in "'\"":
        yield scene.replace("wrong_value", 2, node, "f" + scene.text(node))
    if re.fullmatch(r"-?[1-9]\d*|0", value):
        yield scene.replace("type_mismatch", 2.6, node, value)
    near = [
        value.lower(),
        value.upper(),
        value.capitalize(),
        value.strip(),
        value + " ",
        " " + value,
        "",
        " ",
    ]
    near += [value + value.swapcase(), value[::-1], value[:-1], value[1:]]
    if len(value) < 16:
        near += [value[:cut] + value[cut + 1 :] for cut in range(len(value))]
        near += [value.replace(letter, "").replace(letter.swapcase(), "") for letter in value]
    options = dict.fromkeys(near, 4.0) | dict.fromkeys(_texts_from_checks(scene, value), 3.2)
    for text, cost in options.items():
        if text != value:
            yield scene.replace(pattern, cost, node, repr(text))


def _texts_from_checks(scene: Scene, value: str) -> list[str]:
    """The text with a slip mended in the way that an expected value spells it."""
    found: list[str] = []
    for reading in scene.wrong_answers[:_MAX_TEXTS]:
        words = re.findall(r"\w+", f"{reading.call[:200]} {str(reading.expected)[:200]}")
        found += get_close_matches(value, words, 1, 0.7)
        if isinstance(reading.expected, str) and isinstance(reading.got, str) and value in reading.got:
            got, expected = reading.got[:200], reading.expected[:200]
            for tag, i1, i2, j1, j2 in SequenceMatcher(None, got, expected).get_opcodes():
                start = got.rfind(value, max(i2 - len(value), 0), i1 + len(value))
                if tag != "equal" and start >= 0 and j2 - j1 <= 2:
                    found.append(value[: i1 - start] + expected[j1:j2] + value[i2 - start :])
    return found


def _starting_values(scene: Scene, value: ast.expr) -> Iterator[Edit]:
    is_literal = not reads(value)
    for start in _STARTS:
        is_retyping = isinstance(value, ast.Tuple | ast.List | ast.Dict) and start in (
            "[]",
            "()",
            "{}",
            "set()",
        )
        pattern = "type_mismatch" if is_retyping else "initial_value"
        yield scene.replace(pattern, (2.8 if start in ("0", "1") else 3.2) + (not is_literal), value, start)
    for name in scene.holding(value, *SEQUENCES):
        yield scene.replace("initial_value", 3 + (not is_literal), value, f"{name}[0]")
        yield scene.replace("initial_value", 4.4, value, f"len({name})")


def _without_one(scene: Scene, items: list[ast.expr], shown: ast.expr) -> Iterator[Edit]:
    spans = [scene.listing.span(item) for item in items]
    for (start, _), (next_start, _) in pairwise(spans):
        yield scene.edit("wrong_value", 4.2, shown, Patch(start, next_start, ""))
    yield scene.edit("wrong_value", 4.2, shown, Patch(spans[-2][1], spans[-1][1], ""))
