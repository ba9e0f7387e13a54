"""Everything that is needed to run a student's work again, away from their notebook."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.sketches import Sketch


@dataclass(frozen=True)
class Cell:
    source: str
    """Plain Python with `\\n` line ends, line for line as the student's editor shows the cell."""
    label: str = ""
    """How a hint names a cell other than the one just run, such as "the cell that defines `area`"."""

    @property
    def line_count(self) -> int:
        return self.source.removesuffix("\n").count("\n") + 1


@dataclass(frozen=True)
class StaleName:
    """A name whose value in the kernel no longer comes from code that the student can see."""

    name: str
    reason: Literal["shadows_builtin", "not_run_again"]


@dataclass(frozen=True)
class Submission:
    cells: tuple[Cell, ...]
    """The student's code: definitions from earlier cells first. Its asserts and doctests are checks too."""
    checks: tuple[Check, ...] = ()
    setup: str = ""
    """Code that runs first and is not the student's."""
    task: str = ""
    reference: str | None = field(default=None, repr=False)
    inputs: tuple[str, ...] = ()
    """Answers to `input()`, in order."""
    variables: bytes = field(default=b"", repr=False)
    """A cloudpickled dict of the notebook's globals that the code reads, as they were before it ran."""
    stale: tuple[StaleName, ...] = ()
    observed: Outcome | None = None
    """The kernel's own run. Nothing is proven unless the worker fails in the same way."""
    sketches: tuple[tuple[str, Sketch], ...] = ()
    """The kernel's tables and arrays that the failing code reads, however large they are."""
    is_doubted: bool = False
    """The code raises nothing and fails no check, but the student says that its result looks wrong."""

    @cached_property
    def code(self) -> str:
        """All cells as one program."""
        return "".join(cell.source.removesuffix("\n") + "\n" for cell in self.cells)

    def offset(self, cell: int) -> int:
        """How many lines of `code` come before that cell."""
        return sum(earlier.line_count for earlier in self.cells[:cell])

    def locate(self, line: int) -> tuple[int, int]:
        """The cell, and the line within it, of a line of `code`."""
        for index, cell in enumerate(self.cells[:-1]):
            if line <= cell.line_count:
                return index, line
            line -= cell.line_count
        return len(self.cells) - 1, line
