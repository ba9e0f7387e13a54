"""How one run of the student's code and its checks went, as text that is safe to show and store."""

from dataclasses import dataclass
from typing import Literal

ENDLESS = "Endless"
"""The `Raised.kind` of a run that a limit or an interrupt stopped."""


HIDDEN = "a hidden check"
"""All that is ever shown of the call of one."""

PRINTED = "the printed output"
"""Stands for the call in a check of what the code prints."""


@dataclass(frozen=True)
class Raised:
    """An exception, at the innermost line of the student's own code that it passed through."""

    kind: str
    message: str
    line: int | None = None
    """Counted in `Submission.code`."""


@dataclass(frozen=True)
class CheckResult:
    call: str
    """What was tried, such as `total([1, 2])`."""
    passed: bool
    expected: str | None = None
    got: str | None = None
    error: Raised | None = None
    """Set where the check raised before it had a value to judge."""
    hidden: bool = False
    difference: str | None = None
    """How a table, column or array differs from the expected one: a sentence without its full stop."""


@dataclass(frozen=True)
class NotRun:
    """A check that counts as neither a pass nor a failure."""

    call: str
    reason: Literal["stopped", "exam", "needs_the_notebook", "other_inputs"]
    """`stopped`: the cell ended before it. `needs_the_notebook`: it has to run elsewhere, and could not."""


@dataclass(frozen=True)
class Outcome:
    checks: tuple[CheckResult, ...] = ()
    error: Raised | None = None
    """An exception outside any check."""
    not_run: tuple[NotRun, ...] = ()

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(self.checks + other.checks, self.error or other.error, self.not_run + other.not_run)

    @property
    def failures(self) -> tuple[CheckResult, ...]:
        return tuple(check for check in self.checks if not check.passed)

    @property
    def failed(self) -> bool:
        return self.error is not None or bool(self.failures)

    @property
    def first_error(self) -> Raised | None:
        return next((check.error for check in self.failures if check.error), self.error)
