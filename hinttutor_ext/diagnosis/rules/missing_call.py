"""A method that is named on a line of its own and never called."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.notebook.names import RETURNS_NONE, root_name


def find(listing: Listing) -> Iterator[Finding]:
    for statement in listing.find(ast.Expr):
        if isinstance(value := statement.value, ast.Attribute) and value.attr in RETURNS_NONE:
            yield Finding("missing_call", value, 0.85, root_name(value))
