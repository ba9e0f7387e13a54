"""Watch mode's side of the kernel's hooks. What is slow to import waits until it is on."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from hinttutor_ext.exercises.files.finding import folders_up_to_settings
from hinttutor_ext.kernel.faults import quietly
from hinttutor_ext.kernel.grading import is_grading
from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.kernel.source.definitions import Definitions, is_too_long
from hinttutor_ext.kernel.watch.errors import line_reached
from hinttutor_ext.kernel.watch.journal import Entry, Journal

if TYPE_CHECKING:
    from hinttutor_ext.kernel.desk import Desk
    from hinttutor_ext.kernel.watch.watched_run import WatchedRun
    from hinttutor_ext.kernel.watch.watcher import Watcher

_CELL_MAGIC = re.compile(r"\s*%%")
_NOT_PYTHON = re.compile(r"\s*%%(?!\s*tutor|time\b|capture|prun)", re.IGNORECASE)


class WatchMode:
    """The journal is kept while it is off too, so that it can be turned on at any point of a notebook."""

    def __init__(
        self,
        shell: InteractiveShell,
        settings: HintTutor,
        definitions: Definitions,
        desk: Callable[[], "Desk"],
    ) -> None:
        self._shell, self._settings, self._definitions, self._desk = shell, settings, definitions, desk
        self._journal = Journal()
        self._text: str | None = None
        """That of the outermost cell that is running."""
        self._run: WatchedRun | None = None
        self._watcher: Watcher | None = None

    def start(self, text: str) -> None:
        if self._text is not None:
            return
        self._text = text
        with suppress(Exception):  # The cell may well work, and then the tutor has to be silent.
            if self._is_on and not _CELL_MAGIC.match(text) and not is_too_long(text):
                from hinttutor_ext.kernel.watch.watched_run import WatchedRun

                self._run = WatchedRun(self._shell, Entry(text))
                self._run.start()

    def note(self, text: str, error: BaseException | None) -> None:
        """Call after any cell has run."""
        if _NOT_PYTHON.match(text) or is_too_long(text):
            return
        entry = self._run.entry if self._run and text == self._text else Entry(text)
        entry.stopped_at = line_reached(error, self._shell.user_global_ns) if error else None
        self._journal.add(entry)

    def finish(self, text: str | None, error: BaseException | None) -> None:
        """`text` is None for a cell that was cancelled."""
        if text not in (None, self._text):
            return
        run, self._run, self._text = self._run, None, None
        if run is None:
            return
        run.finish(error)
        if text is None or is_grading() or isinstance(error, UsageError):
            return
        has_failed = error is not None or not all(test.passed_all for test in run.otter_tests)
        if (
            has_failed
            or run.entry.checks
            or (self._watcher and self._watcher.awaits_a_fix)
            or run.otter_tests
        ):
            with quietly() if has_failed else suppress(Exception):
                self._take(run)

    @property
    def _is_on(self) -> bool:
        return self._course_is_watched if self._settings.watch is None else self._settings.watch

    @cached_property
    def _course_is_watched(self) -> bool:
        folder = Path(self._shell.starting_dir)
        if not folders_up_to_settings(folder):
            return False
        from hinttutor_ext.kernel.courses import is_watched

        return is_watched(folder)

    def _take(self, run: "WatchedRun") -> None:
        from hinttutor_ext.kernel.watch.watcher import Watcher

        namespace = self._shell.user_global_ns
        self._watcher = self._watcher or Watcher(self._journal, self._definitions, namespace, self._desk())
        self._watcher.take(run)
