"""And, or, not, and truth values."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.patches import operand
from hinttutor_ext.diagnosis.code.phrases import SYMBOLS, conditions, is_starting_value
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene


def propose(scene: Scene) -> Iterator[Edit]:
    for chain in scene.find(ast.BoolOp):
        yield from _rejoined(scene, chain)
    for chain in scene.flagged("boolean_logic", ast.BoolOp):
        yield from _distributed(scene, chain)
    for test in filter(scene.is_involved, conditions(scene.listing)):
        if not isinstance(test, ast.Compare | ast.UnaryOp):
            yield scene.replace("wrong_condition", 3.2, test, f"not {operand(scene.text(test))}")
    for node in scene.find(ast.UnaryOp):
        pattern = "wrong_condition" if isinstance(node.op, ast.Not) else "wrong_operator"
        yield scene.replace(pattern, 3, node, scene.text(node.operand))
    yield from _truth_values(scene)


def _rejoined(scene: Scene, chain: ast.BoolOp) -> Iterator[Edit]:
    word = SYMBOLS[type(chain.op)]
    other = "or" if word == "and" else "and"
    swaps = [scene.patch.operator(left, right, other) for left, right in pairwise(chain.values)]
    yield scene.edit(
        "boolean_logic", 1.6 if chain in scene.flagged("boolean_logic", ast.BoolOp) else 2.4, chain, *swaps
    )
    if len(swaps) > 1:
        yield from (scene.edit("boolean_logic", 3.5, chain, swap) for swap in swaps)
    parts = [
        f"({scene.text(v)})" if isinstance(v, ast.BoolOp | ast.IfExp) else scene.text(v) for v in chain.values
    ]
    yield scene.replace("boolean_logic", 3.2, chain, f" {word} ".join(reversed(parts)))
    for dropped in range(len(parts)):
        yield scene.replace(
            "wrong_condition", 3.6, chain, f" {word} ".join(parts[:dropped] + parts[dropped + 1 :])
        )
    if isinstance(chain.op, ast.Or) and len(parts) == 2:
        yield from _regrouped(scene, chain)
    if any(within(value, ast.Compare) for value in chain.values):
        yield scene.replace(
            "boolean_logic", 3.5, chain, (" & " if word == "and" else " | ").join(map(operand, parts))
        )


def _regrouped(scene: Scene, chain: ast.BoolOp) -> Iterator[Edit]:
    text = scene.text
    match chain.values:
        case [a, ast.BoolOp(values=[b, c])]:
            yield scene.replace("precedence", 2.6, chain, f"({text(a)} or {text(b)}) and {text(c)}")
        case [ast.BoolOp(values=[a, b]), c]:
            yield scene.replace("precedence", 2.6, chain, f"{text(a)} and ({text(b)} or {text(c)})")


def _distributed(scene: Scene, chain: ast.BoolOp) -> Iterator[Edit]:
    """`x == 1 or 2` becomes `x == 1 or x == 2`, and `1 or 2 == x` likewise."""
    model = next(value for value in chain.values if isinstance(value, ast.Compare))
    bare = [value for value in chain.values if not isinstance(value, ast.Compare)]
    symbol = SYMBOLS[type(model.ops[0])]
    shape = f"{scene.text(model.left)} {symbol} {{}}" if model is chain.values[0] else None
    patches = [
        scene.patch.replace(
            value,
            shape.removesuffix("{}") + scene.text(value)
            if shape
            else f"{scene.text(value)} {symbol} {scene.text(model.comparators[0])}",
        )
        for value in bare
    ]
    yield scene.edit("boolean_logic", EVIDENT, chain, *patches)


def _truth_values(scene: Scene) -> Iterator[Edit]:
    returned: dict[ast.AST, list[ast.Constant]] = defaultdict(list)
    for node in scene.find(ast.Constant):
        if isinstance(node.value, bool):
            pattern = "initial_value" if is_starting_value(scene.listing, node) else "wrong_value"
            yield scene.replace(pattern, 2.8, node, str(not node.value))
            returned[scene.listing.scope(node)].append(node)
    for nodes in returned.values():
        for group in [nodes, *combinations(nodes[:5], 2)] if len(nodes) > 1 else []:
            flips = [scene.patch.replace(node, str(not node.value)) for node in group]
            yield scene.edit("wrong_value", 3.4, group[0], *flips)
