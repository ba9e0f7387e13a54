"""Top-level statements with the names that they read and change, to take only what is needed."""

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hinttutor_ext.notebook.names import DefinitionNode, changed_in_place, names_in
from hinttutor_ext.notebook.text import parse

ANY_NAME = "*"
"""What `from helpers import *` binds."""

_BINDING = re.compile(r"^(?:(?:async\s+)?(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Statement:
    text: str
    lines: range
    """Counted from 0 in its cell."""
    needs: frozenset[str]
    binds: frozenset[str]
    changes: frozenset[str] = frozenset()
    """Names whose value it alters without binding them."""
    is_check: bool = False


def statements_of(source: str) -> list[Statement]:
    """Code that does not parse is one statement, which binds what it seems to."""
    lines, module = source.split("\n"), parse(source)
    if module is None:
        binds = frozenset(defined or assigned for defined, assigned in _BINDING.findall(source))
        return [Statement(source, range(len(lines)), frozenset(re.findall(r"\w+", source)) - binds, binds)]
    groups: list[list[ast.stmt]] = []
    for node in module.body:
        if groups and node.lineno == groups[-1][-1].end_lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    return [_statement(group, lines) for group in groups]


def needs_of(statements: Iterable[Statement]) -> set[str]:
    """The names that the statements read before they bind them."""
    needed: set[str] = set()
    bound: set[str] = set()
    for statement in statements:
        needed |= statement.needs - bound
        bound |= statement.binds
    return needed


def binds_of(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds}


def supplying(needed: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """Those of the statements that the names depend on, however indirectly, in their order."""
    by_name: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in statement.binds | statement.changes:
            by_name.setdefault(name, []).append(statement)
    pending, chosen = [*needed, ANY_NAME], set[Statement]()
    while pending:
        for statement in by_name.pop(pending.pop(), ()):
            chosen.add(statement)
            pending += statement.needs
    return [statement for statement in statements if statement in chosen]


def text_of(statements: Iterable[Statement]) -> str:
    return "".join(statement.text for statement in statements)


def _statement(group: list[ast.stmt], lines: list[str]) -> Statement:
    first = min(node.lineno for node in (group[0], *getattr(group[0], "decorator_list", ())))
    span = range(first - 1, group[-1].end_lineno or first)
    text = "\n".join(lines[span.start : span.stop]) + "\n"
    names = names_in(text)
    changes = frozenset(
        name for node in group if not isinstance(node, DefinitionNode) for name in changed_in_place(node)
    )
    is_check = any(map(is_inline_check, group))
    return Statement(text, span, frozenset(names.needed), frozenset(names.bound), changes, is_check)


def is_inline_check(statement: ast.stmt) -> bool:
    """Whether a top-level statement is an assert, or a loop, `try` or `with` that holds one."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return False
    if isinstance(statement, ast.Assert):
        return True
    children = [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.stmt)]
    children += [inner for handler in getattr(statement, "handlers", ()) for inner in handler.body]
    return any(is_inline_check(child) for child in children)
