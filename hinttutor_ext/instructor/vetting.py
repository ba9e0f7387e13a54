"""Tries an exercise out before students do: its reference, its starter, its checks and its hints."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from hinttutor_ext.diagnosis.audit.job import audit_reference
from hinttutor_ext.diagnosis.audit.records import Audit, PlantedBug
from hinttutor_ext.diagnosis.entry import diagnose
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.files.spec import ExerciseSpec, as_code
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.records import Hint
from hinttutor_ext.instructor.batch import climb
from hinttutor_ext.notebook.text import as_python
from hinttutor_ext.runner.client import Failure, Runner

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


@dataclass(frozen=True)
class Preview:
    bug: PlantedBug
    hints: tuple[Hint, ...]


@dataclass(frozen=True)
class Examination:
    starter: Diagnosis
    audit: Audit | Failure | None
    """None without a reference."""
    previews: tuple[Preview, ...]


def examine(
    runner: Runner, spec: ExerciseSpec, folder: Path | None, course: Settings | None = None
) -> Examination:
    settings = spec.sheet.over(course or Settings())
    audit: Audit | Failure | None = None
    if spec.reference:
        reference = _answered(spec, as_code(spec.key.reference))
        audit = runner.start(audit_reference, reference, Audit, folder=folder, seconds=_AUDIT_SECONDS).wait()
    starter = _answered(spec, as_python(as_code(spec.sheet.starter)))
    found = diagnose(runner, _as_students_have_it(starter), folder)
    previews = _previews(runner, spec, folder, settings, audit.bugs if isinstance(audit, Audit) else ())
    return Examination(replace(found, fix=None), audit, tuple(islice(previews, _PREVIEWS)))


def _previews(
    runner: Runner, spec: ExerciseSpec, folder: Path | None, settings: Settings, bugs: tuple[PlantedBug, ...]
) -> Iterator[Preview]:
    """Each of another kind of bug."""
    first_of = {bug.pattern: bug for bug in reversed(bugs) if bug.caught_by == "visible"}
    shown = set()
    for kind in [*_TYPICAL_FIRST, *sorted(first_of)]:
        if bug := first_of.pop(kind, None):
            submission = _as_students_have_it(_answered(spec, bug.source))
            hinted = climb(runner, submission, folder, settings)
            if hinted.diagnosis.pattern not in shown:
                shown.add(hinted.diagnosis.pattern)
                yield Preview(bug, tuple(advice.hint for advice in hinted.advice))


def _answered(spec: ExerciseSpec, source: str) -> Submission:
    earlier = [
        Cell(as_code(used.key.reference), f"`{used.name}`") for used in spec.used if used.key.reference
    ]
    return spec.applied_to(Submission((*earlier, Cell(source))))


def _as_students_have_it(submission: Submission) -> Submission:
    visible = tuple(check for check in submission.checks if not check.hidden)
    return replace(submission, reference=None, checks=visible or submission.checks)
