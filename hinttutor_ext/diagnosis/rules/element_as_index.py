"""A loop over elements whose variable is then used as a position in the same sequence."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, within
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for loop in listing.find(ast.For):
        if not (isinstance(loop.target, ast.Name) and isinstance(loop.iter, ast.Name)):
            continue
        for access in within(loop, ast.Subscript):
            if listing.of(access.value) == loop.iter.id and listing.of(access.slice) == loop.target.id:
                # Not certain: a dictionary is rightly used in this way.
                yield Finding("index_vs_element", access, 0.45, loop.target.id)
                break
