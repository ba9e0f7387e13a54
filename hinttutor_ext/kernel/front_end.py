"""What the front end sends with a cell: the cells that were deleted, and those that its editor shows."""

from typing import Any

from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.text import plain_source

_NAME = "hinttutor"
"""Of the lab extension's entry in a request's metadata, and of the payload that asks for the next."""


def deleted_cells(shell: Any) -> list[str]:
    """JupyterLab tells of them with the next cell that it runs."""
    return list(_metadata(shell).get("deletedCells") or ())


def cells_in_editor(shell: Any) -> list[CodeCell]:
    """The notebook's code cells, from the top. There are none unless the lab extension has sent them."""
    try:
        return [CodeCell(plain_source(text), str(key)) for key, text in _metadata(shell).get(_NAME, ())]
    except (AttributeError, TypeError, ValueError):  # Another version of the extension sent them.
        return []


def error_asked_about(shell: Any) -> str:
    """Where the toolbar button is running the cell again, the name of the error that ended it before."""
    return str(_metadata(shell).get(f"{_NAME}Asked", ""))


def file_in_vs_code(shell: Any) -> str:
    """VS Code puts the notebook's path in a variable as the kernel starts, where `%reset` deletes it."""
    path = shell.user_ns.get("__vsc_ipynb_file__")
    return path if isinstance(path, str) else ""


def ask_for_cells(shell: Any) -> None:
    """The lab extension sends the cells only to a kernel whose last reply asked for them."""
    if "cellId" in _metadata(shell):  # A console would complain of a payload that it does not know.
        shell.payload_manager.write_payload({"source": _NAME})


def _metadata(shell: Any) -> dict[str, Any]:
    parent = shell.get_parent() if hasattr(shell, "kernel") else {}
    return (parent or {}).get("metadata") or {}
