"""What a diagnosis says. Lines count as the student's editor does, in the cell that holds the bug."""

from dataclasses import dataclass, field
from typing import Literal

from hinttutor_ext.diagnosis.changes import Change, changed_lines
from hinttutor_ext.diagnosis.evidence.run import Run
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.sketches import Sketch

Status = Literal["passed", "failed", "syntax_error", "not_started", "error"]
Basis = Literal["proven", "observed", "rule", "guess"]
"""`proven`: a fix passes every check. `observed`: a replay shows the cause. `rule`: a lead."""
SURE = ("proven", "observed")
Detail = Literal[
    "key_of_another_type",
    "key_nearly_there",
    "unsplit",
    "no_room",
    "two_keys",
    "value_for_label",
    "number_as_text",
    "fraction",
    "other_container",
    "whole_column",
    "pair",
    "column_names",
    "nested",
    "comma_in_a_number",
    "overwritten",
    "bare_word",
    "made_as_attribute",
]
"""A particular form of a pattern, which a replay has seen and for which the hints have words of their own."""
Sketches = tuple[tuple[str, Sketch], ...]
"""Pieces of the student's code, each with what its value is."""
Values = tuple[tuple[str, str], ...]
"""Names, each with its value as shown to the student."""


@dataclass(frozen=True)
class Region:
    """The stretch of code around the bug that a first hint points at."""

    kind: Literal["loop", "branches", "start", "end", "function", "cell"]
    first: int
    last: int
    function: str | None = None


@dataclass(frozen=True)
class Place:
    cell: int
    """An index into `Submission.cells`."""
    line: int
    code: str
    """That line as the student wrote it, without indentation or comment."""
    region: Region
    expression: str | None = None
    """The part of the line in question, where that is less than all of it."""
    variable: str | None = None
    """The student's variable that the bug is most about."""
    partners: tuple[int, ...] = ()
    """Lines of `Submission.code` that do not fit this one, and could as well be changed."""

    def is_touched_by(self, changes: tuple[Change, ...], start: int, basis: Basis | None) -> bool:
        """Whether the student's changes mended this bug, and no other. Its cell follows line `start`."""
        suspected = {start + self.line, *self.partners}
        if basis in SURE:
            suspected.update(range(start + self.region.first, start + self.region.last + 2))
        return not changes or bool(suspected & changed_lines(changes))


@dataclass(frozen=True)
class Step:
    """One line of the student's own run."""

    line: int
    code: str
    values: Values
    """The variables after it ran."""


@dataclass(frozen=True)
class Loop:
    """The student's loop at or around the bug, the first time that it is entered."""

    line: int
    passes: int
    variable: str | None = None
    taken: tuple[str, ...] = ()
    """The first values of `variable`."""


@dataclass(frozen=True)
class Departure:
    """The first moment at which the student's run and the fixed one differ, seen from the student's side."""

    line: int
    visit: int
    """1 the first time that the line runs, 2 the second, and so on."""
    before: Values
    """The variables that the line reads, as it starts."""
    result: tuple[str, str] | None = None
    """What the line then made: a variable or a condition, and its value."""


@dataclass(frozen=True)
class DataEvidence:
    """What the student's own tables and arrays were, at the failure and at the line of the bug."""

    used: Sketches = ()
    """By the line that raised, or by the check that failed; the one most at fault first."""
    sought: str | None = None
    """The column, label, file, attribute or keyword that the failure is about, as they typed it."""
    before: Sketches = ()
    """What the line of the bug starts from; the one most at fault first."""
    after: tuple[str, Sketch] | None = None
    """What that line makes: its variable, or else its expression."""


@dataclass(frozen=True)
class Evidence:
    """Facts about the student's own run on the smallest failing input. None comes from a hidden check."""

    check: CheckResult | None = None
    arguments: Values = ()
    line_runs: int | None = None
    """How many times the line of the bug ran."""
    loop: Loop | None = None
    departure: Departure | None = None
    trace: tuple[Step, ...] = ()
    trace_is_cut: bool = False
    data: DataEvidence | None = None
    """Set where the code works with tables, arrays or their libraries."""
    run: Run | None = field(default=None, repr=False)
    task_part: str | None = None
    """The words of the task for a step of the reference that the code does without.

    It is empty where there is such a step, but the task has no words for it.
    """
    detail: Detail | None = None


@dataclass(frozen=True)
class Fix:
    """A change that passes every check. It is never shown, stored, logged or put in a hint's prompt."""

    program: str
    """`Submission.code` with the fix made."""
    changes: tuple[Change, ...]
    """What it changes, with lines counted in `Submission.code`."""
    alternatives: tuple[Change, ...] = ()
    """Changes from other fixes that also pass; they must not be said either."""
    run: Run | None = field(default=None, repr=False)
    """What the fixed code does on the input of `Evidence.run`. Its lines are those of the student's code."""
    slips: int = 1
    """How many separate edits it is made of."""


@dataclass(frozen=True)
class RankedFix:
    """One of the fixes that pass, as `benchmarks/fit_costs.py` needs it."""

    line: int
    cost: float
    terms: tuple[tuple[str, float], ...]
    """The rows of `costs.toml` that are in its cost, each with how many times."""


@dataclass(frozen=True)
class Cause:
    """Names a sentence of `hints/causes.toml`, with the values for its slots."""

    key: str
    values: dict[str, str] = field(default_factory=dict, hash=False)

    @property
    def reason(self) -> str:
        """The key, whether it is known from the page or only from the saved notebook."""
        return self.key.removesuffix("_as_saved")


@dataclass(frozen=True)
class Diagnosis:
    status: Status
    pattern: str | None = None
    basis: Basis | None = None
    place: Place | None = None
    evidence: Evidence = Evidence()
    outcome: Outcome = field(default_factory=Outcome)
    """The worker's own run, or the kernel's where the worker made none."""
    cause: Cause | None = None
    """For a syntax error or stale state, which the student is told outright."""
    trouble: str | None = None
    """Why the status is `error`."""
    fix: Fix | None = field(default=None, repr=False)

    @property
    def is_a_crash(self) -> bool:
        error = self.outcome.first_error
        return error is not None and error.kind != "AssertionError"
