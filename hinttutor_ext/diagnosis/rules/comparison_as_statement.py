"""`x == 1` on a line of its own, where an assignment was meant."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.notebook.names import root_name


def find(listing: Listing) -> Iterator[Finding]:
    for statement in listing.find(ast.Expr):
        match statement.value:
            case ast.Compare(left=left, ops=[ast.Eq()]) if (
                root_name(left) and statement is not listing.tree.body[-1]
            ):
                yield Finding("assignment_vs_comparison", statement.value, 0.9, root_name(left))
