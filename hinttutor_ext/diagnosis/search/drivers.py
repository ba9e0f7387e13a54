"""Finds top-level lines that only set a check up, as in `result = double(3)` above `assert result == 6`.

Changing such a line would make the check ask another question, which is no fix.
"""

import ast

from hinttutor_ext.diagnosis.code.listing import Listing, within
from hinttutor_ext.diagnosis.code.names import assigns, called_name, defined_functions, reads
from hinttutor_ext.exercises.checks import is_inline_check
from hinttutor_ext.exercises.claims import is_literal


def driver_statements(listing: Listing) -> set[ast.stmt]:
    functions = defined_functions(listing)
    own_code = {*functions, *(owner.name for owner in listing.find(ast.ClassDef))}
    read_by_functions = {name for function in functions.values() for name in reads(function)}
    read_by_checks = {name for s in listing.tree.body if is_inline_check(s) for name in reads(s)}
    in_a_loop = {name for s in listing.tree.body if isinstance(s, ast.For | ast.While) for name in assigns(s)}

    def is_driver(statement: ast.Assign | ast.Expr) -> bool:
        value, names = statement.value, set(assigns(statement))
        if called_name(value) in own_code:
            return True
        if not is_literal(value) or within(value, ast.BinOp) or names & in_a_loop:
            return False
        is_data = isinstance(value, ast.List | ast.Tuple | ast.Set | ast.Dict) and bool(
            within(value, ast.Constant)
        )
        return bool(names & read_by_checks) or ((is_data or bool(own_code)) and not names & read_by_functions)

    return {s for s in listing.tree.body if isinstance(s, ast.Assign | ast.Expr) and is_driver(s)}
