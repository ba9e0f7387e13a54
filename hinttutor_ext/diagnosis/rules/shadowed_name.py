"""A variable that takes the name of a function which the code then calls."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.code.names import BUILTINS, defined_functions
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    callable_names = BUILTINS | set(defined_functions(listing))
    called = [call.func for call in listing.find(ast.Call) if isinstance(call.func, ast.Name)]
    for name in listing.find(ast.Name):
        if not isinstance(name.ctx, ast.Store) or name.id not in callable_names:
            continue
        scope = listing.scope(name)
        if any(function.id == name.id and scope in listing.ancestors(function) for function in called):
            yield Finding("shadowed_name", name, 0.85, name.id)
