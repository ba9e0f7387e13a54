"""`is` with a number, text or container, where equal values need not be one object."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for comparison in listing.find(ast.Compare):
        if not isinstance(comparison.ops[0], ast.Is | ast.IsNot):
            continue
        match comparison.comparators[0]:
            case ast.List() | ast.Dict() | ast.Set():
                yield Finding("identity_vs_equality", comparison, 0.9)
            case ast.Constant(value=value) if not isinstance(value, bool | None):
                yield Finding("identity_vs_equality", comparison, 0.55)
