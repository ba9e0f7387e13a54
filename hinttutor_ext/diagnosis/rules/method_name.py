"""A method whose name is nearly one of those that Python calls by itself, such as `_init_`."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches

from hinttutor_ext.diagnosis.code.listing import Function, Listing, within
from hinttutor_ext.diagnosis.findings import Finding

_SPECIAL = ("init", "str", "repr", "len", "eq", "lt", "add", "iter", "next", "getitem", "contains")


def find(listing: Listing) -> Iterator[Finding]:
    used = {access.attr for access in within(listing.tree, ast.Attribute)}
    for owner in listing.find(ast.ClassDef):
        methods = {method.name: method for method in owner.body if isinstance(method, Function)}
        for name, method in methods.items():
            meant = special_name_for(method)
            if meant and meant not in methods and name not in used:
                yield Finding("method_name", method, 0.9 if name.startswith("_") or "init" in name else 0.3)


def special_name_for(method: Function) -> str | None:
    """The special name that the method's own is nearest to."""
    core = method.name.strip("_").lower()
    if core == "int" and len(method.args.args) == 1:  # `__int__` is a real one.
        return None
    return next((f"__{name}__" for name in get_close_matches(core, _SPECIAL, 1, 0.74)), None)
