"""A loop over positions that runs past the end of the sequence that it indexes."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, Loop, within
from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for loop in listing.find(ast.For):
        match loop:
            case ast.For(
                target=ast.Name(id=index), iter=ast.Call(func=ast.Name(id="range"), args=[*args])
            ) if 0 < len(args) < 3:
                yield from _overrun(listing, loop, index, args[-1], 0)
    for while_loop in listing.find(ast.While):
        match while_loop.test:
            case ast.Compare(left=ast.Name(id=index), ops=[ast.LtE()], comparators=[stop]):
                yield from _overrun(listing, while_loop, index, stop, 1)


def _overrun(listing: Listing, loop: Loop, index: str, stop: ast.expr, inclusive: int) -> Iterator[Finding]:
    length, beyond = _split_offset(stop)
    if not (isinstance(length, ast.Call) and called_name(length) == "len" and length.args):
        return
    for access in within(loop, ast.Subscript):
        position, ahead = _split_offset(access.slice)
        is_same = listing.of(access.value) == listing.of(length.args[0]) and listing.of(position) == index
        if is_same and beyond + inclusive + ahead > 0:
            yield Finding("off_by_one", stop, 0.85 if ahead == 0 else 0.55, index)
            return


def _split_offset(node: ast.expr) -> tuple[ast.expr, int]:
    match node:
        case ast.BinOp(left=base, op=ast.Add() | ast.Sub() as sign, right=ast.Constant(value=int(offset))):
            return base, offset if isinstance(sign, ast.Add) else -offset
    return node, 0
