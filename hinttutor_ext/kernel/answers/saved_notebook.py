"""What the kernel's notebook, as it was last saved, says of its cells."""

import os
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path, PureWindowsPath

from hinttutor_ext.exercises.graders.importing import Imported, import_notebook
from hinttutor_ext.exercises.running import code_of
from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.files import Notebook, NotebookError, read_notebook
from hinttutor_ext.notebook.statements import binds_of


class SavedNotebook:
    """It has no cells wherever the front end does not say which notebook this is."""

    def __init__(self, folder: Path, name: str, saved_at: float) -> None:
        self.name, self.saved_at, self._folder, self._notebook = name or "-", saved_at, folder, Notebook(())
        with suppress(NotebookError):  # A console, or a notebook that has been moved.
            self._notebook = read_notebook(folder / name) if saved_at else self._notebook
        self.cells = {cell.number: CodeCell(cell.text, cell.id) for cell in self._notebook.code_cells}
        self._given = {
            cell.text.strip()
            for cell in self._notebook.code_cells
            if (cell.mark("grade") or cell.mark("locked") or cell.metadata.get("editable") is False)
            and not cell.mark("solution")
        }

    def is_given(self, cell: CodeCell) -> bool:
        """Whether the cell is marked as the instructor's."""
        return cell.text.strip() in self._given

    def mark_on(self, cell: CodeCell, subject: str) -> tuple[str, tuple[str, ...]]:
        """The grader's name for the answer in a cell, and the code of its tests. The cell may be unsaved."""
        answers = [(name, self.cells[n]) for name, numbers in self._imported.cells.items() for n in numbers]
        defined = {subject} | binds_of(statement for statement in cell.work if statement.is_definition)
        same_cell = (name for name, saved in answers if "" != saved.id == cell.id)
        same_names = [
            name for name, saved in answers if saved.text == cell.text or binds_of(saved.work) & defined
        ]
        name = next(same_cell, same_names[0] if len(set(same_names)) == 1 else "")
        spec = next((spec for spec in self._imported.specs if spec.name == name), None)
        return name, tuple(code_of(check) for check in spec.checks if not check.hidden) if spec else ()

    @cached_property
    def _imported(self) -> Imported:
        try:
            return import_notebook(self._notebook, self._folder)
        except NotebookError:  # It has no grader's marks, or they are damaged.
            return Imported((), (), {}, {})


def saved_notebook(folder: Path, named: str) -> SavedNotebook:
    """The one that the front end has `named`, or else Jupyter Server. Other front ends do not say."""
    if named and os.path.isfile(named):  # noqa: PTH113 (`Path` raises for a folder that may not be read)
        folder = Path(named).parent  # VS Code can start its kernels in the workspace's folder.
    # The editor may be on Windows while the kernel is not.
    name = PureWindowsPath(named).name or Path(os.environ.get("JPY_SESSION_NAME", "")).name
    file = folder / name
    return _read(folder, name, file.stat().st_mtime if file.is_file() else 0)


_read = lru_cache(maxsize=1)(SavedNotebook)
