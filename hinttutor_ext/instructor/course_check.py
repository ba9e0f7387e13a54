"""Tries a course out before students do: its references, starters, checks, hints and notebooks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal

from hinttutor_ext.diagnosis.audit.job import audit_reference
from hinttutor_ext.diagnosis.audit.records import Audit, PlantedBug
from hinttutor_ext.diagnosis.entry import diagnose
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.files.course import KEYS, SHEETS, Course, UnknownExercise
from hinttutor_ext.exercises.files.mistakes import FileMistake, nearest
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.files.spec import ExerciseSpec, as_code
from hinttutor_ext.exercises.graders.importing import is_graded
from hinttutor_ext.exercises.identity import Exercise, assignment_of
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.instructor.batch import climb, on_all_cores
from hinttutor_ext.notebook.files import Notebook, NotebookError, read_notebook
from hinttutor_ext.notebook.magics import as_python, read_tutor_cell
from hinttutor_ext.runner.client import Failure, Runner

_MISSES_SHOWN = 8

_AUDIT_SECONDS = 60
_PREVIEWS = 2
_TYPICAL_FIRST = (
    "early_return",
    "missing_await",
    "boundary",
    "lost_accumulation",
    "off_by_one",
    "missing_case",
)


_SAFE_FORM = "Leave the tutor out of it: set `watch = true` in hinttutor.toml, and run `hinttutor enable`."

_NEEDS_THE_PACKAGE = re.compile(
    r"(?P<indent>\s*)(%\s*(re)?load_ext\s+hinttutor_ext|%\s*tutor\b|(import|from)\s+hinttutor_ext"
    r"|get_ipython\(\).*['\"](hinttutor_ext|tutor)['\"])"
)
_OTTER_SEED = re.compile(r"^\s*seed\s*:", re.MULTILINE)
_STAND_IN = re.compile(r"^except\b(?s:.*)(register_\w*magic|input_transformers)", re.MULTILINE)


@dataclass(frozen=True)
class Remark:
    kind: Literal["ok", "note", "warning", "error", "preview"]
    text: str
    details: tuple[str, ...] = ()


def check_course(folder: Path) -> Iterator[tuple[str, list[Remark]]]:
    """Remark on each file in or below the folder. Raises FileMistake for bad settings, or if it is empty."""
    files, notebooks = visible_files(folder, ".toml"), visible_files(folder, ".ipynb")
    sheets = [path for path in files if path.parent.name == SHEETS]
    if not sheets and not notebooks:
        raise FileMistake(folder, None, f"it holds no notebook and no {SHEETS}/NAME.toml")
    Course.around(folder).settings()  # A course that only watches has no exercise to read them.
    for sheet, remarks in zip(sheets, on_all_cores(_of_exercise, sheets), strict=True):
        yield (sheet.parent.parent / sheet.stem).relative_to(folder).as_posix(), remarks
    for key in (path for path in files if path.parent.name == KEYS):
        if key.stem not in (names := Course((key.parent.parent,)).sheets()):
            yield str(key), [Remark("warning", str(UnknownExercise(key.stem, nearest(key.stem, names))))]
    for path in notebooks:
        if remarks := _of_notebook(path):
            yield str(path), remarks


def visible_files(folder: Path, *suffixes: str) -> list[Path]:
    """List the files with one of the suffixes, or else all, without what Jupyter and zip tools leave."""
    paths = (path for path in folder.rglob("*") if not path.is_dir())
    paths = (path for path in paths if not suffixes or path.suffix.lower() in suffixes)
    litter = (".", "__MACOSX", "__pycache__")
    return sorted(
        p for p in paths if not any(part.startswith(litter) for part in p.relative_to(folder).parts)
    )


def _of_exercise(runner: Runner, sheet: Path) -> list[Remark]:
    course = Course.around(sheet.parent.parent)
    course.settings()  # A mistake there is the whole course's, and ends the check.
    try:
        found = assignment_of(Exercise("", sheet.stem), course, with_key=True)
    except FileMistake as mistake:
        return [Remark("error", str(mistake))]
    if found.spec is None:
        return [Remark("error", f"{sheet}: use only letters, digits, `_`, `-` and `.` before `.toml`")]
    return list(_try_out(runner, found.spec, sheet.parent.parent, found.settings))


def _try_out(runner: Runner, spec: ExerciseSpec, folder: Path, settings: Settings) -> Iterator[Remark]:
    if settings.exam:
        yield Remark("note", "`exam` is on, so students get no hints")
    audit: Audit | Failure | None = None
    if spec.reference:
        reference = _answered(spec, as_code(spec.key.reference))
        audit = runner.start(audit_reference, reference, Audit, folder=folder, seconds=_AUDIT_SECONDS).wait()
    yield _of_reference(audit)
    starter = _answered(spec, as_python(as_code(spec.sheet.starter)))
    yield _of_starter(diagnose(runner, _as_students_have_it(starter), folder))
    if isinstance(audit, Audit) and audit.bugs:
        yield _of_checks(audit)
        yield from islice(_previews(runner, spec, folder, settings, audit), _PREVIEWS)
    if not spec.checks and not spec.reference:
        yield Remark("warning", "there are no checks")


def _of_reference(audit: Audit | Failure | None) -> Remark:
    if audit is None:
        return Remark("note", "no reference for it or for an answer that it uses, so its checks are untested")
    if isinstance(audit, Failure):
        return Remark("error", f"the reference could not be run: {audit.reason}")
    outcome = audit.reference
    if outcome.failed:
        return Remark("error", "the reference fails", tuple(_failures(outcome)))
    if not outcome.checks:
        return Remark("warning", "there are no checks")
    hidden = sum(check.hidden for check in outcome.checks)
    return Remark(
        "ok", f"the reference passes (checks: {len(outcome.checks) - hidden} visible, {hidden} hidden)"
    )


def _of_starter(starter: Diagnosis) -> Remark:
    if starter.status == "error":
        return Remark("error", f"the starter could not be run: {starter.trouble}")
    if starter.status != "passed":
        return Remark("ok", "the starter does not pass")
    if starter.outcome.checks:
        return Remark("error", "the starter already passes every check that students have")
    return Remark("warning", "the starter runs, and nothing checks it")


def _of_checks(audit: Audit) -> Remark:
    missed = sorted((bug for bug in audit.bugs if not bug.caught_by), key=lambda bug: not bug.witness)
    tried = len(audit.bugs)
    text = f"the checks catch {tried - len(missed)} of {tried} small changes to the reference"
    if hidden := sum(bug.caught_by == "hidden" for bug in audit.bugs):
        text += f" ({hidden} by hidden checks alone)"
    text += "; there was no time to try more" * audit.is_cut_short
    details = [_missed(bug) for bug in missed[:_MISSES_SHOWN]]
    details += [f"and {len(missed) - _MISSES_SHOWN} more"] * (len(missed) > _MISSES_SHOWN)
    return Remark("warning" if missed else "ok", text, tuple(details))


def _missed(bug: PlantedBug) -> str:
    advice = f"This would catch it: {bug.witness}" if bug.witness else "It may be harmless."
    return f"missed, line {bug.line}: {bug.change}. {advice}"


def _failures(outcome: Outcome) -> Iterator[str]:
    if outcome.error:
        yield _raised(outcome.error)
    for check in outcome.failures:
        wrong = f"expected {check.expected}, got {check.got}"
        yield f"{check.call}: {_raised(check.error) if check.error else wrong}"


def _raised(error: Raised) -> str:
    return f"{error.kind}: {error.message}".removesuffix(": ")


def _previews(
    runner: Runner, spec: ExerciseSpec, folder: Path, settings: Settings, audit: Audit
) -> Iterator[Remark]:
    """Show the hints for planted bugs, each of another kind."""
    first_of = {bug.pattern: bug for bug in reversed(audit.bugs) if bug.caught_by == "visible"}
    shown = set()
    for kind in [*_TYPICAL_FIRST, *sorted(first_of)]:
        if bug := first_of.pop(kind, None):
            submission = _as_students_have_it(_answered(spec, bug.source))
            hinted = climb(runner, submission, folder, settings)
            if hinted.diagnosis.pattern not in shown:
                shown.add(hinted.diagnosis.pattern)
                hints = tuple(f"{advice.hint.level}. {advice.hint.text}" for advice in hinted.advice)
                yield Remark("preview", f"line {bug.line}: {bug.change}", hints)


def _answered(spec: ExerciseSpec, source: str) -> Submission:
    earlier = [
        Cell(as_code(used.key.reference), f"`{used.name}`") for used in spec.used if used.key.reference
    ]
    return spec.applied_to(Submission((*earlier, Cell(source))))


def _as_students_have_it(submission: Submission) -> Submission:
    visible = tuple(check for check in submission.checks if not check.hidden)
    return replace(submission, reference=None, checks=visible or submission.checks)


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
    """Find a line that needs the package. One under a `try` or an `if` is taken to be guarded."""
    found = (_NEEDS_THE_PACKAGE.match(line) for line in text.split("\n"))
    return next((one.string.strip() for one in found if one and not one["indent"]), None)
