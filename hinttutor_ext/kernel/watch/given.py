"""The cells that the saved notebook marks as the instructor's."""

from functools import lru_cache
from pathlib import Path

from hinttutor_ext.kernel.source.stale import notebook_path
from hinttutor_ext.notebook.files import NotebookError, read_notebook


def is_given(text: str) -> bool:
    """False wherever the front end does not say which notebook this is: the code alone must then tell."""
    file = Path(notebook_path())
    try:
        return text.strip() in _given_cells(file, file.stat().st_mtime_ns)
    except (OSError, NotebookError):
        return False


@lru_cache(maxsize=1)
def _given_cells(file: Path, saved_at: int) -> frozenset[str]:
    return frozenset(
        cell.text.strip()
        for cell in read_notebook(file).code_cells
        if (cell.mark("grade") or cell.mark("locked") or cell.metadata.get("editable") is False)
        and not cell.mark("solution")
    )
