"""Checks a whole course: its exercises, and its notebooks."""

from collections.abc import Iterator
from pathlib import Path

from hinttutor_ext.exercises.files.course import KEYS, SHEETS, Course, UnknownExercise
from hinttutor_ext.exercises.files.mistakes import FileMistake, nearest
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.notebooks.document import Notebook, NotebookError, read_notebook
from hinttutor_ext.exercises.notebooks.grading_risks import grading_risks
from hinttutor_ext.exercises.source.header import read_tutor_cell
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.tutor.batch import on_all_cores
from hinttutor_ext.tutor.findings import Finding, findings_of
from hinttutor_ext.tutor.vetting import examine

Section = tuple[str, list[Finding]]

_SAFE_FORM = "Leave the tutor out of it: set `watch = true` in hinttutor.toml, and run `hinttutor enable`."


def check_course(course: Course) -> Iterator[Section]:
    """Raises FileMistake for the course's own settings, or where there is nothing to check."""
    settings, names, folder = course.settings(), course.sheets(), course.folders[0]
    notebooks = visible_files(folder, ".ipynb")
    if not names and not notebooks:
        raise FileMistake(folder, None, f"it holds no notebook and no {SHEETS}/NAME.toml")
    yield from on_all_cores(lambda runner, name: (name, _of_exercise(runner, course, settings, name)), names)
    for key in sorted((folder / KEYS).glob("*.toml")):
        if key.stem not in names:
            yield str(key), [Finding("warning", str(UnknownExercise(key.stem, nearest(key.stem, names))))]
    for path in notebooks:
        if findings := _of_notebook(path):
            yield str(path), findings


def visible_files(folder: Path, *suffixes: str) -> list[Path]:
    """Leaves out what Jupyter and zip tools leave behind, such as `.ipynb_checkpoints`."""
    paths = (path for path in folder.rglob("*") if path.suffix.lower() in suffixes and not path.is_dir())
    litter = (".", "__MACOSX", "__pycache__")
    return sorted(
        p for p in paths if not any(part.startswith(litter) for part in p.relative_to(folder).parts)
    )


def _of_exercise(runner: Runner, course: Course, settings: Settings, name: str) -> list[Finding]:
    try:
        spec = course.find(name, with_key=True)
    except FileMistake as mistake:
        return [Finding("error", str(mistake))]
    if isinstance(spec, UnknownExercise):
        return [Finding("error", str(spec))]
    findings = list(findings_of(examine(runner, spec, course.sheets()[name].parent.parent, settings)))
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
        text = "it would be graded differently on a machine without hinttutor-ext"
        findings.append(Finding("warning", text, (*risks, _SAFE_FORM)))
    return findings


def _misspelt_names(notebook: Notebook, course: Course) -> Iterator[Finding]:
    names = course.sheets()
    for cell in notebook.code_cells:
        name = header.name if (header := read_tutor_cell(cell.text)) else ""
        if name and name not in names and (meant := nearest(name, names)):
            yield Finding("warning", f"cell {cell.number}: {UnknownExercise(name, meant)}")
