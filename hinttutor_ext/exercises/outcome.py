"""How one run of the student's code and its checks went, as text that is safe to show and store."""

from dataclasses import dataclass

ENDLESS = "Endless"
"""The `Raised.kind` of a run that a limit or an interrupt stopped."""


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


@dataclass(frozen=True)
class Outcome:
    checks: tuple[CheckResult, ...] = ()
    error: Raised | None = None
    """An exception outside any check."""

    @property
    def failures(self) -> tuple[CheckResult, ...]:
        return tuple(check for check in self.checks if not check.passed)

    @property
    def failed(self) -> bool:
        return self.error is not None or bool(self.failures)

    @property
    def first_error(self) -> Raised | None:
        return next((check.error for check in self.failures if check.error), self.error)
