"""What the sandbox is given."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import HIDDEN, CheckResult, Outcome
from hinttutor_ext.exercises.submission import Submission

HIDDEN_FAILURE = CheckResult(HIDDEN, passed=False, hidden=True)
"""It stands for all the hidden checks that fail: even their number is kept back."""


@dataclass(frozen=True)
class Key:
    hidden_checks: tuple[Check, ...] = field(default=(), repr=False)
    reference: str | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return bool(self.hidden_checks or self.reference)


@dataclass(frozen=True)
class KeyedSubmission:
    submission: Submission
    """It holds nothing of the key."""
    key: Key = field(default_factory=Key)
    files: Path | None = None
    """The folder of data files that the code may read."""

    @property
    def fails_in_sight(self) -> bool:
        observed = self.submission.observed or Outcome()
        return observed.error is not None or any(not check.hidden for check in observed.failures)

    @property
    def with_key(self) -> Submission:
        return replace(
            self.submission,
            checks=(*self.submission.checks, *self.key.hidden_checks),
            reference=self.key.reference,
            observed=self.submission.observed if self.fails_in_sight else None,
        )
