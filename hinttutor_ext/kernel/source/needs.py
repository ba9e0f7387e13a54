"""Gathers what a cell needs from the rest of the notebook."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.kernel.source.definitions import Definition, Definitions, TypedCell, files_of
from hinttutor_ext.notebook.names import DefinitionNode, names_in


@dataclass
class Needs:
    helpers: dict[str, Definition] = field(default_factory=dict)
    """Each comes after those that it needs."""
    imports: set[str] = field(default_factory=set)
    others: set[str] = field(default_factory=set)
    """Variables, builtins and names that nothing defines."""

    def cells(self) -> tuple[list[Cell], dict[str, int]]:
        """The helpers' cells, and by file name what turns a frame's line into a line of them all."""
        by_cell: dict[TypedCell, list[Definition]] = {}
        for helper in self.helpers.values():
            by_cell.setdefault(helper.cell, []).append(helper)
        cells: list[Cell] = []
        shifts: dict[str, int] = {}
        offset = 0
        for typed, helpers in by_cell.items():
            names = " and ".join(f"`{helper.node.name}`" for helper in helpers[:2])
            cells.append(Cell(_only(helpers), f"the cell that defines {names}"))
            shifts |= {
                file: offset + typed.lines_dropped for helper in helpers for file in files_of(helper.value)
            }
            offset += cells[-1].line_count
        return cells, shifts


def gather_needs(source: str, checks: Iterable[str], definitions: Definitions) -> Needs:
    own, needs = names_in(source), Needs()
    seen = own.bound - own.needed

    def require(names: set[str]) -> None:
        for name in sorted(names):
            if name in seen:
                continue
            seen.add(name)
            if name not in own.bound and (helper := definitions.of(name)):
                require(names_in(ast.unparse(helper.node)).needed)
                needs.helpers[name] = helper
            elif imports := definitions.imports_of(name):
                needs.imports |= imports
            else:
                needs.others.add(name)

    require(own.needed.union(*(names_in(check).needed for check in checks)))
    return needs


def _only(helpers: list[Definition]) -> str:
    """Their cell with every other line blank. Their doctests go too: this run did not check those."""
    lines = helpers[0].cell.source.split("\n")
    kept = [""] * max(helper.node.end_lineno or 0 for helper in helpers)
    for helper in helpers:
        node = helper.node
        first = min(part.lineno for part in (node, *node.decorator_list)) - 1
        kept[first : node.end_lineno] = lines[first : node.end_lineno]
        for owner in ast.walk(node):
            if isinstance(owner, DefinitionNode) and ">>>" in (ast.get_docstring(owner) or ""):
                for number in range(owner.body[0].lineno - 1, owner.body[0].end_lineno or 0):
                    kept[number] = kept[number].replace(">>>", "   ")
    return "\n".join(kept) + "\n"
