"""A default list, dictionary or set that one call changes for the next."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, own
from hinttutor_ext.diagnosis.code.names import called_name, changed_names, defined_functions
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for function in defined_functions(listing).values():
        positional = [*function.args.posonlyargs, *function.args.args]
        for argument, default in zip(positional[::-1], function.args.defaults[::-1], strict=False):
            if not isinstance(default, ast.List | ast.Dict | ast.Set) and called_name(default) != "set":
                continue
            is_kept = any(
                getattr(node.value, "id", None) == argument.arg for node in own(function, ast.Assign)
            )
            if is_kept or argument.arg in changed_names(function):
                yield Finding("mutable_default", default, 0.7, argument.arg)
