"""A new value for a loop's variable, given in the belief that the list will change with it."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.flow import final_statements
from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.code.names import assigns
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for loop in listing.find(ast.For):
        if isinstance(loop.target, ast.Name) and isinstance(loop.iter, ast.Name):
            for last in final_statements(loop.body):
                if isinstance(last, ast.Assign | ast.AugAssign) and assigns(last) == [loop.target.id]:
                    yield Finding("index_vs_element", last, 0.7, loop.target.id)
