"""The things in a program that a sentence can be about."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hinttutor_ext.diagnosis.code.listing import FUNCTIONS, LOOPS, Listing, Located, last_line
from hinttutor_ext.notebook.names import bound_by

Kind = Literal[
    "variable", "label", "call", "option", "function", "module", "number", "operator", "keyword", "loop"
]
"""A `label` is a short text, such as a column's name. A `function` is one that the student has defined."""

_MAX_LABEL_CHARACTERS = 40
_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.MatMult: "@", ast.And: "and", ast.Or: "or",
}  # fmt: skip
_KEYWORDS: dict[type, str] = {
    ast.Return: "return",
    ast.Break: "break",
    ast.Continue: "continue",
    ast.If: "if",
}


@dataclass(frozen=True)
class Term:
    kind: Kind
    text: str
    """As the code has it, without quotes. For a loop, `for` or `while`."""
    lines: frozenset[int]
    """Where it stands, counted in `Submission.code`. Each loop is a term of its own."""

    @property
    def is_code(self) -> bool:
        """Whether it is something that the program does, as against something that it works on."""
        return self.kind not in ("variable", "label", "function", "module")


def listing_of(code: str) -> Listing:
    """An empty one for code that does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return Listing(code)
    except (SyntaxError, ValueError, RecursionError):
        return Listing("")


def terms_of(listing: Listing) -> list[Term]:
    """Checks are left out: they are not the student's to blame."""
    lines: defaultdict[tuple[Kind, str], set[int]] = defaultdict(set)
    for kind, text, line in _occurrences(listing):
        lines[kind, text].add(line)
    loops: list[ast.stmt] = listing.find(*LOOPS)
    return [Term(kind, text, frozenset(where)) for (kind, text), where in lines.items()] + [
        Term("loop", "while" if isinstance(loop, ast.While) else "for", frozenset([loop.lineno]))
        for loop in loops
    ]


def _occurrences(listing: Listing) -> Iterator[tuple[Kind, str, int]]:
    imports: list[ast.Import] = listing.find(ast.Import)
    modules = {name for statement in imports for name in bound_by(statement)}
    definitions: list[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef] = listing.find(
        *FUNCTIONS, ast.ClassDef
    )
    defined = {definition.name for definition in definitions}
    yield from (("function", definition.name, definition.lineno) for definition in definitions)
    for name in listing.find(ast.Name):
        kind: Kind = "function" if name.id in defined else "call" if listing.is_callee(name) else "variable"
        yield "module" if name.id in modules else kind, name.id, name.lineno
    for alias in listing.find(ast.alias):
        yield from (("module", part, alias.lineno) for part in (*alias.name.split("."), alias.asname) if part)
    for origin in listing.find(ast.ImportFrom):
        yield from (("module", part, origin.lineno) for part in (origin.module or "").split(".") if part)
    yield from (("variable", argument.arg, argument.lineno) for argument in listing.find(ast.arg))
    for access in listing.find(ast.Attribute):
        is_own = getattr(access.value, "id", None) == "self" and not listing.is_callee(access)
        yield "variable" if is_own else "call", access.attr, last_line(access)
    yield from (("option", word.arg, word.lineno) for word in listing.find(ast.keyword) if word.arg)
    for constant in listing.find(ast.Constant):
        if isinstance(constant.value, str) and 0 < len(constant.value) <= _MAX_LABEL_CHARACTERS:
            yield "label", constant.value, constant.lineno
        elif type(constant.value) in (int, float):
            yield "number", listing.of(constant), constant.lineno
    yield from _operators(listing)
    statements: list[ast.stmt] = listing.find(*_KEYWORDS)
    for statement in statements:
        yield "keyword", _KEYWORDS[type(statement)], statement.lineno
        if isinstance(statement, ast.If) and statement.orelse:
            first = statement.orelse[0]
            yield "keyword", "elif" if listing.is_elif(first) else "else", first.lineno


def _operators(listing: Listing) -> Iterator[tuple[Kind, str, int]]:
    operations: list[Located] = listing.find(ast.BinOp, ast.BoolOp, ast.Compare, ast.AugAssign)
    for node in operations:
        for operator in getattr(node, "ops", None) or [getattr(node, "op", None)]:
            if sign := _OPERATORS.get(type(operator)):
                yield "operator", sign + "=" * isinstance(node, ast.AugAssign), node.lineno
