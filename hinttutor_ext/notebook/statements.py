"""A cell's top-level statements: the names that each reads and changes, and what kind of statement it is."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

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
    nodes: tuple[ast.stmt, ...] = ()
    """More than one where they share a line. None for code that does not parse."""

    @cached_property
    def code(self) -> str:
        """The same for statements that differ only in comments, spacing and quotes."""
        return "\n".join(map(ast.unparse, self.nodes)) or self.text

    @cached_property
    def is_check(self) -> bool:
        return any(map(is_inline_check, self.nodes))

    @cached_property
    def is_definition(self) -> bool:
        return any(isinstance(node, DefinitionNode) for node in self.nodes)

    @cached_property
    def is_import(self) -> bool:
        return any(isinstance(node, ast.Import | ast.ImportFrom) for node in self.nodes)

    @property
    def is_display(self) -> bool:
        """Whether it is a docstring, a `print`, a plot, or a value that is only there to be seen."""
        match self.nodes:
            case [ast.Expr(value=ast.Call(func=function))]:
                return bool(re.search(r"\b(print|display|show|head|plt|plot)\b", ast.unparse(function)))
            case [ast.Expr(value=ast.Constant() | ast.Name()) | ast.Pass()]:
                return True
        return False

    @cached_property
    def results(self) -> frozenset[str]:
        """The names that it is there to make or change: not a loop's own variable, nor one for each pass."""
        loops = [node for node in self.nodes if isinstance(node, ast.For | ast.While)]
        return (self.changes or self.binds & self.needs) if loops else (self.binds or self.changes)

    @cached_property
    def needs_at_once(self) -> frozenset[str]:
        """Its needs, without those that a function looks up only when it is called."""
        if not self.is_definition:
            return self.needs
        nodes = [node for top in self.nodes for node in ast.walk(top)]
        bodies = (s for n in nodes if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef) for s in n.body)
        later = {node for statement in bodies for node in ast.walk(statement)}
        return self.needs & {node.id for node in nodes if isinstance(node, ast.Name) and node not in later}

    def walk(self) -> Iterator[ast.AST]:
        """The nodes that run with the statement, and so none inside a definition."""
        pending: list[ast.AST] = list(reversed(self.nodes))
        while pending:
            if not isinstance(node := pending.pop(), DefinitionNode):
                yield node
                pending += reversed(list(ast.iter_child_nodes(node)))


def statements_of(source: str) -> list[Statement]:
    """Split plain Python into statements. Code that does not parse is one, which binds what it seems to."""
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


def is_inline_check(statement: ast.stmt) -> bool:
    """Whether a top-level statement is an assert, or a loop, `try` or `with` that holds one."""
    if isinstance(statement, DefinitionNode):
        return False
    if isinstance(statement, ast.Assert):
        return True
    children = [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.stmt)]
    children += [inner for handler in getattr(statement, "handlers", ()) for inner in handler.body]
    return any(is_inline_check(child) for child in children)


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


def text_of(statements: Iterable[Statement]) -> str:
    return "".join(statement.text for statement in statements)


def _statement(group: list[ast.stmt], lines: list[str]) -> Statement:
    first = min(node.lineno for node in (group[0], *getattr(group[0], "decorator_list", ())))
    span = range(first - 1, group[-1].end_lineno or first)
    text = "\n".join(lines[span.start : span.stop]) + "\n"
    names = names_in(text)
    running = (node for node in group if not isinstance(node, DefinitionNode))
    changes = frozenset[str]().union(*map(changed_in_place, running))
    return Statement(text, span, frozenset(names.needed), frozenset(names.bound), changes, tuple(group))
