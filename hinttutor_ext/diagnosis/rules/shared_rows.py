"""`[[0] * n] * m` or `dict.fromkeys(keys, [])`, which repeat one list where separate ones were meant."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, within
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for product in listing.find(ast.BinOp):
        match product:
            case ast.BinOp(left=ast.List(elts=[row]), op=ast.Mult()) if within(
                row, ast.List, ast.Dict, ast.ListComp
            ):
                yield Finding("aliasing", product, 0.75)
    for call in listing.find(ast.Call):
        match call:
            case ast.Call(func=ast.Attribute(attr="fromkeys"), args=[_, ast.List() | ast.Dict()]):
                yield Finding("aliasing", call, 0.75)
