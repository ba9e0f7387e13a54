"""One submitted file, a notebook, a script or otter's zip of a notebook, as numbered cells."""

import re
import tokenize
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.graders.importing import import_notebook
from hinttutor_ext.exercises.identity import name_of
from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.files import (
    MAX_NOTEBOOK_BYTES,
    Notebook,
    NotebookError,
    parse_notebook,
    read_notebook,
)
from hinttutor_ext.notebook.statements import binds_of, needs_of

SUFFIXES = (".ipynb", ".py", ".zip")
MAX_CODE_CHARACTERS = 500_000

_NOT_UTF_8 = "it is not UTF-8 text. Save it as UTF-8"
_CHECK = re.compile(r"^\s*(assert\b|>>> )", re.MULTILINE)


@dataclass(frozen=True)
class SubmittedFile:
    name: str
    cells: dict[int, CodeCell]
    """By their numbers in the notebook, without a grader's test cells. A script is cell 0."""
    marked: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The cells that a grader's marks or `%%tutor NAME` give to each exercise."""
    tests: dict[str, dict[int, list[str]]] = field(default_factory=dict)
    """The cells at which a run from top to bottom judges each of those, with a grader's checks there."""
    own_specs: tuple[ExerciseSpec, ...] = ()
    """The exercises that the notebook's own tests make."""

    @property
    def is_script(self) -> bool:
        return 0 in self.cells

    def defined_in(self, number: int) -> set[str]:
        return binds_of(statement for statement in self.cells[number].work if not statement.is_import)

    def self_checked(self) -> dict[str, tuple[int, ...]]:
        """Each cell that holds checks, under the name that the tutor would give it in a notebook."""
        given = {cells[-1]: name for name, cells in self.marked.items()}
        found: dict[str, tuple[int, ...]] = {}
        for number, cell in self.cells.items():
            if _CHECK.search(cell.source):
                used = set() if self.defined_in(number) else needs_of(cell.statements)
                answer = [
                    self.cells[n].source for n in self.cells if n < number and self.defined_in(n) & used
                ]
                name = given.get(number) or name_of("".join(answer[-1:]) + cell.source)
                found[name] = (*found.get(name, ()), number)
        return found


def read_submitted(path: Path) -> SubmittedFile:
    """Raises ValueError or OSError, with the cause."""
    if path.is_symlink() or not path.is_file():
        raise ValueError("it is a link, or not an ordinary file")
    if path.suffix.lower() == ".py":
        return SubmittedFile(path.stem, {0: CodeCell(_read_script(path))})
    notebook = _read_zip(path) if path.suffix.lower() == ".zip" else read_notebook(path)
    _check_size(sum(len(cell.text) for cell in notebook.code_cells))
    cells = {cell.number: CodeCell(cell.text) for cell in notebook.code_cells}
    named = {cell.name: {number: list[str]()} for number, cell in cells.items() if cell.name}
    marked = {name: tuple(numbers) for name, numbers in named.items()}
    try:
        imported = import_notebook(notebook, path.parent)
    except NotebookError:  # It has no grader's marks, or the student has damaged them.
        return SubmittedFile(path.stem, cells, marked, named)
    tests = {cell.number for cell in notebook.code_cells if cell.mark("grade") and not cell.mark("solution")}
    return SubmittedFile(
        path.stem,
        {number: cell for number, cell in cells.items() if number not in tests},
        imported.cells | marked,
        named | {name: own for name, own in imported.tests.items() if any(own)},
        # What the importer takes for a reference is here the student's own answer.
        tuple(ExerciseSpec(spec.name, spec.sheet) for spec in imported.specs),
    )


def _read_zip(path: Path) -> Notebook:
    try:
        with ZipFile(path) as archive:
            names = (name for name in archive.namelist() if name.lower().endswith(".ipynb"))
            notebooks = [name for name in names if not re.search(r"(^|/)(\.|__MACOSX)", name)]
            if len(notebooks) != 1:
                raise ValueError(f"it holds {len(notebooks)} notebooks, where otter's holds one. Unzip it")
            with archive.open(notebooks[0]) as file:
                return parse_notebook(file.read(MAX_NOTEBOOK_BYTES + 1))
    except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:  # RuntimeError: it has a password.
        raise ValueError(f"it cannot be unzipped: {error}") from None


def _read_script(path: Path) -> str:
    try:
        with tokenize.open(path) as file:
            text = file.read(MAX_CODE_CHARACTERS + 1)
    except (SyntaxError, UnicodeDecodeError):
        raise ValueError(_NOT_UTF_8) from None
    _check_size(len(text))
    if "\0" in text:
        raise ValueError(_NOT_UTF_8)
    return text


def _check_size(characters: int) -> None:
    if characters > MAX_CODE_CHARACTERS:
        raise ValueError(f"it has more than {MAX_CODE_CHARACTERS:,} characters of code")
