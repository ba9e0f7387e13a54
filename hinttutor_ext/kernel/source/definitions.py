"""Remembers which cell each function, class and import of the notebook came from."""

import ast
import inspect
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hinttutor_ext.notebook.names import DefinitionNode, bound_by
from hinttutor_ext.notebook.text import parse, plain_python, read_tutor_cell, split_lines

_MAY_DEFINE = re.compile(r"\b(?:def|class|import)\s")
_DEFINED_NAME = re.compile(r"^(?:async\s+)?(?:def|class)\s+(\w+)", re.MULTILINE)
MAX_CELL_LINES = 10_000
MAX_CELL_CHARACTERS = 500_000


def is_too_long(text: str) -> bool:
    return len(text) > MAX_CELL_CHARACTERS or text.rstrip().count("\n") >= MAX_CELL_LINES


class TypedCell:
    def __init__(self, text: str) -> None:
        tutor_cell = read_tutor_cell(text)
        self.lines = tutor_cell.lines if tutor_cell else tuple(split_lines(text))
        self.ran_at = time.time()

    @cached_property
    def source(self) -> str:
        return plain_python(self.lines)

    @cached_property
    def module(self) -> ast.Module | None:
        return parse(self.source)

    @property
    def lines_dropped(self) -> int:
        """IPython drops blank lines at the top, so frames count from lower down than the editor does."""
        return next((number for number, line in enumerate(self.lines) if line.strip()), 0)


@dataclass(frozen=True)
class Definition:
    cell: TypedCell
    node: DefinitionNode
    value: object


class Definitions:
    """An entry holds only while its name still has the value that the entry gave it."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._definitions: dict[str, Definition] = {}
        self._imports: dict[str, tuple[object, set[str]]] = {}
        self.outdated: set[str] = set()
        """Names whose latest definition never took effect, because its cell failed first."""

    def note(self, text: str, *, failed: bool = False) -> None:
        """Call after any cell has run."""
        if not _MAY_DEFINE.search(text) or is_too_long(text):
            return
        cell = TypedCell(text)
        if cell.module is None:
            self.outdated.update(_DEFINED_NAME.findall(cell.source) if failed else ())
            return
        latest = {node.name: node for node in cell.module.body if isinstance(node, DefinitionNode)}
        for name in latest.keys() & self._namespace.keys():
            self._note_definition(cell, latest[name], failed=failed)
        for node in cell.module.body:
            if isinstance(node, ast.Import | ast.ImportFrom) and not failed:
                self._note_import(node)

    def of(self, name: str) -> Definition | None:
        known = self._definitions.get(name)
        return known if known and self._namespace.get(name) is known.value else None

    def imports_of(self, name: str) -> set[str]:
        value, statements = self._imports.get(name, (None, set()))
        return statements if name in self._namespace and self._namespace[name] is value else set()

    def _note_definition(self, cell: TypedCell, node: DefinitionNode, *, failed: bool) -> None:
        value, known = self._namespace[node.name], self.of(node.name)
        if known and failed:
            if ast.dump(known.node) != ast.dump(node):
                self.outdated.add(node.name)
        elif callable(value):
            self._definitions[node.name] = Definition(cell, node, value)
            self.outdated.discard(node.name)

    def _note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias, name in zip(node.names, bound_by(node), strict=True):
            single = (
                ast.Import([alias])
                if isinstance(node, ast.Import)
                else ast.ImportFrom(node.module, [alias], node.level)
            )
            if name in self._namespace:
                self._imports[name] = self._namespace[name], self.imports_of(name) | {ast.unparse(single)}


def files_of(value: object) -> Iterator[str]:
    """The file names in the frames of a function, or of a class's methods."""
    members = vars(value).values() if isinstance(value, type) else [value]
    for member in members:
        function = member.fget if isinstance(member, property) else member
        if callable(function) or isinstance(function, classmethod):
            function = inspect.unwrap(function)  # type: ignore[arg-type]
        if inspect.isfunction(function) and function.__globals__.get("__name__") == "__main__":
            yield from (name for name in [function.__code__.co_filename] if name != "<string>")
