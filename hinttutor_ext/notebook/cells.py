"""One code cell of a notebook, with how far its run got."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile

from hinttutor_ext.notebook.magics import TutorCell, as_python, read_tutor_cell
from hinttutor_ext.notebook.statements import Statement, statements_of
from hinttutor_ext.notebook.text import parse, split_lines

MAX_CELL_LINES = 10_000
MAX_CELL_CHARACTERS = 500_000
MAX_CELL_DEPTH = 200
"""`ast.dump` takes four frames for each level of a tree, and Python allows a thousand."""
_MAY_NEST = re.compile(r"if\b|not\b|lambda|[-+*/%|&^~@.(\[{]|<<|>>")
_NOT_PYTHON = re.compile(r"\s*%%(?!\s*tutor|time\b|capture|prun)", re.IGNORECASE)
_SLOW_SECONDS = 0.5
"""The search runs a statement many times, so work that takes longer stands as its result."""


@lru_cache(maxsize=1)
def limit_passed_by(text: str) -> str:
    """Why a cell is too much for the tutor, and what to do. Empty if it is not."""
    if len(text) > MAX_CELL_CHARACTERS or text.rstrip().count("\n") >= MAX_CELL_LINES:
        return f"it is longer than {MAX_CELL_LINES:,} lines or {MAX_CELL_CHARACTERS:,} characters. Split it"
    if len(_MAY_NEST.findall(text)) > MAX_CELL_DEPTH // 2 and _is_too_deep(text):
        return (
            f"its code is more than {MAX_CELL_DEPTH} levels deep, where each `elif` or `+` of a chain is"
            " a level. Split the longest chain"
        )
    return ""


def _is_too_deep(text: str) -> bool:
    try:
        level: list[ast.AST] = [parse(as_python(text)) or ast.Pass()]
    except (RecursionError, MemoryError):  # These are how Python's parser gives up.
        return True
    for _ in range(MAX_CELL_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return bool(level)


def is_followed(text: str) -> bool:
    """Whether the tutor reads a cell: it is Python, and within the limits."""
    return not (_NOT_PYTHON.match(text) or limit_passed_by(text))


@dataclass(eq=False)
class CodeCell:
    """Nothing is parsed until it is asked for, so a notebook's other cells cost next to nothing."""

    text: str
    id: str = ""
    """The front end's. Empty where it gives none."""
    stopped_at: int | None = None
    """The line of the frame at which its run failed; 0 if it never started."""
    seconds: dict[int, float] = field(default_factory=dict)
    """The processor time that each statement took, under one of the lines of its frame."""

    @cached_property
    def source(self) -> str:
        return as_python(self.text)

    @cached_property
    def header(self) -> TutorCell | None:
        return read_tutor_cell(self.text)

    @property
    def name(self) -> str:
        """The exercise that its `%%tutor` line names."""
        return self.header.name if self.header else ""

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_of(self.source)

    @cached_property
    def checks(self) -> frozenset[Statement]:
        """Its asserts. A kernel adds the calls that it has seen to be checks."""
        return frozenset(statement for statement in self.statements if statement.is_check)

    @cached_property
    def lines_dropped(self) -> int:
        """IPython drops blank lines at the top, so frames count from lower down than the editor does."""
        blank = takewhile(lambda line: not line.strip(), split_lines(self.text))
        return 0 if self.header else len(list(blank))

    @property
    def failed_line(self) -> int:
        """The line in the editor at which its run failed, or which Python could not read."""
        if self.stopped_at:
            return self.stopped_at + self.lines_dropped
        try:
            ast.parse(self.source)
        except SyntaxError as error:
            return min(error.lineno or 1, self.source.count("\n"))
        return 1

    @property
    def work(self) -> list[Statement]:
        return [statement for statement in self.statements if statement not in self.checks]

    @property
    def done(self) -> list[Statement]:
        """The work that ran to its end."""
        return list(filter(self.has_finished, self.work))

    def has_finished(self, statement: Statement) -> bool:
        if self.stopped_at is None:
            return bool(statement.nodes)
        return self.stopped_at > 0 and statement.lines.stop < self.stopped_at + self.lines_dropped

    def is_slow(self, statements: Iterable[Statement]) -> bool:
        """Whether these statements took long. An import is slow only once, and does not count."""
        lines = {line for statement in statements if not statement.is_import for line in statement.lines}
        has_magics = bool(self.header.magics) if self.header else self.text.lstrip().startswith("%%")
        spent = (
            seconds
            for line, seconds in self.seconds.items()
            if line + self.lines_dropped - 1 in lines or (has_magics and lines)
        )
        return sum(spent) > _SLOW_SECONDS

    def is_script(self, name: str = "") -> bool:
        """Whether the answer of this name, or else the cell, works on variables and defines nothing."""
        if name or self.checks:
            return not any(s.is_definition for s in (self.binding(name) if name else self.work))
        last = next((s for s in reversed(self.work) if s.binds or s.changes), None)
        return not (last and last.is_definition)

    def binding(self, name: str) -> list[Statement]:
        """The work that means to bind or change the name, whether or not the run got that far."""
        statements = self.work if name in self.text else ()
        return [statement for statement in statements if name in statement.binds or name in statement.changes]

    def only(self, kept: set[Statement]) -> str:
        """Its source with the other statements blank, so that each line keeps its number."""
        lines = self.source.split("\n")
        for statement in set(self.statements) - kept:
            lines[statement.lines.start : statement.lines.stop] = [""] * len(statement.lines)
        return "\n".join(lines)
