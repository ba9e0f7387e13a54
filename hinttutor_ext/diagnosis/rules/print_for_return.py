"""A function that ends by printing its answer, and gives none back."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.flow import final_statements
from hinttutor_ext.diagnosis.code.listing import Listing, own
from hinttutor_ext.diagnosis.code.names import called_name, defined_functions, value_returns
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for function in defined_functions(listing).values():
        endings = final_statements(function.body)
        for call in own(function, ast.Call):
            if called_name(call) != "print" or not call.args:
                continue
            parent = listing.parent[call]
            if isinstance(parent, ast.Return):
                yield Finding("print_for_return", call, 0.9)
            elif parent in endings:
                yield Finding("print_for_return", call, 0.5 if value_returns(function) else 0.6)
