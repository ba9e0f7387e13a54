"""Checks a whole course: its exercises, and its notebooks."""

import re
from collections.abc import Iterator
from pathlib import Path

from hinttutor_ext.exercises.files.course import KEYS, SHEETS, Course, UnknownExercise
from hinttutor_ext.exercises.files.mistakes import FileMistake, nearest
from hinttutor_ext.exercises.graders.importing import is_graded
from hinttutor_ext.instructor.batch import on_all_cores
from hinttutor_ext.instructor.remarks import Remark, remarks_on
from hinttutor_ext.instructor.vetting import examine
from hinttutor_ext.notebook.files import Notebook, NotebookError, read_notebook
from hinttutor_ext.notebook.text import read_tutor_cell
from hinttutor_ext.runner.client import Runner

Section = tuple[str, list[Remark]]

_SAFE_FORM = "Leave the tutor out of it: set `watch = true` in hinttutor.toml, and run `hinttutor enable`."

_NEEDS_THE_PACKAGE = re.compile(
    r"(?P<indent>\s*)(%\s*(re)?load_ext\s+hinttutor_ext|%\s*tutor\b|(import|from)\s+hinttutor_ext"
    r"|get_ipython\(\).*['\"](hinttutor_ext|tutor)['\"])"
)
_OTTER_SEED = re.compile(r"^\s*seed\s*:", re.MULTILINE)
_STAND_IN = re.compile(r"^except\b(?s:.*)(register_\w*magic|input_transformers)", re.MULTILINE)


def check_course(folder: Path) -> Iterator[Section]:
    """All that is in the folder or below it. Raises FileMistake for bad settings, or if it is empty."""
    files, notebooks = visible_files(folder, ".toml"), visible_files(folder, ".ipynb")
    sheets = [path for path in files if path.parent.name == SHEETS]
    if not sheets and not notebooks:
        raise FileMistake(folder, None, f"it holds no notebook and no {SHEETS}/NAME.toml")
    Course.around(folder).settings()  # A course that only watches has no exercise to read them.
    for sheet, remarks in zip(sheets, on_all_cores(_of_exercise, sheets), strict=True):
        yield (sheet.parent.parent / sheet.stem).relative_to(folder).as_posix(), remarks
    for key in (path for path in files if path.parent.name == KEYS):
        if isinstance(unknown := _sheet_of(key), UnknownExercise):
            yield str(key), [Remark("warning", str(unknown))]
    for path in notebooks:
        if remarks := _of_notebook(path):
            yield str(path), remarks


def visible_files(folder: Path, *suffixes: str) -> list[Path]:
    """With one of the suffixes, or else any. Leaves out what Jupyter and zip tools leave behind."""
    paths = (path for path in folder.rglob("*") if not path.is_dir())
    paths = (path for path in paths if not suffixes or path.suffix.lower() in suffixes)
    litter = (".", "__MACOSX", "__pycache__")
    return sorted(
        p for p in paths if not any(part.startswith(litter) for part in p.relative_to(folder).parts)
    )


def _sheet_of(key: Path) -> Path | UnknownExercise:
    sheets = Course((key.parent.parent,)).sheets()
    return sheets.get(key.stem) or UnknownExercise(key.stem, nearest(key.stem, sheets))


def _of_exercise(runner: Runner, sheet: Path) -> list[Remark]:
    course = Course.around(sheet.parent.parent)
    settings = course.settings()
    try:
        spec = course.find(sheet.stem, with_key=True)
    except FileMistake as mistake:
        return [Remark("error", str(mistake))]
    if isinstance(spec, UnknownExercise):
        return [Remark("error", f"{sheet}: use only letters, digits, `_`, `-` and `.` before `.toml`")]
    remarks = list(remarks_on(examine(runner, spec, sheet.parent.parent, settings)))
    if not spec.checks and not spec.reference:
        remarks.append(Remark("warning", "there are no checks"))
    if spec.sheet.over(settings).exam:
        remarks.insert(0, Remark("note", "`exam` is on, so students get no hints"))
    return remarks


def _of_notebook(path: Path) -> list[Remark]:
    try:
        notebook = read_notebook(path)
    except NotebookError as error:
        return [Remark("warning", str(error))]
    remarks = list(_misspelt_names(notebook, Course.around(path.parent)))
    if risks := tuple(grading_risks(notebook)):
        text = "the tutor's lines in it could change a grade"
        remarks.append(Remark("warning", text, (*risks, _SAFE_FORM)))
    return remarks


def _misspelt_names(notebook: Notebook, course: Course) -> Iterator[Remark]:
    names = course.sheets()
    for cell in notebook.code_cells:
        name = header.name if (header := read_tutor_cell(cell.text)) else ""
        if name and name not in names and (meant := nearest(name, names)):
            yield Remark("warning", f"cell {cell.number}: {UnknownExercise(name, meant)}")


def grading_risks(notebook: Notebook) -> Iterator[str]:
    has_stand_in = False
    is_seeded = any(cell.kind == "raw" and _OTTER_SEED.search(cell.text) for cell in notebook.cells)
    for cell in notebook.code_cells if is_graded(notebook) else ():
        if read_tutor_cell(cell.text) and not has_stand_in:
            yield f"cell {cell.number}: without the package, `%%tutor` keeps the whole cell from running"
        elif is_seeded and read_tutor_cell(cell.text):
            yield f"cell {cell.number}: otter leaves its `seed` out of a cell that starts with `%%tutor`"
        elif line := _unguarded_line(cell.text):
            yield f"cell {cell.number}: without the package, `{line}` stops the cell with an error"
        has_stand_in = has_stand_in or ("tutor" in cell.text and bool(_STAND_IN.search(cell.text)))


def _unguarded_line(text: str) -> str | None:
    """One under a `try` or an `if` is taken to be guarded."""
    found = (_NEEDS_THE_PACKAGE.match(line) for line in text.split("\n"))
    return next((one.string.strip() for one in found if one and not one["indent"]), None)
