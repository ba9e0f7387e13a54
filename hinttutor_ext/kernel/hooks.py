"""Follows the kernel's cells, and brings the tutor in for those that ask for it or are watched."""

import re
from contextlib import ExitStack, suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from traceback import walk_tb
from typing import TYPE_CHECKING

from IPython.core.error import UsageError
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell

from hinttutor_ext.exercises.files.finding import folders_up_to_settings
from hinttutor_ext.kernel import front_end
from hinttutor_ext.kernel.faults import StandsBack, describe_fault, quietly
from hinttutor_ext.kernel.grading import is_grading
from hinttutor_ext.kernel.journal import Journal, RanCell
from hinttutor_ext.kernel.preloading import Preloader
from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.kernel.stopwatch import timing
from hinttutor_ext.notebook.cells import is_followed, limit_passed_by
from hinttutor_ext.notebook.importing import collector_paused

if TYPE_CHECKING:
    from hinttutor_ext.kernel.capture.cell_run import CellRun
    from hinttutor_ext.kernel.dispatcher import Dispatcher

_COMMAND = re.compile(r"(?:hint|answer|explain|skip|look|status|weak-spots|on|off)(?: .*)?")
_CELL_MAGIC = re.compile(r"\s*%%")


class Hooks:
    """Whatever is slow to import waits for a pause, or for the first cell that the tutor takes on."""

    def __init__(self, shell: InteractiveShell, settings: HintTutor) -> None:
        self._shell, self._settings, self._journal = shell, settings, Journal()
        self._running: list[tuple[RanCell, CellRun | None, ExitStack]] = []
        """The outermost first: `%%capture` and `run_cell_magic` run a cell within a cell."""
        self._captured_error: BaseException | None = None
        self._preloader = Preloader()
        self._journal.notebook_file = front_end.file_in_vs_code(shell)
        settings.observe(lambda _: self._drop_dispatcher(), "store_folder")
        for text in shell.history_manager.input_hist_raw if shell.history_manager else ():
            self._remember(RanCell(text), None)

    @cached_property
    def dispatcher(self) -> "Dispatcher":
        with collector_paused():
            from hinttutor_ext.kernel.dispatcher import Dispatcher

        return Dispatcher(self._shell, self._settings, self._journal)

    def prepare(self) -> None:
        """Import now what the first failing cell would have to wait for."""
        import_module("hinttutor_ext.kernel.dispatcher")
        if hasattr(self._shell, "kernel"):
            import_module("hinttutor_ext.kernel.display.panel")

    def close(self) -> None:
        self._preloader.pause()
        for *_, stopwatch in reversed(self._running):
            stopwatch.close()
        self._drop_dispatcher()

    def _drop_dispatcher(self) -> None:
        if dispatcher := vars(self).pop("dispatcher", None):
            dispatcher.close()

    def pre_run_cell(self, info: ExecutionInfo) -> None:
        self._preloader.pause()
        if is_grading():
            return
        cell, run = RanCell(info.raw_cell or "", info.cell_id or ""), None
        self._journal.delete(front_end.deleted_cells(self._shell))
        self._journal.in_editor = front_end.cells_in_editor(self._shell)
        self._journal.notebook_file = front_end.file_in_vs_code(self._shell) or self._journal.notebook_file
        if cell.header and not any(outer.header for outer, *_ in self._running):
            with quietly():
                run = self._start_tutored(cell)
        elif not self._running:
            with suppress(Exception):  # The cell may well work, and then the tutor has to be silent.
                run = self._start_watched(cell)
        stopwatch = ExitStack()
        stopwatch.enter_context(timing(self._shell, cell.seconds))
        self._running.append((cell, run, stopwatch))

    def post_run_cell(self, result: ExecutionResult | None) -> None:
        """There is no result for a cell whose task was cancelled before it could make one."""
        front_end.ask_for_cells(self._shell)
        if not is_grading():
            self._preloader.resume()
        error = (result.error_before_exec or result.error_in_exec) if result else None
        text = result.info.raw_cell or "" if result and result.info else None
        if not self._running or text not in (None, self._running[-1][0].text):
            self._remember(RanCell(text or ""), error)  # It is the cell that loaded the tutor.
            return
        cell, run, stopwatch = self._running.pop()
        stopwatch.close()
        if tutored := next((outer.header for outer, *_ in self._running if outer.header), None):
            if any(magic.startswith("%%capture") for magic in tutored.magics):  # It keeps errors to itself.
                self._captured_error = self._captured_error or error
            return
        error, self._captured_error = error or self._captured_error, None
        if run:
            run.finish(error)
        self._remember(cell, error)
        if run and (cell.header or not (text is None or is_grading() or isinstance(error, UsageError))):
            with quietly() if cell.header or run.failed else suppress(Exception):
                self.dispatcher.take(run, lambda failure: self._fail(result, failure))
        if run:
            run.let_go()
        elif error and not is_grading() and (limit := limit_passed_by(cell.text)) and self._is_watched(cell):
            if "dispatcher" in vars(self):
                self.dispatcher.forget_last()
            print(describe_fault(StandsBack(limit)))

    def _start_tutored(self, cell: RanCell) -> "CellRun":
        assert cell.header
        self.dispatcher.forget_last()
        if cell.header.foreign:
            raise StandsBack(f"it cannot check code under {cell.header.magics[-1].split()[0]}")
        if _COMMAND.fullmatch(cell.name) and not cell.header.has_code:
            raise StandsBack(f"it holds no code. The command has one percent sign: %tutor {cell.name}")
        if limit := limit_passed_by(cell.text):
            raise StandsBack(limit)
        return self.dispatcher.start(cell)

    def _is_watched(self, cell: RanCell) -> bool:
        is_on = self._course_is_watched if self._settings.watch is None else self._settings.watch
        return is_on and not (cell.header or _CELL_MAGIC.match(cell.text))

    def _start_watched(self, cell: RanCell) -> "CellRun | None":
        if not self._is_watched(cell) or limit_passed_by(cell.text):
            return None
        from hinttutor_ext.kernel.capture.cell_run import CellRun

        run = CellRun(self._shell, cell)
        earlier_error = front_end.error_asked_about(self._shell)
        run.is_asked_about = bool(earlier_error)
        run.start(self._journal, self._settings.time_limit if earlier_error == "KeyboardInterrupt" else 0)
        return run

    @cached_property
    def _course_is_watched(self) -> bool:
        """A broken file counts as yes, so that the first failing cell reports the mistake."""
        if not folders_up_to_settings(folder := Path(self._shell.starting_dir)):
            return False
        from hinttutor_ext.exercises.files.course import Course
        from hinttutor_ext.exercises.files.mistakes import FileMistake

        with suppress(FileMistake):
            return Course.around(folder).settings().watch
        return True

    def _remember(self, cell: RanCell, error: BaseException | None) -> None:
        if not is_followed(cell.text):
            return
        if error:
            frames = (
                pair
                for pair in walk_tb(error.__traceback__)
                if pair[0].f_globals is self._shell.user_global_ns
            )
            own = [
                (frame.f_code.co_filename, line)
                for frame, line in frames
                if frame.f_code.co_name == "<module>"
            ]
            # Each cell magic around the code puts one frame of its own first.
            cell.failed_in, cell.stopped_at = [("", 0), *own][
                : len(cell.header.magics if cell.header else ()) + 2
            ][-1]
        self._journal.add(cell)

    def _fail(self, result: ExecutionResult | None, failure: BaseException | None) -> None:
        """A failed check fails the cell, as it would have without the tutor."""
        from hinttutor_ext.kernel.capture.frames import without_tutor_frames

        if result and failure and result.success:
            result.error_in_exec = failure.with_traceback(without_tutor_frames(failure.__traceback__))
            self._shell.last_execution_succeeded = False
            self._shell.showtraceback((type(failure), failure, failure.__traceback__), tb_offset=0)
