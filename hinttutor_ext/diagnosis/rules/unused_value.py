"""A function that works a value out, or writes one down, and then never uses it."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, own
from hinttutor_ext.diagnosis.code.names import defined_functions, unread_variables, value_returns
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for function in filter(value_returns, defined_functions(listing).values()):
        declared = {name for one in own(function, ast.Global, ast.Nonlocal) for name in vars(one)["names"]}
        unused = unread_variables(listing, function) - declared
        for assignment in own(function, ast.Assign):
            if (name := getattr(assignment.targets[0], "id", None)) in unused:
                yield Finding("missing_step", value_returns(function)[-1], 0.35, name)
