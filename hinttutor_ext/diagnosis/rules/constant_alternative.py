"""`x == 1 or 2`, where the second value is never compared with anything."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for chain in listing.find(ast.BoolOp):
        has_comparison = any(isinstance(value, ast.Compare) for value in chain.values)
        has_literal = any(isinstance(value, ast.Constant | ast.List | ast.Tuple) for value in chain.values)
        if (
            has_comparison
            and has_literal
            and isinstance(listing.statement(chain), ast.If | ast.While | ast.Return)
        ):
            yield Finding("boolean_logic", chain, 0.85)
