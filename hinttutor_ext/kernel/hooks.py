"""Follows the kernel's cells, and brings the tutor in for those that ask for it."""

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell

from hinttutor_ext.kernel.faults import StandsBack, quietly
from hinttutor_ext.kernel.grading import is_grading
from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.kernel.source.definitions import (
    MAX_CELL_CHARACTERS,
    MAX_CELL_LINES,
    Definitions,
    is_too_long,
)
from hinttutor_ext.kernel.watch.mode import WatchMode
from hinttutor_ext.notebook.text import TutorCell, read_tutor_cell

if TYPE_CHECKING:
    from hinttutor_ext.kernel.capture.cell_run import CellRun
    from hinttutor_ext.kernel.desk import Desk

_COMMAND = re.compile(r"(?:hint|explain|status|weak-spots|on|off)(?: .*)?")


class Hooks:
    """Whatever is slow to import waits for the first `%%tutor` cell."""

    def __init__(self, shell: InteractiveShell, settings: HintTutor) -> None:
        self._shell, self._settings = shell, settings
        self._definitions = Definitions(shell.user_global_ns)
        self._watch = WatchMode(shell, settings, self._definitions, lambda: self.desk)
        self._run: CellRun | None = None
        self._text: str | None = None
        self._captured_error: BaseException | None = None
        self._is_captured = False
        for text in shell.history_manager.input_hist_raw if shell.history_manager else ():
            self._remember(text, None)

    @cached_property
    def desk(self) -> "Desk":
        from hinttutor_ext.kernel.desk import Desk

        return Desk(self._shell, self._settings)

    def close(self) -> None:
        if "desk" in vars(self):
            self.desk.close()

    def pre_run_cell(self, info: ExecutionInfo) -> None:
        if self._run or is_grading():
            return
        if not (cell := read_tutor_cell(info.raw_cell or "")):
            self._watch.start(info.raw_cell or "")
            return
        with quietly():
            run = self._prepare(cell, info.raw_cell or "")
            self._run, self._text = run, info.raw_cell
            self._is_captured = any(magic.startswith("%%capture") for magic in cell.magics)
            run.start()

    def post_run_cell(self, result: ExecutionResult | None) -> None:
        """There is no result for a cell whose task was cancelled before it could make one."""
        error = (result.error_before_exec or result.error_in_exec) if result else None
        text = result.info.raw_cell or "" if result and result.info else None
        if text is not None and not is_grading():
            self._remember(text, error)
        self._watch.finish(text, error)
        if text is not None and text != self._text:
            # A cell within the cell: `%%capture` runs its code so, and keeps any error to itself.
            self._captured_error = self._captured_error or (
                error if self._run and self._is_captured else None
            )
        elif self._run:
            run, error = self._run, error or self._captured_error
            self._run = self._text = self._captured_error = None
            with quietly():
                failure = run.finish(error)
                self._fail(result, None if error else failure)
                self.desk.take(run, lambda failure: self._fail(result, failure))

    def _prepare(self, cell: TutorCell, text: str) -> "CellRun":
        from hinttutor_ext.kernel.capture.cell_run import CellRun
        from hinttutor_ext.kernel.courses import look_up

        if cell.foreign:
            raise StandsBack(f"it cannot check code under {cell.magics[-1].split()[0]}")
        if _COMMAND.fullmatch(cell.name) and not cell.has_code:
            raise StandsBack(f"it holds no code. The command has one percent sign: %tutor {cell.name}")
        if is_too_long(text):
            raise StandsBack(
                f"it is longer than {MAX_CELL_LINES:,} lines or {MAX_CELL_CHARACTERS:,} characters"
            )
        assignment = look_up(Path(self._shell.starting_dir), cell.name)
        own_limit = assignment.settings.time_limit
        seconds = self._settings.time_limit if own_limit is None else own_limit
        return CellRun(self._shell, cell, self._definitions, assignment, seconds)

    def _remember(self, text: str, error: BaseException | None) -> None:
        with suppress(Exception):  # The cell may have nothing to do with the tutor, so not even one line.
            self._definitions.note(text, failed=error is not None)
            self._watch.note(text, error)

    def _fail(self, result: ExecutionResult | None, failure: BaseException | None) -> None:
        """A failed check fails the cell, as it would have without the tutor."""
        from hinttutor_ext.kernel.capture.frames import without_tutor_frames

        if result and failure:
            result.error_in_exec = failure.with_traceback(without_tutor_frames(failure.__traceback__))
            self._shell.last_execution_succeeded = False
            self._shell.showtraceback((type(failure), failure, failure.__traceback__), tb_offset=0)
