"""A collection that grows or shrinks while a loop walks over it."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.flow import EXITS, always_leaves
from hinttutor_ext.diagnosis.code.listing import Listing, within
from hinttutor_ext.diagnosis.code.names import called_name, resizings
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.notebook.names import root_name


def find(listing: Listing) -> Iterator[Finding]:
    for loop in listing.find(ast.For):
        walked = _walked_collection(loop.iter)
        for change in resizings(loop, walked) if walked else ():
            statement = listing.statement(change)
            block = listing.siblings(statement)
            if listing.loops(change)[:1] and not always_leaves(block[block.index(statement) :], EXITS):
                yield Finding("mutation_while_looping", change, 0.7, walked)


def _walked_collection(iterable: ast.expr) -> str | None:
    match iterable:
        case ast.Name(id=name) | ast.Call(func=ast.Name(id="enumerate"), args=[ast.Name(id=name), *_]):
            return name
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="keys" | "items" | "values")):
            return name
        case ast.Call(func=ast.Name(id="range"), args=[*_, stop]):
            lengths = [call for call in within(stop, ast.Call) if called_name(call) == "len" and call.args]
            return root_name(lengths[0].args[0]) if lengths else None
    return None
