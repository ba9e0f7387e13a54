"""A count that belongs to the class, and is raised through `self`, so that each object gets its own."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Function, Listing, own, within
from hinttutor_ext.diagnosis.code.names import assigns
from hinttutor_ext.diagnosis.findings import Finding


def find(listing: Listing) -> Iterator[Finding]:
    for owner in listing.find(ast.ClassDef):
        shared = {name for one in owner.body if isinstance(one, ast.Assign) for name in assigns(one)}
        on_the_class = {one.attr for one in within(listing.tree, ast.Attribute) if _is_on(one, owner.name)}
        for method in (one for one in owner.body if isinstance(one, Function)):
            for target in own(method, ast.Attribute):
                if _is_on(target, "self") and target.attr in shared and _is_raised(listing, target):
                    is_a_tally = method.name == "__init__" or target.attr in on_the_class
                    yield Finding("class_attribute", target, 0.8 if is_a_tally else 0.3, target.attr)


def _is_on(access: ast.Attribute, owner: str) -> bool:
    return getattr(access.value, "id", None) == owner


def _is_raised(listing: Listing, target: ast.Attribute) -> bool:
    """Whether it is set from its own old value."""
    statement = listing.statement(target)
    same = [one for one in within(statement, ast.Attribute) if one.attr == target.attr]
    return isinstance(target.ctx, ast.Store) and (isinstance(statement, ast.AugAssign) or len(same) > 1)
