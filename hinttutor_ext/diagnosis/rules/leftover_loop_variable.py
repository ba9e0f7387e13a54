"""A loop's variable, read after the loop as though it held the item that the loop picked out."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, own
from hinttutor_ext.diagnosis.code.names import assigns, reads_after
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for loop in listing.find(ast.For):
        picks = any(isinstance(statement, ast.If) and assigns(statement) for statement in loop.body)
        if picks and isinstance(loop.target, ast.Name) and not own(loop, ast.Break):
            for use in reads_after(listing, loop, loop.target.id)[:1]:
                yield Finding("wrong_name", use, 0.6, use.id)
