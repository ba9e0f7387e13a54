"""The `None` that an in-place method gives, used as though it were the changed object."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.code.names import called_name, defined_functions, receiver
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.notebook.names import RETURNS_NONE, root_name


def find(listing: Listing) -> Iterator[Finding]:
    own_functions = defined_functions(listing)
    for call in listing.find(ast.Call):
        name, target = called_name(call), receiver(call)
        if target is None or name not in RETURNS_NONE or name in own_functions:
            continue
        is_library = root_name(target) in ("np", "numpy", "pd", "operator")
        is_used = not isinstance(
            listing.parent[call], ast.Expr | ast.Lambda | ast.ListComp | ast.IfExp | ast.BoolOp
        )
        if is_used and not is_library:
            yield Finding("in_place_result", call, 0.9, root_name(target))
