"""A notebook file as cells of text."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from hinttutor_ext.notebook.text import plain_source

MAX_NOTEBOOK_BYTES = 50_000_000
_OLD_FORMAT = (
    "this notebook is older than Jupyter's format 4. Open it in Jupyter and save it,"
    " or run: jupyter nbconvert --to notebook --inplace FILE"
)


class NotebookError(ValueError):
    """Its text is the cause, without the file's name."""


@dataclass(frozen=True)
class NotebookCell:
    number: int
    """From 1, over cells of all kinds."""
    kind: str
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)
    output: str = ""
    """What it printed when it last ran, and its value."""
    id: str = ""

    def mark(self, name: str) -> Any:
        """One of nbgrader's marks, such as `solution`."""
        marks = self.metadata.get("nbgrader")
        return marks.get(name) if isinstance(marks, dict) else None


@dataclass(frozen=True)
class Notebook:
    cells: tuple[NotebookCell, ...]
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def code_cells(self) -> list[NotebookCell]:
        return [cell for cell in self.cells if cell.kind == "code"]


@dataclass(frozen=True)
class _StoredOutput:
    text: str | list[str] = ""
    data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _StoredCell:
    cell_type: str
    source: str | list[str] = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    outputs: list[_StoredOutput] = field(default_factory=list)
    id: object = ""


@dataclass(frozen=True)
class _Stored:
    cells: list[_StoredCell]
    metadata: dict[str, Any] = field(default_factory=dict)


def read_notebook(path: Path) -> Notebook:
    """Raises NotebookError."""
    try:
        with path.open("rb") as file:
            return parse_notebook(file.read(MAX_NOTEBOOK_BYTES + 1))
    except OSError as error:
        raise NotebookError(error.strerror or str(error)) from None


def parse_notebook(data: bytes) -> Notebook:
    """Raises NotebookError."""
    if len(data) > MAX_NOTEBOOK_BYTES:
        raise NotebookError(f"a notebook may have at most {MAX_NOTEBOOK_BYTES:,} bytes. Clear its outputs")
    if not data.strip():
        raise NotebookError("the file is empty")
    try:
        content = json.loads(data)
        if "worksheets" in content:
            raise NotebookError(_OLD_FORMAT)
        stored = msgspec.convert(content, _Stored)
        return Notebook(tuple(_cell(n, cell) for n, cell in enumerate(stored.cells, 1)), stored.metadata)
    except NotebookError:
        raise
    except UnicodeDecodeError:
        raise NotebookError("this is not UTF-8 text. Save it from Jupyter again") from None
    except (ValueError, TypeError, RecursionError, msgspec.ValidationError) as error:
        raise NotebookError(f"this is not a notebook in Jupyter's format 4: {error}") from None


def _cell(number: int, cell: _StoredCell) -> NotebookCell:
    output = "".join("".join(one.text) + "".join(one.data.get("text/plain", "")) for one in cell.outputs)
    text = plain_source("".join(cell.source))
    return NotebookCell(number, cell.cell_type, text, cell.metadata, plain_source(output), str(cell.id))
