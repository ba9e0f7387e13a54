"""Things that no teacher would write. A fix that brings one in has passed the checks by luck."""

import ast
from collections import Counter
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.flow import EXITS, always_leaves
from hinttutor_ext.diagnosis.code.listing import Listing, blocks_of, is_docstring, within
from hinttutor_ext.diagnosis.code.names import called_name, reads
from hinttutor_ext.diagnosis.code.phrases import integer
from hinttutor_ext.diagnosis.trials.profile import Profile

_WITH_NO_EFFECT: dict[type[ast.operator], tuple[int, ...]] = {
    ast.Add: (0,),
    ast.Sub: (0,),
    ast.Mult: (0, 1),
    ast.Mod: (1,),
    ast.Pow: (0, 1),
}
"""Right operands with which the operation does nothing, or always gives the same."""
_BLIND_TO_ORDER = ("sum", "min", "max", "len", "set", "any", "all")


def oddities(listing: Listing, profile: Profile) -> Counter[str]:
    """How often the code has each kind of oddity, in its text or in its run."""
    kinds = [*_idle(listing), *_strange_arithmetic(listing), *_pointless(listing), *_unreachable(listing)]
    return Counter([*kinds, *_flags_as_numbers(listing, profile), *_other_kind_of_answer(profile)])


def _idle(listing: Listing) -> Iterator[str]:
    def is_same(one: ast.expr, other: ast.expr) -> bool:
        return listing.of(one) == listing.of(other) and not within(one, ast.Call)

    steps: list[ast.expr | ast.stmt] = listing.find(ast.Assign, ast.AugAssign, ast.BinOp, ast.Compare)
    for node in [*steps, *listing.find(ast.BoolOp)]:
        match node:
            case (
                ast.Assign(targets=[one], value=other)
                | ast.Compare(left=one, comparators=[other])
                | ast.BoolOp(values=[one, other])
                | ast.BinOp(left=one, op=ast.Sub() | ast.Div() | ast.FloorDiv() | ast.Mod(), right=other)
                | ast.AugAssign(target=one, op=ast.Sub() | ast.Div() | ast.FloorDiv(), value=other)
            ) if is_same(one, other):
                yield "a value against itself"
            case ast.BinOp(op=operator, right=other) | ast.AugAssign(op=operator, value=other):
                if getattr(other, "value", None) in _WITH_NO_EFFECT.get(type(operator), ()):
                    yield "a step with no effect"
            case ast.Compare(
                left=ast.BinOp(op=ast.Add() | ast.Sub() as sign, right=term), comparators=[other]
            ) if (amount := integer(term)) and integer(other) == (
                amount if isinstance(sign, ast.Add) else -amount
            ):
                yield "the same number on both sides"
            case ast.Compare() if not reads(node):
                yield "a condition that never changes"


def _strange_arithmetic(listing: Listing) -> Iterator[str]:
    for node in listing.find(ast.BinOp):
        match node:
            case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=float(power))) if power > 1 and power % 1:
                yield "a power between whole numbers"
            case ast.BinOp(op=ast.Mod() | ast.FloorDiv(), right=ast.UnaryOp(op=ast.USub())):
                yield "a negated modulus"
            case ast.BinOp(op=ast.Mod(), left=ast.UnaryOp(op=ast.USub())):
                yield "a negated modulus"


def _pointless(listing: Listing) -> Iterator[str]:
    nodes: list[ast.expr | ast.stmt] = listing.find(ast.For, ast.Call, ast.Compare, ast.GeneratorExp)
    for node in nodes:
        match node:
            case ast.For(iter=ast.List(elts=[_]) | ast.Tuple(elts=[_])):
                yield "a loop over one item"
            case ast.Call(args=[ast.Call() as inner]) if called_name(inner) == "sorted":
                if called_name(node) in _BLIND_TO_ORDER:
                    yield "a sort with no effect"
            case ast.Call(args=[ast.GeneratorExp(elt=item, generators=[loop])]) if called_name(node) in (
                "min",
                "max",
            ):
                if {name.id for name in within(loop.target, ast.Name)}.isdisjoint(reads(item)):
                    yield "the extreme of one value"
            case ast.Compare(
                ops=[ast.In() | ast.NotIn()], comparators=[ast.List(elts=items) | ast.Tuple(elts=items)]
            ):
                texts = [
                    one.value for one in items if isinstance(one, ast.Constant) and isinstance(one.value, str)
                ]
                if sum(len(text) != 1 for text in texts) == 1 and len(texts) > 2:
                    yield "a word among letters"


def _unreachable(listing: Listing) -> Iterator[str]:
    holders: list[ast.stmt] = listing.find(ast.FunctionDef, ast.If, ast.For, ast.While)
    for block in (block for holder in holders for block in blocks_of(holder)):
        exits = (n for n in range(len(block)) if always_leaves(block[n : n + 1], (*EXITS, ast.Continue)))
        for statement in block[next(exits, len(block)) + 1 :]:
            if (reads(statement) or isinstance(statement, ast.Assign)) and not is_docstring(statement):
                yield "code that cannot be reached"


def _flags_as_numbers(listing: Listing, profile: Profile) -> Iterator[str]:
    for name in listing.find(ast.Name):
        parent, function = listing.parent[name], listing.function(name)
        is_a_number = isinstance(parent, ast.Slice | ast.BinOp) or getattr(parent, "slice", None) is name
        if is_a_number and profile.types.get((function.name if function else "<module>", name.id)) == {bool}:
            yield "a flag as a number"


def _other_kind_of_answer(profile: Profile) -> set[str]:
    """`1 == True` passes a check, and is not what was asked for."""
    pairs = ((one.got, one.expected) for verdict in profile.verdicts for one in verdict.readings)
    is_mixed = any({type(got), type(expected)} == {bool, int} for got, expected in pairs)
    return {"a number for a truth value"} if is_mixed else set()
