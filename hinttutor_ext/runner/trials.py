"""The `Bench` that a job gets."""

from collections.abc import Callable

from hinttutor_ext.exercises.readings import Stopped
from hinttutor_ext.runner.bench import Result
from hinttutor_ext.runner.ledger import Ledger


class Trials:
    def __init__(self, ledger: Ledger, skipped: frozenset[int], restore_files: Callable[[], None]) -> None:
        self._ledger = ledger
        self._skipped = skipped
        self._restore_files = restore_files
        self._count = 0

    def trial(self, run: Callable[[], Result], seconds: float) -> Result:
        self._count += 1
        if self._count in self._skipped:
            raise Stopped
        self._restore_files()
        self._ledger.seconds = seconds
        try:
            self._ledger.trial = self._count
            return run()
        finally:
            self._ledger.trial = 0

    def out_of_time(self) -> bool:
        return self._ledger.out_of_time
