"""One run of a `%%tutor` cell, from just before it starts to the submission that describes it."""

import ast
import asyncio
from contextlib import ExitStack
from dataclasses import replace
from inspect import CO_COROUTINE
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from hinttutor_ext.exercises.checks import Check, docstring_checks
from hinttutor_ext.exercises.files.records import Sheet
from hinttutor_ext.exercises.files.spec import ExerciseSpec, as_code
from hinttutor_ext.exercises.outcome import CheckResult, Outcome, Raised
from hinttutor_ext.exercises.readings import Reading, Stopped, describe_error
from hinttutor_ext.exercises.running import code_of, compile_cell
from hinttutor_ext.exercises.shown import show_error
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.kernel.capture.asserts import CellRecorder, probing
from hinttutor_ext.kernel.capture.checking import RERUN_FILE, WHOLE_CELL, run_checks, run_setup
from hinttutor_ext.kernel.capture.faulty_checks import faulty_checks
from hinttutor_ext.kernel.capture.frames import cell_file
from hinttutor_ext.kernel.capture.inputs import recording_inputs, scripted_inputs
from hinttutor_ext.kernel.capture.time_limit import TimeLimit
from hinttutor_ext.kernel.capture.variables import Variables
from hinttutor_ext.kernel.courses import Assignment
from hinttutor_ext.kernel.faults import StandsBack
from hinttutor_ext.kernel.source.definitions import Definitions, files_of
from hinttutor_ext.kernel.source.needs import gather_needs
from hinttutor_ext.kernel.source.stale import not_run_again, shadowed_builtins
from hinttutor_ext.notebook.names import DefinitionNode
from hinttutor_ext.notebook.statements import is_inline_check
from hinttutor_ext.notebook.text import TutorCell, parse, plain_python
from hinttutor_ext.tutor.records import Work


class CellRun:
    def __init__(
        self,
        shell: InteractiveShell,
        cell: TutorCell,
        definitions: Definitions,
        assignment: Assignment,
        seconds: float,
    ) -> None:
        self._spec, self._unknown = assignment.spec or ExerciseSpec(cell.name, Sheet()), assignment.unknown
        self.name, self.folder, self.source = cell.name, Path.cwd(), plain_python(cell.lines)
        self._shell, self._namespace, self._seconds = shell, shell.user_global_ns, seconds
        self._magics, self._definitions = len(cell.magics), definitions
        self._module = parse(self.source) or ast.Module([], [])
        try:
            self._doctests = docstring_checks(self._module)
        except ValueError as error:
            raise StandsBack(f"one of its doctests cannot be read ({error})") from error
        self._set_up()
        self._outside = [*self._doctests, *self._spec.checks]
        self._needs = gather_needs(self.source, map(code_of, self._outside), definitions)
        earlier, self._shifts = self._needs.cells()
        self._code = Submission((*earlier, Cell(self.source)), setup="\n".join(sorted(self._needs.imports)))
        self._shadowed = shadowed_builtins(self._code.code, self._needs, self._namespace)
        self._variables = Variables(self._needs.others - {"get_ipython"}, self._namespace)
        self._inputs: list[str] = []
        self._recorder, self._watching = CellRecorder(), ExitStack()
        self._own = self._outcome = Outcome()
        self.stated: tuple[Check, ...] = ()

    @property
    def takes_stated_checks(self) -> bool:
        return not self._own.checks and not self._own.failed

    @property
    def failed(self) -> bool:
        return self._outcome.failed

    @property
    def notices(self) -> list[str]:
        """A cell with checks of its own needs no file, unless its name looks like a slip."""
        is_slip = self._unknown and (self._unknown.nearest or not self._own.checks)
        return [
            *([str(self._unknown)] if is_slip else []),
            *faulty_checks(self._module, self._own, self._offset),
        ]

    def start(self) -> None:
        limit = TimeLimit(self._seconds, self._namespace)
        task = asyncio.current_task() if not self._magics and _awaits(self.source) else None
        self._watching.enter_context(probing(self._shell, self._recorder, self._magics))
        if answers := self._spec.sheet.inputs:
            self._watching.enter_context(scripted_inputs(answers, echo=True))
        self._watching.enter_context(recording_inputs(self._inputs, limit))
        self._watching.enter_context(limit.running(task))

    def finish(self, error: BaseException | None) -> BaseException | None:
        """Takes the error that ended the cell, if any, and returns that of the first check that failed."""
        with self._watching:
            outside = [] if error else self._outside
            readings = self._recorder.readings + run_checks(
                outside, self._namespace, self.source, self._spec.sheet.inputs
            )
        self._recorder.readings = []
        failures = [reading.failure for reading in readings if reading.failure]
        self._find_own_files([*failures, error] if error else failures)
        if readings and readings[-1].call == WHOLE_CELL:
            error = readings.pop().failure
        raised = self._describe(error) if error and all(r.failure is not error for r in readings) else None
        results = self._results(readings) + (() if error or failures else self._unprobed_checks())
        self._own = self._outcome = Outcome(results, raised)
        return next(iter(failures), None)

    def run_stated(self, checks: tuple[Check, ...]) -> BaseException | None:
        with TimeLimit(self._seconds, self._namespace).running():
            readings = run_checks(checks, self._namespace)
        self.stated, self._outcome = checks, Outcome(self._results(readings))
        return next((reading.failure for reading in readings if reading.failure), None)

    def work(self) -> Work:
        typed = () if self._spec.sheet.inputs else tuple(self._inputs)
        submission = self._spec.applied_to(
            replace(self._code, checks=self.stated, inputs=typed, observed=self._outcome)
        )
        if self._outcome.failed:
            stale = self._shadowed + not_run_again(self._needs, self._definitions.outdated)
            submission = replace(submission, variables=self._variables.pickled(), stale=tuple(stale))
        self._variables.let_go()
        return Work(submission, self.folder, as_code(self._spec.sheet.starter))

    @property
    def _offset(self) -> int:
        return self._code.offset(len(self._code.cells) - 1)

    def _set_up(self) -> None:
        if not self._spec.setup:
            return
        try:
            run_setup(self._spec.setup, self._namespace)
        except Exception as error:
            cause = f"{type(error).__name__}: {show_error(error)}"
            raise StandsBack(f"the setup in the file of `{self.name}` raised {cause}") from error

    def _find_own_files(self, errors: list[BaseException]) -> None:
        files = [file for error in errors for file in cell_file(error, self._namespace, self._magics)]
        for node in self._module.body:
            if isinstance(node, DefinitionNode):
                files += files_of(self._namespace.get(node.name))
        self._shifts = dict.fromkeys([*files, RERUN_FILE], self._offset) | self._shifts

    def _find_line(self, file: str, line: int) -> int | None:
        return self._shifts[file] + line if file in self._shifts else None

    def _describe(self, error: BaseException) -> Raised:
        if isinstance(error, SyntaxError) and not cell_file(error, self._namespace, self._magics):
            return Raised(type(error).__name__, error.msg, self._offset + (error.lineno or 1))
        return describe_error(_as_stop(error), self._find_line)

    def _results(self, readings: list[Reading]) -> tuple[CheckResult, ...]:
        return tuple(
            replace(r, failure=r.failure and _as_stop(r.failure)).result(self._find_line) for r in readings
        )

    def _unprobed_checks(self) -> tuple[CheckResult, ...]:
        """An assert in a `try` leaves no reading; that the cell ran to its end says that it held."""
        tries = (s for s in self._module.body if isinstance(s, ast.Try) and is_inline_check(s))
        return tuple(CheckResult(f"the check on line {statement.lineno}", passed=True) for statement in tries)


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
