"""Checks a whole course: its exercises, and its notebooks."""

from collections.abc import Iterator
from pathlib import Path

from hinttutor_ext.exercises.files.course import KEYS, SHEETS, Course, UnknownExercise
from hinttutor_ext.exercises.files.mistakes import FileMistake, nearest
from hinttutor_ext.exercises.notebooks.document import Notebook, NotebookError, read_notebook
from hinttutor_ext.exercises.notebooks.grading_risks import grading_risks
from hinttutor_ext.exercises.source.header import read_tutor_cell
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.tutor.batch import on_all_cores
from hinttutor_ext.tutor.findings import Finding, findings_of
from hinttutor_ext.tutor.vetting import examine

Section = tuple[str, list[Finding]]

_SAFE_FORM = "Leave the tutor out of it: set `watch = true` in hinttutor.toml, and run `hinttutor enable`."


def check_course(folder: Path) -> Iterator[Section]:
    """All that is in the folder or below it. Raises FileMistake for bad settings, or if it is empty."""
    files, notebooks = visible_files(folder, ".toml"), visible_files(folder, ".ipynb")
    sheets = [path for path in files if path.parent.name == SHEETS]
    if not sheets and not notebooks:
        raise FileMistake(folder, None, f"it holds no notebook and no {SHEETS}/NAME.toml")
    Course.around(folder).settings()  # A course that only watches has no exercise to read them.
    for sheet, findings in zip(sheets, on_all_cores(_of_exercise, sheets), strict=True):
        yield (sheet.parent.parent / sheet.stem).relative_to(folder).as_posix(), findings
    for key in (path for path in files if path.parent.name == KEYS):
        if isinstance(unknown := _sheet_of(key), UnknownExercise):
            yield str(key), [Finding("warning", str(unknown))]
    for path in notebooks:
        if findings := _of_notebook(path):
            yield str(path), findings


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


def _of_exercise(runner: Runner, sheet: Path) -> list[Finding]:
    course = Course.around(sheet.parent.parent)
    settings = course.settings()
    try:
        spec = course.find(sheet.stem, with_key=True)
    except FileMistake as mistake:
        return [Finding("error", str(mistake))]
    if isinstance(spec, UnknownExercise):
        return [Finding("error", f"{sheet}: use only letters, digits, `_`, `-` and `.` before `.toml`")]
    findings = list(findings_of(examine(runner, spec, sheet.parent.parent, settings)))
    if not spec.checks and not spec.reference:
        findings.append(Finding("warning", "there are no checks"))
    if spec.sheet.over(settings).exam:
        findings.insert(0, Finding("note", "`exam` is on, so students get no hints"))
    return findings


def _of_notebook(path: Path) -> list[Finding]:
    try:
        notebook = read_notebook(path)
    except NotebookError as error:
        return [Finding("warning", str(error))]
    findings = list(_misspelt_names(notebook, Course.around(path.parent)))
    if risks := tuple(grading_risks(notebook)):
        text = "the tutor's lines in it could change a grade"
        findings.append(Finding("warning", text, (*risks, _SAFE_FORM)))
    return findings


def _misspelt_names(notebook: Notebook, course: Course) -> Iterator[Finding]:
    names = course.sheets()
    for cell in notebook.code_cells:
        name = header.name if (header := read_tutor_cell(cell.text)) else ""
        if name and name not in names and (meant := nearest(name, names)):
            yield Finding("warning", f"cell {cell.number}: {UnknownExercise(name, meant)}")
