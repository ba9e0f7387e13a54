"""Text changes that leave the rest of the student's code, comments included, as it is."""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from hinttutor_ext.diagnosis.code.listing import Function, Listing, Located, Loop, last_line

_BRACKETED = re.compile(r"""\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|"[^"]*"|'[^']*'""")
_OPERATIONS, _ACCESSES = (ast.BinOp, ast.UnaryOp), (ast.Attribute, ast.Subscript)
_ATOM = re.compile(r"[\w.]+")
_LOOSER_THAN_ARITHMETIC = re.compile(r"\b(and|or|not|if|in|is)\b|[<>=]")


class Patch(NamedTuple):
    start: int
    end: int
    text: str


_PLACE = attrgetter("start", "end")


def apply_patches(text: str, patches: Iterable[Patch], offset: int = 0) -> str:
    """The patched text. `offset` is where it starts in the program that the patches were made for."""
    for start, end, new in sorted(patches, key=_PLACE)[::-1]:
        text = text[: start - offset] + new + text[end - offset :]
    return text


@lru_cache(maxsize=4096)
def operand(expression: str) -> str:
    """The expression, in parentheses unless it binds tighter than any operator."""
    return expression if _ATOM.fullmatch(_outermost(expression)) else f"({expression})"


@lru_cache(maxsize=4096)
def _outermost(expression: str) -> str:
    found = 1
    while found:
        expression, found = _BRACKETED.subn("_", expression)
    return expression


class Patcher:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        indented = re.search(r":\n([ \t]+)\S", listing.text)
        self.step = indented[1] if indented else "    "
        """One level of the student's own indentation."""

    def replace(self, node: Located, text: str) -> Patch:
        """Puts `text` in place of the node, in parentheses if the expression around would pull it apart."""
        parent = self._listing.parent[node]
        is_tight = isinstance(parent, _OPERATIONS) or (isinstance(parent, _ACCESSES) and parent.value is node)
        if is_tight or (isinstance(parent, ast.Compare) and _LOOSER_THAN_ARITHMETIC.search(_outermost(text))):
            text = operand(text)
        start, end = self._listing.span(node)
        return Patch(start, end, text)

    def rename(self, node: ast.Name | ast.Attribute | Function, name: str) -> Patch:
        start, end = self._listing.span(node)
        if isinstance(node, Function):
            start = self._listing.text.index(node.name, self._listing.text.index("def", start) + len("def"))
            return Patch(start, start + len(node.name), name)
        return Patch(end - len(node.id if isinstance(node, ast.Name) else node.attr), end, name)

    def operator(self, left: ast.expr, right: ast.expr, symbol: str) -> Patch:
        start, end = self._listing.span(left)[1], self._listing.span(right)[0]
        gap = self._listing.text[start:end]
        closing, opening = ")" * gap.count(")"), "(" * gap.count("(")
        return Patch(start, end, f"{closing} {symbol} {opening}")

    def keyword(self, statement: ast.stmt, old: str, new: str) -> Patch:
        start = self._listing.span(statement)[0]
        return Patch(start, start + len(old), new)

    def before(self, statement: ast.stmt, code: str) -> Patch:
        start = self._listing.line_start(_first_line(statement))
        return Patch(start, start, self._indented(code, statement))

    def after(self, statement: ast.stmt, code: str) -> Patch:
        end = self._listing.line_start(last_line(statement) + 1)
        return Patch(end, end, self._indented(code, statement))

    def remove(self, first: ast.stmt, last: ast.stmt | None = None) -> Patch:
        """Takes out whole lines, from one statement to another of the same block."""
        last, listing = last or first, self._listing
        if listing.lines[first.lineno - 1][: first.col_offset].strip():
            return Patch(listing.span(first)[0], listing.span(last)[1], "pass")
        block = listing.siblings(first)
        filler = self._indented("pass", first) if (block[0], block[-1]) == (first, last) else ""
        return Patch(listing.line_start(_first_line(first)), listing.line_start(last_line(last) + 1), filler)

    def remove_else(self, owner: ast.If | Loop) -> Patch:
        start = self._listing.line_start(last_line(owner.body[-1]) + 1)
        return Patch(start, self._listing.line_start(last_line(owner) + 1), "")

    def lifted(self, first: ast.stmt, last: ast.stmt | None = None) -> str:
        """The statements' text without their indentation, ready for `before` or `after`."""
        listing = self._listing
        if listing.lines[first.lineno - 1][: first.col_offset].strip():
            return listing.of(first)
        lines = listing.lines[_first_line(first) - 1 : last_line(last or first)]
        return "\n".join(line.removeprefix(listing.indent(first)) for line in lines)

    def _indented(self, code: str, like: ast.stmt) -> str:
        indent = self._listing.indent(like)
        return "".join(f"{indent}{line}\n" for line in code.split("\n"))


def _first_line(statement: ast.stmt) -> int:
    return min([statement.lineno, *(node.lineno for node in getattr(statement, "decorator_list", ()))])
