"""One run of a cell in watch mode. It runs as it would alone: nothing stops it, and nothing is run again."""

import time
from contextlib import ExitStack
from types import ModuleType
from typing import TYPE_CHECKING, Any

from IPython.core.interactiveshell import InteractiveShell

from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.readings import describe_error
from hinttutor_ext.kernel.capture.asserts import CellRecorder, probing
from hinttutor_ext.kernel.capture.frames import cell_file
from hinttutor_ext.kernel.capture.inputs import recording_inputs
from hinttutor_ext.kernel.capture.time_limit import TimeLimit
from hinttutor_ext.kernel.capture.variables import small_copies
from hinttutor_ext.kernel.watch.journal import Entry
from hinttutor_ext.kernel.watch.otter import collecting
from hinttutor_ext.notebook.statements import needs_of

if TYPE_CHECKING:
    from hinttutor_ext.kernel.watch.program import Program

_SLOW_SECONDS = 0.5
"""The search runs a cell many times, so one that takes longer stands as its result."""


class WatchedRun:
    def __init__(self, shell: InteractiveShell, entry: Entry) -> None:
        self.entry, self._shell = entry, shell
        self.recorder = CellRecorder(failures_allowed=0)
        self.otter_tests: list[Any] = []
        self.error: BaseException | None = None
        self._watching = ExitStack()
        self._started_at = 0.0

    def start(self) -> None:
        entry, namespace = self.entry, self._shell.user_global_ns
        has_checks, asks_otter = bool(entry.checks), ".check(" in entry.source
        touched = {name for statement in entry.statements for name in statement.binds | statement.changes}
        at_risk = {
            name
            for name in needs_of(entry.statements) & namespace.keys()
            if (has_checks or name in touched)
            and not (callable(namespace[name]) or isinstance(namespace[name], ModuleType))
        }
        entry.before = small_copies(at_risk, namespace)
        if has_checks:
            self._watching.enter_context(probing(self._shell, self.recorder, magics=0))
        if asks_otter:
            self._watching.enter_context(collecting(self.otter_tests))
        self._watching.enter_context(recording_inputs(entry.inputs, TimeLimit(0, namespace)))
        self._started_at = time.process_time()

    def finish(self, error: BaseException | None) -> None:
        self._watching.close()
        self.error = error
        self.entry.is_slow = time.process_time() - self._started_at > _SLOW_SECONDS

    def outcome(self, program: "Program") -> Outcome:
        """For a cell that is itself the answer."""
        error, readings = self.error, self.recorder.readings
        files = cell_file(error, self._shell.user_global_ns, magics=0) if error else []
        program.add_own_files(files)
        results = tuple(reading.result(program.find_line) for reading in readings)
        if error is None or any(reading.failure is error for reading in readings):
            return Outcome(results)
        if isinstance(error, SyntaxError) and not files:
            return Outcome(
                error=Raised(type(error).__name__, error.msg, (error.lineno or 1) + self.entry.lines_dropped)
            )
        return Outcome(results, describe_error(error, program.find_line))
