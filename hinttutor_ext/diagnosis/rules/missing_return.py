"""A function that can reach its end without giving a value."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.flow import always_leaves, final_statements
from hinttutor_ext.diagnosis.code.listing import Listing, own
from hinttutor_ext.diagnosis.code.names import (
    called_name,
    defined_functions,
    is_a_step,
    parameters,
    value_returns,
)
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for function in defined_functions(listing).values():
        endings = final_statements(function.body)
        is_procedure = (
            function.name.startswith("__") or "self" in parameters(function) or is_a_step(listing, function)
        )
        if always_leaves(function.body) or own(function, ast.Yield, ast.YieldFrom) or not endings:
            continue
        if value_returns(function):
            yield Finding("missing_return", function.body[-1], 0.3)
        elif not is_procedure and not any(called_name(call) == "print" for call in own(function, ast.Call)):
            yield Finding("missing_return", endings[-1], 0.45)
