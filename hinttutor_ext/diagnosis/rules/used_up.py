"""A file, or another thing that can be gone through only once, that is gone through twice."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, own
from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.notebook.intentions import is_gone_through_once

_DRAINING = ("list", "tuple", "set", "dict", "sorted", "sum", "max", "min", "join", "Counter")
_READING_ALL = ("read", "readlines")


def find(listing: Listing) -> Iterator[Finding]:
    for name, source in one_pass_values(listing):
        uses = [use for use in own(listing.scope(name), ast.Name) if use.id == name.id]
        drained: ast.Name | None = None
        for use in sorted((use for use in uses if use.lineno > source.lineno), key=listing.span):
            if isinstance(use.ctx, ast.Store) or getattr(listing.parent[use], "attr", "") == "seek":
                break
            if not _goes_through(listing, use):
                continue
            if _follows(listing, use, drained) or len(listing.loops(use)) > len(listing.loops(name)):
                yield Finding("used_up", use, 0.9, use.id)
                break
            drained = use


def one_pass_values(listing: Listing) -> Iterator[tuple[ast.Name, ast.expr]]:
    """Each name that is given a file or an iterator, with the expression that makes that."""
    given = [(one.targets[0], one.value) for one in listing.find(ast.Assign)]
    opened = [(item.optional_vars, item.context_expr) for item in listing.find(ast.withitem)]
    for name, source in (*given, *opened):
        if isinstance(name, ast.Name) and is_gone_through_once(source):
            yield name, source


def _goes_through(listing: Listing, use: ast.Name) -> bool:
    match parent := listing.parent[use]:
        case ast.Attribute(attr=method):
            return method in _READING_ALL and not getattr(listing.parent[parent], "args", True)
        case ast.For() | ast.comprehension():
            return parent.iter is use and not own(parent, ast.Break)
    return called_name(parent) in _DRAINING


def _follows(listing: Listing, use: ast.Name, earlier: ast.Name | None) -> bool:
    """Whether both can run, and are not in different branches."""
    if earlier is None:
        return False
    return any(outer in listing.siblings(listing.statement(earlier)) for outer in listing.ancestors(use))
