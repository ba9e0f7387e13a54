"""A method without `self`, or one that sets a local variable where an attribute was meant."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Function, Listing, own, within
from hinttutor_ext.diagnosis.code.names import parameters, reads
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.notebook.names import root_name


def find(listing: Listing) -> Iterator[Finding]:
    for owner in listing.find(ast.ClassDef):
        attributes = {node.attr for node in within(owner, ast.Attribute) if root_name(node) == "self"}
        for method in owner.body:
            if not isinstance(method, Function) or method.decorator_list:
                continue
            names, used = parameters(method), reads(method)
            if "self" not in names and (not names or "self" in used):
                yield Finding("missing_self", method, 0.9)
            for name in own(method, ast.Name):
                is_lost = name.id not in used or (name.id in names and _assigns_itself(listing, name))
                if isinstance(name.ctx, ast.Store) and name.id in attributes and is_lost:
                    yield Finding("missing_self", name, 0.8, name.id)


def _assigns_itself(listing: Listing, name: ast.Name) -> bool:
    return getattr(getattr(listing.parent[name], "value", None), "id", None) == name.id
