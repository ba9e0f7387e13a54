"""A loop that always ends on its first pass."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.flow import EXITS, always_leaves
from hinttutor_ext.diagnosis.code.listing import LOOPS, Listing, Loop, own
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    loops: list[Loop] = listing.find(*LOOPS)
    for loop in loops:
        if always_leaves(loop.body, EXITS) and not own(loop, ast.Continue):
            exits: list[ast.stmt] = own(loop, *EXITS)
            plain = [statement for statement in loop.body if isinstance(statement, EXITS)]
            in_body = [statement for statement in exits if loop in listing.loops(statement)]
            yield Finding("early_return", plain[0] if plain else in_body[-1], 0.8)
