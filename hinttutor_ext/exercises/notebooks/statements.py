"""Top-level statements with the names that they read and change, to take only what is needed."""

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hinttutor_ext.exercises.checks import is_inline_check
from hinttutor_ext.exercises.source.header import read_tutor_cell, split_lines
from hinttutor_ext.exercises.source.names import DefinitionNode, names_in
from hinttutor_ext.exercises.source.plain import parse, plain_python
from hinttutor_ext.exercises.starter import is_placeholder

ANY_NAME = "*"
"""What `from helpers import *` binds."""

_BINDING = re.compile(r"^(?:(?:async\s+)?(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))", re.MULTILINE)
_CHANGES_IN_PLACE = re.compile(
    r"append|extend|insert|update|add|sort|remove|discard|pop\w*|reverse|clear|setdefault|shuffle|seed|fit"
)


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


def as_python(text: str) -> str:
    """A cell without its magics, line for line."""
    tutor_cell = read_tutor_cell(text)
    lines = list(tutor_cell.lines if tutor_cell else split_lines(text))
    if lines and re.match(r"%%(time|capture|prun)\b", lines[0]):
        lines[0] = f"# {lines[0]}"
    return plain_python(lines)


def is_blank(source: str) -> bool:
    module = parse(source)
    return module is not None and is_placeholder(module)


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
    changes = frozenset(name for node in group for name in _changed(node))
    is_check = any(map(is_inline_check, group))
    return Statement(text, span, frozenset(names.needed), frozenset(names.bound), changes, is_check)


def _changed(statement: ast.stmt) -> set[str]:
    targets: list[ast.expr] = []
    for node in () if isinstance(statement, DefinitionNode) else ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                targets.append(node.value)
            case ast.Call(func=ast.Attribute(value=receiver, attr=method), keywords=keywords) if (
                _CHANGES_IN_PLACE.fullmatch(method) or any(word.arg == "inplace" for word in keywords)
            ):
                targets.append(receiver)
    return {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
