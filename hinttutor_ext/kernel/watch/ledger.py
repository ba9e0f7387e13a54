"""What this kernel has seen of each exercise's checks, which may be spread over several cells."""

from dataclasses import dataclass, field
from typing import Literal

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.shown import shorten
from hinttutor_ext.kernel.watch.trials import Trial
from hinttutor_ext.tutor.records import ExerciseStatus

_PASSED_CELLS_KEPT = 10


@dataclass
class Ledger:
    passed: list[tuple[Check, ...]] = field(default_factory=list)
    """A fix must keep these passing."""
    unmet: set[str] = field(default_factory=set)
    """The texts by which the check that failed last is known again."""
    raised_in: Literal["answer", "call"] | None = None
    """Where the last failure was, if it was not in a test cell."""

    def note_failure(self, trial: Trial, call: str, subject: str) -> None:
        self.passed = [checks for checks in self.passed if checks != trial.checks]
        self.raised_in = "call" if trial.is_call else None
        if not trial.is_call:
            # `result` may mean something else in each test cell; `total([1, 2])` cannot.
            self.unmet = {trial.failed_part} | ({call} if subject in call else set())

    def note_pass(self, trial: Trial, source: str, status: ExerciseStatus) -> bool:
        """Whether the exercise now passes: one test cell does not make up for another that still fails."""
        if not trial.is_call and trial.checks not in self.passed:
            self.passed = [*self.passed[1 - _PASSED_CELLS_KEPT :], trial.checks]
        if trial.is_call:
            passes = self.raised_in == "call" and not self.unmet
        else:
            passes = bool(trial.question) or self._is_met_by(trial, source, status)
        if passes:
            self.unmet, self.raised_in = set(), None
        return passes

    def note_clean_run(self, status: ExerciseStatus) -> bool:
        """Whether it is news that the answer's cell works. While a test cell fails, it ends only a typo."""
        self.raised_in = None
        return not self.unmet or bool(status.run and status.run.typo)

    def other_checks(self, trial: Trial) -> tuple[Check, ...]:
        return (
            ()
            if trial.question
            else tuple(c for checks in self.passed if checks != trial.checks for c in checks)
        )

    def _is_met_by(self, trial: Trial, source: str, status: ExerciseStatus) -> bool:
        if self.unmet:
            lines = set(source.split("\n"))
            return any(t in trial.calls or lines >= set(t.splitlines()) for t in self.unmet)
        failures = status.run.failures if status.run and status.state == "failing" else ()
        claims = {
            f.call for f in failures if not f.error or f.error.kind == "AssertionError"
        }  # Before a restart.
        return not claims or bool(claims & {*trial.calls, *(shorten(c.source.strip()) for c in trial.checks)})
