"""The kernel's own run of one cell, under `%%tutor` or in watch mode, from just before it starts."""

import ast
import asyncio
import dis
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from inspect import CO_COROUTINE
from traceback import walk_tb
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from hinttutor_ext.exercises.checks import docstring_checks
from hinttutor_ext.exercises.claims import cannot_fail
from hinttutor_ext.exercises.files.spec import ExerciseSpec, names_asked_by
from hinttutor_ext.exercises.outcome import CheckResult, NotRun, Outcome, Raised
from hinttutor_ext.exercises.readings import LineFinder, Reading, Stopped, describe_error
from hinttutor_ext.exercises.running import compile_cell
from hinttutor_ext.exercises.shown import shorten
from hinttutor_ext.kernel.answers import signs
from hinttutor_ext.kernel.capture.asserts import CellRecorder, probing
from hinttutor_ext.kernel.capture.flood import damming
from hinttutor_ext.kernel.capture.inputs import recording_inputs, scripted_inputs
from hinttutor_ext.kernel.capture.time_limit import TimeLimit
from hinttutor_ext.kernel.capture.variables import Snapshot
from hinttutor_ext.kernel.faults import StandsBack
from hinttutor_ext.kernel.journal import Journal, RanCell
from hinttutor_ext.notebook.slices import Slice
from hinttutor_ext.notebook.statements import Statement, binds_of, text_of
from hinttutor_ext.notebook.text import parse


