"""Reviews one file: a row for each answer in it."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.identity import Assignment
from hinttutor_ext.exercises.outcome import HIDDEN, Outcome
from hinttutor_ext.instructor.batch import HintedDiagnosis, climb
from hinttutor_ext.instructor.review.answers import Answers, Request, SubmittedAnswer, find_answers
from hinttutor_ext.runner.client import Runner

_READING_SECONDS = 20
_SHARE_OF_BUDGET = 0.5
"""Most of a review's time goes on searches that find nothing."""
_LEVEL = 2
"""The student has no panel to climb the ladder in, so the hint starts at the line."""


@dataclass(frozen=True)
class Review:
    folder: Path
    """Where the submissions are."""
    assignments: dict[str, Assignment]
    """By name. With none, each file is held to its own checks."""
    settings: Settings
    course_folder: Path


@dataclass(frozen=True)
class Row:
    file: str
    exercise: str = ""
    status: str = "error"
    pattern: str = ""
    basis: str = ""
    cell: int | None = None
    line: int | None = None
    code: str = ""
    failing: tuple[str, ...] = ()
    """What was tried by each check that fails, or else the kind of exception."""
    hint: str = ""
    trouble: str = ""
    """Why the status is `error`."""


def review_file(runner: Runner, review: Review, path: Path) -> list[Row]:
    file = path.relative_to(review.folder).as_posix()
    try:
        return _rows(runner, review, path, Row(file))
    except Exception as fault:  # One file must not cost the others their rows.
        return [Row(file, trouble=f"the tutor failed on it ({type(fault).__name__})")]


def _rows(runner: Runner, review: Review, path: Path, blank: Row) -> list[Row]:
    specs = tuple(found.spec for found in review.assignments.values() if found.spec)
    request = Request(os.fsencode(path.absolute()), specs)
    answers = runner.start(find_answers, request, Answers, folder=None, seconds=_READING_SECONDS).wait()
    if not isinstance(answers, Answers):
        return [replace(blank, trouble=f"it could not be read: {answers and answers.reason}")]
    if not answers.found:
        nothing = "it answers none of the exercises" if specs else "it holds no checks"
        return [replace(blank, trouble=answers.trouble or nothing)]
    folder = review.course_folder if specs else path.parent
    rows: dict[str, Row] = {}
    for answer in answers.found:
        if answer.exercise in rows and rows[answer.exercise].status != "passed":
            continue  # Another version of this answer has failed already.
        own = found.settings if (found := review.assignments.get(answer.exercise)) else review.settings
        own = replace(own, highest_level=min(own.highest_level or _LEVEL, _LEVEL))
        hinted = HintedDiagnosis(Diagnosis("not_started"), ())
        if answer.is_started:
            hinted = climb(runner, answer.submission, folder, own, share=_SHARE_OF_BUDGET)
        rows[answer.exercise] = _row(blank, answer, hinted)
    return list(rows.values())


def _row(blank: Row, answer: SubmittedAnswer, hinted: HintedDiagnosis) -> Row:
    diagnosis = hinted.diagnosis
    row = replace(blank, exercise=answer.exercise, status=diagnosis.status)
    if diagnosis.status == "error":
        return replace(row, trouble=f"it could not be run: {diagnosis.trouble}")
    if diagnosis.status in ("passed", "not_started"):
        return row
    row = replace(
        row,
        pattern=diagnosis.pattern or "unclassified",
        basis=diagnosis.basis or "",
        failing=_failing(diagnosis.outcome),
        hint=hinted.advice[-1].hint.text,
    )
    if place := diagnosis.place:
        return replace(row, cell=answer.cells[place.cell] or None, line=place.line, code=place.code)
    return row


def _failing(outcome: Outcome) -> tuple[str, ...]:
    calls = tuple(HIDDEN if check.hidden else check.call for check in outcome.failures)
    return calls or ((outcome.error.kind,) if outcome.error else ())
