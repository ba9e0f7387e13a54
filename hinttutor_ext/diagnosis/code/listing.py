"""A parsed program that knows where each node stands, in the tree and in the text."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any, TypeVar, cast

from hinttutor_ext.notebook.statements import is_inline_check

Function = ast.FunctionDef | ast.AsyncFunctionDef
Loop = ast.For | ast.AsyncFor | ast.While
Located = ast.expr | ast.stmt
Node = TypeVar("Node", bound=ast.AST)

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
_DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_SIGNS = (ast.expr_context, ast.operator, ast.cmpop)


class Listing:
    """A parsed program. `find` leaves out checks, docstrings and annotations, so that nothing edits them."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = ast.parse(text)
        self.lines = text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.parent: dict[ast.AST, ast.AST] = {}
        self._by_type: dict[type, list[ast.AST]] = defaultdict(list)
        self._functions: dict[ast.AST, Function | None] = {}
        self._spans: dict[ast.AST, tuple[int, int]] = {}
        self._loops: dict[ast.AST, list[Loop]] = {}
        self._index()

    def _index(self) -> None:
        pending: list[ast.AST] = [self.tree]
        while pending:
            node = pending.pop()
            self._by_type[type(node)].append(node)
            children = _children(node)
            self.parent.update(dict.fromkeys(children, node))
            for child in reversed(children):
                if _is_editable(child, node):
                    pending.append(child)
                else:
                    for outer in ast.walk(child):
                        self.parent.update(dict.fromkeys(ast.iter_child_nodes(outer), outer))

    def find(self, *kinds: type[Node]) -> list[Node]:
        found = [node for kind in kinds for node in self._by_type.get(kind, ())]
        return cast("list[Node]", found)

    def uses(self, name: str) -> list[ast.Name]:
        return [use for use in self.find(ast.Name) if use.id == name]

    def is_editable(self, statement: ast.stmt) -> bool:
        return _is_editable(statement, self.parent[statement])

    def editable(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return list(filter(self.is_editable, block))

    def is_callee(self, node: ast.expr) -> bool:
        return getattr(self.parent[node], "func", None) is node

    def line_start(self, line: int) -> int:
        return min(self._line_starts[line - 1], len(self.text))

    def span(self, node: Located | ast.arg) -> tuple[int, int]:
        if node not in self._spans:
            end = self._offset(last_line(node), node.end_col_offset or 0)
            self._spans[node] = self._offset(node.lineno, node.col_offset), end
        return self._spans[node]

    def _offset(self, line: int, byte_column: int) -> int:
        text = self.lines[line - 1]
        column = byte_column if text.isascii() else len(text.encode()[:byte_column].decode(errors="ignore"))
        return self._line_starts[line - 1] + column

    def of(self, node: Located) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def indent(self, node: Located) -> str:
        line = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parent[node]
        return node

    def function(self, node: ast.AST) -> Function | None:
        if node not in self._functions:
            around = (outer for outer in self.ancestors(node) if isinstance(outer, Function))
            self._functions[node] = next(around, None)
        return self._functions[node]

    def scope(self, node: ast.AST) -> Function | ast.Module:
        return self.function(node) or self.tree

    def outermost(self, node: ast.AST) -> ast.stmt:
        """The statement of its scope's own block that holds the node."""
        block = self.scope(node).body
        return next(s for s in [node, *self.ancestors(node)] if isinstance(s, ast.stmt) and s in block)

    def loops(self, node: ast.AST) -> list[Loop]:
        """The loops of the same function whose body holds the node, innermost first."""
        if node not in self._loops:
            outer = self.parent.get(node)
            around = [] if outer is None or isinstance(outer, Function) else self.loops(outer)
            self._loops[node] = [outer, *around] if isinstance(outer, Loop) and node in outer.body else around
        return list(self._loops[node])

    def siblings(self, statement: ast.stmt) -> list[ast.stmt]:
        """The block that the statement is part of."""
        return next(block for block in blocks_of(self.parent[statement]) if statement in block)

    def is_elif(self, node: ast.stmt) -> bool:
        return isinstance(node, ast.If) and self.text.startswith("elif", self.span(node)[0])

    def statement_at(self, line: int) -> ast.stmt | None:
        """The innermost statement that covers the line."""
        covering = [s for s in within(self.tree, ast.stmt) if s.lineno <= line <= last_line(s)]
        return max(covering, key=lambda statement: statement.lineno, default=None)


def last_line(node: Located | ast.arg) -> int:
    return node.end_lineno or node.lineno


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    blocks = (getattr(node, field, None) for field in ("body", "orelse", "finalbody"))
    return [block for block in blocks if isinstance(block, list) and block]


def within(root: ast.AST, *kinds: type[Node]) -> list[Node]:
    """The root and all below it that are of these kinds, in source order."""
    return cast("list[Node]", [root] * isinstance(root, kinds) + _of_kinds(root, True, cast(Any, kinds)))


def own(scope: ast.AST, *kinds: type[Node]) -> list[Node]:
    """Like `within`, without the root and without entering nested functions or classes."""
    return cast("list[Node]", _of_kinds(scope, False, cast(Any, kinds)).copy())


@lru_cache(maxsize=2048)
def _of_kinds(root: ast.AST, enter_definitions: bool, kinds: tuple[type, ...]) -> list[ast.AST]:
    return [node for node in _descendants(root, enter_definitions) if isinstance(node, kinds)]


@lru_cache(maxsize=2048)  # Walking trees is most of what rules and edit families do.
def _descendants(root: ast.AST, enter_definitions: bool) -> list[ast.AST]:
    found: list[ast.AST] = []
    for child in _children(root):
        if not isinstance(child, _SIGNS):
            found.append(child)
            if enter_definitions or not isinstance(child, _DEFINITIONS):
                found += _descendants(child, enter_definitions)
    return found


def _children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, at a third of the cost."""
    children: list[ast.AST] = []
    for value in map(vars(node).get, node._fields):
        if type(value) is list:
            children += [item for item in value if isinstance(item, ast.AST)]
        elif isinstance(value, ast.AST):
            children.append(value)
    return children


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and type(getattr(node.value, "value", None)) is str


def _is_editable(node: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Module) and isinstance(node, ast.stmt) and is_inline_check(node):
        return False
    if node is getattr(parent, "annotation", None) or node is getattr(parent, "returns", None):
        return False
    if isinstance(parent, ast.JoinedStr):
        return not isinstance(node, ast.Constant)
    return not isinstance(node, ast.Assert) and not is_docstring(node)
