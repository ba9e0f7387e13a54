"""One submitted file, notebook or script, as numbered cells of plain Python."""

import re
import tokenize
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.graders.importing import import_notebook
from hinttutor_ext.notebook.files import NotebookError, read_notebook
from hinttutor_ext.notebook.statements import Statement, binds_of, statements_of
from hinttutor_ext.notebook.text import as_python, read_tutor_cell
from hinttutor_ext.tutor.identity import name_exercise

MAX_CODE_CHARACTERS = 500_000

_NOT_UTF_8 = "it is not UTF-8 text. Save it as UTF-8"
_CHECK = re.compile(r"^\s*(assert\b|>>> )", re.MULTILINE)
_IMPORT = re.compile(r"(import|from)\s")


@dataclass(frozen=True)
class SubmittedFile:
    name: str
    cells: dict[int, str]
    """By their numbers in the notebook. A script is cell 0."""
    marked: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The cells that a grader's marks or `%%tutor NAME` give to each exercise."""
    own_specs: tuple[ExerciseSpec, ...] = ()
    """The exercises that the notebook's own tests make."""

    @property
    def is_script(self) -> bool:
        return 0 in self.cells

    @cached_property
    def statements(self) -> dict[int, list[Statement]]:
        return {number: statements_of(source) for number, source in self.cells.items()}

    def defined_in(self, number: int) -> set[str]:
        return binds_of(s for s in self.statements[number] if not s.is_check and not _IMPORT.match(s.text))

    def answering(self, exercise: str, names: set[str]) -> tuple[int, ...]:
        """The marked cells, or else the last to define each of the names that the checks ask about."""
        latest = {name: number for number in self.cells for name in self.defined_in(number) & names}
        return self.marked.get(exercise) or tuple(sorted(set(latest.values())))

    def self_checked(self) -> dict[str, tuple[int, ...]]:
        """Each cell that holds checks, under the name that the tutor would give it in a notebook."""
        given = {cells[-1]: name for name, cells in self.marked.items()}
        checked = {number: source for number, source in self.cells.items() if _CHECK.search(source)}
        found: dict[str, tuple[int, ...]] = {}
        for number, source in checked.items():
            name = given.get(number) or name_exercise(source, {})
            earlier = [n for n in self.cells if n < number and self.defined_in(n) & _words(source)]
            if number not in given and not self.defined_in(number) and earlier:
                name = name_exercise(self.cells[earlier[-1]] + source, {})
            found[name] = (*found.get(name, ()), number)
        return found


def read_submitted(path: Path) -> SubmittedFile:
    """Raises ValueError or OSError, with the cause."""
    if path.is_symlink() or not path.is_file():
        raise ValueError("it is a link, or not an ordinary file")
    if path.suffix.lower() == ".py":
        return SubmittedFile(path.stem, {0: as_python(_read_script(path))})
    notebook = read_notebook(path)
    _check_size(sum(len(cell.text) for cell in notebook.code_cells))
    cells = {cell.number: as_python(cell.text) for cell in notebook.code_cells}
    headers = {cell.number: read_tutor_cell(cell.text) for cell in notebook.code_cells}
    marked: dict[str, tuple[int, ...]] = {one.name: (n,) for n, one in headers.items() if one and one.name}
    try:
        imported = import_notebook(notebook, path.parent)
    except NotebookError:  # It has no grader's marks, or the student has damaged them.
        return SubmittedFile(path.stem, cells, marked)
    # What the importer takes for a reference is here the student's own answer.
    specs = tuple(ExerciseSpec(spec.name, spec.sheet) for spec in imported.specs)
    return SubmittedFile(path.stem, cells, imported.cells | marked, specs)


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


def _words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))
