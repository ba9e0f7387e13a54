"""The record of one run on one input, as text that can leave the worker.

A value is kept once, in `Run.values`; everything else names it by its position there.
"""

from dataclasses import dataclass
from typing import NamedTuple

from hinttutor_ext.exercises.sketches import Sketch

Variables = tuple[tuple[str, int], ...]
"""Names, each with the position of its value in `Run.values`."""


class At(NamedTuple):
    """A line as the student's editor counts it. Line 0 is one that only the fixed code has."""

    cell: int
    line: int


@dataclass(frozen=True)
class Value:
    """What an object was at one moment."""

    text: str
    sketch: Sketch
    identity: int | None = None
    """Equal within a run for one and the same object. Only objects that can change have one."""
    items: tuple[str, ...] = ()
    """The first of a list, tuple, set, dict, column or flat array. `sketch.shape` says how many there are."""
    keys: tuple[str, ...] = ()
    """Those of a dict's `items`."""
    rows: tuple[tuple[str, ...], ...] = ()
    """The top left corner of a table or of a two-dimensional array."""


@dataclass(frozen=True)
class Frame:
    function: str | None
    """None for the top level."""
    variables: Variables
    call: str = ""
    """The function with its arguments as they were given, such as `total([1, 2])`."""
    number: int = 0
    """Tells the calls of one run apart."""


@dataclass(frozen=True)
class Moment:
    """One run of one statement, or of the head of a compound one, with the state that it left."""

    at: At
    code: str
    stack: tuple[Frame, ...]
    """The innermost few calls, the line's own last."""
    depth: int = 0
    """How many calls of the student's functions were open."""
    changed: tuple[str, ...] = ()
    """The variables of the line's own frame that it made or changed."""
    returned: int | None = None
    """What the function gave back, if it ended here."""
    raised: bool = False
    printed: str = ""
    chose: bool | None = None
    """For an `if`, `elif` or loop: whether the run went into its body."""


@dataclass(frozen=True)
class Passes:
    """How one loop went, the first time that it was entered."""

    at: At
    count: int
    variable: str | None = None
    taken: tuple[str, ...] = ()
    """The first values of `variable`."""
    last: str | None = None
    """Its value in the last pass."""
    ran_out: bool = False
    """It ended by itself, and not by a `return`, a `break`, an error or the tutor's limit."""


@dataclass(frozen=True)
class Piece:
    """What an expression came to, the last time that it was worked out. Each link of a chain is one."""

    at: At
    code: str
    value: int
    name: str | None = None
    """The variable that the statement sets or changes, where this is that variable's new value."""
    link: str | None = None
    """What it adds to the piece that it is made from, such as `.dropna()` or `["age"]`."""


@dataclass(frozen=True)
class Run:
    call: str = ""
    """What was tried, such as `total([1, 2])`. Empty for a plain run of the cells."""
    values: tuple[Value, ...] = ()
    moments: tuple[Moment, ...] = ()
    """In the order in which the lines finished. Empty for large data."""
    is_cut: bool = False
    """There were more moments than are kept. `visits`, `loops` and `last` still cover the whole run."""
    was_stopped: bool = False
    """It did not end by itself."""
    visits: tuple[tuple[At, int], ...] = ()
    """How often each statement ran, by its first line. Empty where there are no `moments`."""
    loops: tuple[Passes, ...] = ()
    arguments: Variables = ()
    """Of the first of the student's functions that was called."""
    last: Variables = ()
    """The top level's variables at the end, and those of that first call as it ended."""
    returned: int | None = None
    """What that call gave back."""
    printed: str = ""
    pieces: tuple[Piece, ...] = ()
    """In the order of the statements, and within one from the inside out."""

    def named(self, variables: Variables) -> dict[str, Value]:
        return {name: self.values[position] for name, position in variables}

    @property
    def has_failed(self) -> bool:
        """Whether it ended in an error, or had to be stopped."""
        return self.was_stopped or any(moment.raised for moment in self.moments[-1:])

    @property
    def trail(self) -> tuple[Piece, ...]:
        """The steps of data work: each variable as it is set, and each link that makes a table or array."""
        return tuple(
            piece
            for piece in self.pieces
            if piece.name or (piece.link and self.values[piece.value].sketch.is_data)
        )


@dataclass(frozen=True)
class Comparison:
    """The code before and after the student's own change, each run on the input that failed."""

    old: Run
    new: Run
