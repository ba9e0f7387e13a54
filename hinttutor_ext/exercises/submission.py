"""Everything that is needed to run a student's work again, away from their notebook."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.sketches import Sketch

LapseReason = Literal[
    "never_ran",
    "cell_failed",
    "edited",
    "ran_twice",
    "ran_late",
    "ran_early",
    "set_further_down",
    "changed_below",
    "left_over",
    "replaced_name",
    "replaced_builtin",
    "replaced_attribute",
    "attribute_stays_replaced",
    "shadows_builtin",
    "not_run_again",
]
Certainty = Literal["seen", "likely", "possible"]
"""That a lapse is the cause. One that is only `possible` is not told, unless a replay shows it."""


@dataclass(frozen=True)
class Cell:
    source: str
    """Plain Python with `\\n` line ends, line for line as the student's editor shows the cell."""
    label: str = ""
    """How a hint names a cell other than the one just run, such as "the cell that defines `area`"."""
    is_run: bool = True
    """False for one that is only there to be pointed at, such as a cell that was skipped."""
    id: str = field(default="", compare=False)
    """The front end's, where it gives one and the cell is short enough to be kept `whole`."""
    whole: str = field(default="", compare=False)
    """With the statements that `source` leaves blank, if there are any: the student may edit one of those."""

    @property
    def line_count(self) -> int:
        return self.source.removesuffix("\n").count("\n") + 1


RESULTS = "_hinttutor_results"
"""Among `Submission.variables`: what each slow statement made, by the `key_of` the code up to its end."""


def key_of(code: str) -> str:
    """The same whatever blank lines there are."""
    return "\n".join(filter(None, code.split("\n")))


def only_run(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
    return tuple(cell for cell in cells if cell.is_run)


@dataclass(frozen=True)
class StaleName:
    """A name whose value in the kernel no longer comes from code that the student can see.

    It is what a kernel of the first release sends a Hub in place of a `Lapse`.
    """

    name: str
    reason: Literal["shadows_builtin", "not_run_again"]


@dataclass(frozen=True)
class Lapse:
    """A way in which the kernel's runs depart from one run of the notebook from top to bottom."""

    reason: LapseReason
    name: str
    certainty: Certainty
    is_as_saved: bool = False
    """Only the saved copy says what the notebook holds."""
    cell: int | None = None
    """An index into `Submission.cells`. None where the notebook no longer has the line."""
    line: int = 0
    span: tuple[int, int] | None = None
    """The lines of `Submission.from_the_top` that it is about, as the bounds of a slice."""


@dataclass(frozen=True)
class DataChange:
    """What the kernel saw one cell make of tables that are too large to keep."""

    cell: Cell
    """One of `Submission.cells`."""
    lines: tuple[int, ...]
    """The first of each of its statements that had a part in it."""
    name: str
    before: tuple[tuple[str, Sketch], ...]
    after: Sketch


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
    lapses: tuple[Lapse, ...] = ()
    from_the_top: str = ""
    """Where there are lapses, the code that a run from the top would have run in place of `code`."""
    changes: tuple[DataChange, ...] = ()
    """The history of its large tables, the latest step first."""

    @cached_property
    def code(self) -> str:
        """All cells as one program. Those that are not run leave blank lines."""
        return "".join(
            cell.source.removesuffix("\n") + "\n" if cell.is_run else "\n" * cell.line_count
            for cell in self.cells
        )

    @property
    def with_cells_not_run(self) -> str:
        """As `code`, but with nothing left blank for a cell that is not run."""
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
