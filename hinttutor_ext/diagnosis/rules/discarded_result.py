"""A value that is computed on a line of its own and then thrown away."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.code.names import called_name, defined_functions, reads, receiver, value_returns
from hinttutor_ext.diagnosis.findings import Finding

_PURE_FUNCTIONS = {"sorted", "reversed", "abs", "round", "len", "max", "min", "sum"}
_PURE_FUNCTIONS |= {"int", "float", "str", "list", "tuple", "set"}
_PURE_METHODS = {name for name in dir(str) if not name.startswith("_")} | {"copy", "union", "intersection"}
_PURE_METHODS |= {"dropna", "fillna", "sort_values", "drop", "rename", "astype", "reset_index"}
_PURE_METHODS |= {"drop_duplicates", "reshape"}


def find(listing: Listing) -> Iterator[Finding]:
    functions = defined_functions(listing)
    for statement in listing.find(ast.Expr):
        value = statement.value
        if listing.parent[statement] is listing.tree and _is_shown(listing, statement):
            continue
        name = called_name(value)
        if isinstance(value, ast.BinOp) or (_is_pure_call(value) and name not in functions):
            yield Finding("discarded_result", value, 0.85, next(iter(_subjects(value)), None))
        elif name in functions and value_returns(functions[name]) and listing.function(statement):
            yield Finding("discarded_result", value, 0.55)


def _is_shown(listing: Listing, statement: ast.Expr) -> bool:
    """A notebook displays the value of a cell's last line."""
    return statement is listing.tree.body[-1]


def _is_pure_call(node: ast.expr) -> bool:
    if not isinstance(node, ast.Call) or any(keyword.arg == "inplace" for keyword in node.keywords):
        return False
    if called_name(node) == "join" and not node.args:  # It is not text's, which needs the pieces.
        return False
    return called_name(node) in (_PURE_METHODS if receiver(node) else _PURE_FUNCTIONS)


def _subjects(node: ast.expr) -> list[str]:
    return [name for name in reads(receiver(node) or node) if name not in _PURE_FUNCTIONS]