class CellRun:
    """Only under `%%tutor` does the cell go on after a failed assert."""

    def __init__(self, shell: InteractiveShell, cell: RanCell) -> None:
        self.cell, self._shell, self.namespace = cell, shell, shell.user_global_ns
        self.error: BaseException | None = None
        self.is_asked_about = False
        """The toolbar button has run it again, for the tutor's sake."""
        self.otter_files: list[Any] = []
        """What each `grader.check` returned."""
        self._recorder = CellRecorder() if cell.header else CellRecorder(failures_allowed=0)
        self._watching = ExitStack()
        try:
            self.doctests = docstring_checks(parse(cell.source) or ast.Module([], [])) if cell.header else []
        except ValueError as error:
            raise StandsBack(f"one of its doctests cannot be read ({error})") from error

    @property
    def failure(self) -> BaseException | None:
        """That of the first assert that failed."""
        return next((reading.failure for reading in self._recorder.readings if reading.failure), None)

    @property
    def failed(self) -> bool:
        return bool(self.error or self.failure) or not all(file.passed_all for file in self.otter_files)

    @property
    def entered_a_function(self) -> bool:
        return _is_from_a_function(self.error, self.namespace)

    @property
    def raised_on_purpose(self) -> bool:
        """Whether the student's own `raise` ended it, or `exit()`, or an interrupt of a library's work."""
        last = self.error.__traceback__ if self.error else None
        while last and last.tb_next:
            last = last.tb_next
        is_in_notebook = last is not None and last.tb_frame.f_globals is self.namespace
        if self.error and not isinstance(self.error, Exception):
            return not (isinstance(self.error, KeyboardInterrupt) and is_in_notebook)
        if not last or not is_in_notebook or isinstance(self.error, AssertionError | NotImplementedError):
            return False
        return dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"

    def start(self, journal: Journal, seconds: float = 0, spec: ExerciseSpec | None = None) -> None:
        cell, enter = self.cell, self._watching.enter_context
        self._find_checks()
        cell.before = Snapshot(self._at_risk(journal, spec), self.namespace)
        limit, magics = TimeLimit(seconds, self.namespace), len(cell.header.magics) if cell.header else 0
        if cell.checks:
            enter(probing(self._shell, self._recorder, magics))
        if ".check(" in cell.source:
            enter(_collecting(self.otter_files))
        if spec and spec.sheet.inputs:
            enter(scripted_inputs(spec.sheet.inputs, echo=True))
        enter(recording_inputs(cell.inputs, limit))
        if seconds:
            enter(damming(self.namespace, limit.is_reached))
        enter(
            limit.running(asyncio.current_task() if seconds and not magics and _awaits(cell.source) else None)
        )

    def finish(self, error: BaseException | None) -> None:
        self._watching.close()
        self.error = error
        self._find_checks()  # The cell itself may have defined or imported a helper.

    def let_go(self) -> None:
        """The tutor must not keep alive a table that the student deletes, nor the frames that hold it."""
        self.error, self.otter_files, self._recorder.readings = None, [], []
        if self.cell.before:
            self.cell.before.let_go()

    def outcome(self, find_line: LineFinder, parts: list[list[Statement]]) -> Outcome:
        """How the run went. Each of the `parts` is a check as a whole, and any other assert is one too."""
        cell, error, readings = self.cell, self.error, self._recorder.readings
        in_parts = {statement for part in parts for statement in part}
        asserts = [[s] for s in cell.statements if s in cell.checks - in_parts]
        # An assert in a `try` leaves no reading, and a test cell's readings may share a name.
        whole = [*parts, *(part for part in asserts if isinstance(part[0].nodes[0], ast.Try))]
        # What follows the last assert, such as a `print`, is no check.
        whole = [part for part in whole if part[-1] in cell.checks or not cell.checks]
        results = [CheckResult(_title(part), passed=True) for part in whole if cell.has_finished(part[-1])]
        stopped_in = next((s for s in cell.statements if not cell.has_finished(s)), None) if error else None
        failed_part = next((part for part in parts if stopped_in in part), None)
        shown = [reading for reading in readings if reading.failure or not (parts and not asserts)]
        if error and failed_part and all(reading.failure is not error for reading in shown):
            shown.append(Reading(text_of(failed_part).strip(), failure=error))
        results += [replace(r, failure=r.failure and _as_stop(r.failure)).result(find_line) for r in shown]
        later = (part for part in (*parts, *asserts) if part[-1] in cell.checks and stopped_in not in part)
        not_run = tuple(NotRun(_title(part), "stopped") for part in later if not cell.has_finished(part[-1]))
        is_in_a_check = any(reading.failure is error for reading in shown)
        return Outcome(
            tuple(results), self._describe(error, find_line) if error and not is_in_a_check else None, not_run
        )

    def faulty_checks(self) -> Iterator[str]:
        """A notice for each assert that does not test what it seems to."""
        for node in (node for statement in self.cell.statements for node in statement.nodes):
            if isinstance(node, ast.Assert) and cannot_fail(node):
                yield (
                    f"The assert on line {node.lineno} can never fail, because the parentheses make one"
                    " value of its test and its message. Write `assert TEST, MESSAGE`."
                )
        errors = (
            reading.failure for reading in self._recorder.readings if isinstance(reading.failure, ValueError)
        )
        if any(
            "truth value of" in str(error) and not _is_from_a_function(error, self.namespace)
            for error in errors
        ):
            yield (
                "`==` on arrays or tables gives one answer for each item, and an assert needs just one."
                " Check with `np.array_equal(a, b)`, or `a.equals(b)` in pandas."
            )

    def _find_checks(self) -> None:
        self.cell.checks = frozenset(s for s in self.cell.statements if signs.is_check(s, self.namespace))

    def _at_risk(self, journal: Journal, spec: ExerciseSpec | None) -> set[str]:
        """The variables that the run reads, itself or through the notebook's functions, and may change."""
        cell = self.cell
        found = Slice([*journal.cells, cell], lambda name, *_: callable(self.namespace.get(name)))
        found.keep(cell, cell.statements)
        found.require(names_asked_by([*self.doctests, *(spec.checks if spec else ())]))
        touched = binds_of(cell.statements).union(*(statement.changes for statement in cell.statements))
        names = (
            found.outside if cell.header or cell.checks or len(found.kept) > 1 else found.outside & touched
        )
        return {name for name in names if not isinstance(self.namespace.get(name), ModuleType | type)}

    def _describe(self, error: BaseException, find_line: LineFinder) -> Raised:
        if isinstance(error, SyntaxError) and not self.cell.stopped_at:
            return Raised(type(error).__name__, error.msg, find_line(self.cell.failed_in, error.lineno or 1))
        return describe_error(_as_stop(error), find_line)


@contextmanager
def _collecting(test_files: list[Any]) -> Iterator[None]:
    """Otter's own tracking also catches a check whose result the cell does not show."""
    checker = getattr(sys.modules.get("otter.execute"), "Checker", None)
    if checker is None or checker._track_results:
        yield
        return
    checker.enable_tracking()
    try:
        yield
    finally:
        test_files += checker.get_results()
        checker.disable_tracking()
        checker.clear_results()


def _is_from_a_function(error: BaseException | None, namespace: object) -> bool:
    frames = (frame for frame, _ in walk_tb(error.__traceback__ if error else None))
    return any(frame.f_globals is namespace and not frame.f_code.co_name.startswith("<") for frame in frames)


def _title(part: list[Statement]) -> str:
    return shorten("\n".join(ast.unparse(node) for node in part[-1].nodes))


def _awaits(source: str) -> bool:
    try:
        return bool(compile_cell(source, "<unknown>").co_flags & CO_COROUTINE)
    except SyntaxError:
        return False


def _as_stop(error: BaseException) -> BaseException:
    """An interrupt or the time limit reaches a cell that is waiting at `await` as a cancellation."""
    return (
        Stopped().with_traceback(error.__traceback__) if isinstance(error, asyncio.CancelledError) else error
    )
