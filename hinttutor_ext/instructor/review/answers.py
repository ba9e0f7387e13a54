"""Finds the answers in one file. It runs nothing, but is a confined job, since the file may be hostile."""

import os
from dataclasses import dataclass
from pathlib import Path

from hinttutor_ext.exercises.files.mistakes import nearest
from hinttutor_ext.exercises.files.spec import ExerciseSpec, as_code
from hinttutor_ext.exercises.starter import is_blank
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.instructor.review.excerpts import excerpt, names_of, with_least_setup
from hinttutor_ext.instructor.review.submitted import SubmittedFile, read_submitted
from hinttutor_ext.notebook.text import as_python
from hinttutor_ext.runner.trials import Trials
from hinttutor_ext.tutor.runs import version_of


@dataclass(frozen=True)
class Request:
    path: bytes
    """The file system's own, which need not be UTF-8."""
    specs: tuple[ExerciseSpec, ...]


@dataclass(frozen=True)
class Answer:
    exercise: str
    submission: Submission
    cells: tuple[int, ...]
    """The number in the notebook of each of the submission's cells; 0 in a script."""
    is_started: bool = True


@dataclass(frozen=True)
class Answers:
    found: tuple[Answer, ...] = ()
    trouble: str = ""


def find_answers(request: Request, trials: Trials) -> Answers:
    try:
        paper = read_submitted(Path(os.fsdecode(request.path)))
        found = _to_exercises(paper, request.specs or tuple(map(with_least_setup, paper.own_specs)))
        return Answers(tuple(found if request.specs else found or _to_own_checks(paper)))
    except (ValueError, OSError) as error:
        return Answers(trouble=str(error))
    except (RecursionError, MemoryError):
        return Answers(trouble="its code is nested too deeply for Python to read")


def _to_exercises(paper: SubmittedFile, specs: tuple[ExerciseSpec, ...]) -> list[Answer]:
    specs = tuple(spec for spec in specs if spec.checks)
    cells = {spec.name: paper.answering(spec.name, names_of(spec)) for spec in specs}
    if not any(cells.values()):
        cells = _last_resort(paper, specs)
    return [_answer(paper, cells[spec.name], spec) for spec in specs if cells.get(spec.name)]


def _answer(paper: SubmittedFile, numbers: tuple[int, ...], spec: ExerciseSpec) -> Answer:
    submission, cells = excerpt(paper, numbers, spec)
    own, starter = submission.cells[-1], Cell(as_python(as_code(spec.sheet.starter)))
    is_untouched = is_blank(own.source) or version_of((own,)) == version_of((starter,))
    return Answer(spec.name, submission, cells, is_started=not is_untouched)


def _last_resort(paper: SubmittedFile, specs: tuple[ExerciseSpec, ...]) -> dict[str, tuple[int, ...]]:
    """Nothing has the right name, which may be the very bug."""
    near = {name: number for number in paper.cells for name in paper.defined_in(number)}
    cells: dict[str, tuple[int, ...]] = {
        spec.name: (near[meant],)
        for spec in specs
        for name in names_of(spec)
        if (meant := nearest(name, near, likeness=0.8))
    }
    is_plain = len(specs) == 1 and paper.is_script
    return cells or {spec.name: tuple(paper.cells) for spec in specs if is_plain or spec.name == paper.name}


def _to_own_checks(paper: SubmittedFile) -> list[Answer]:
    return [Answer(name, *excerpt(paper, cells, None)) for name, cells in paper.self_checked().items()]
