"""Makes exercises of an nbgrader or otter notebook."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from hinttutor_ext.exercises.files.mistakes import WrongValue
from hinttutor_ext.exercises.files.records import AnswerKey, Sheet
from hinttutor_ext.exercises.files.spec import ExerciseSpec, as_code
from hinttutor_ext.exercises.files.vetting import check_code
from hinttutor_ext.exercises.graders.nbgrader import is_for_nbgrader, nbgrader_parts
from hinttutor_ext.exercises.graders.otter import is_for_otter, otter_parts
from hinttutor_ext.exercises.graders.pairing import Pairing, TestedAnswer
from hinttutor_ext.exercises.graders.parts import Part, Skipped
from hinttutor_ext.notebook.files import Notebook, NotebookError
from hinttutor_ext.notebook.statements import text_of


@dataclass(frozen=True)
class Imported:
    specs: tuple[ExerciseSpec, ...]
    skipped: tuple[Skipped, ...]
    cells: dict[str, tuple[int, ...]]
    """The numbers of the cells that answer each question, also one that is skipped."""
    tested_in: dict[str, int]
    """The number of each question's last test cell; 0 where it has none."""


def is_graded(notebook: Notebook) -> bool:
    return is_for_nbgrader(notebook) or is_for_otter(notebook)


def import_notebook(notebook: Notebook, folder: Path | None) -> Imported:
    """`folder` is the notebook's own, where otter may keep its tests. Raises NotebookError."""
    questions = Pairing()
    for part in _parts(notebook, folder):
        questions.take(part)
    wanted, skipped = _wanted(questions.found), list(questions.skipped)
    specs: dict[TestedAnswer, ExerciseSpec] = {}
    names = _names(questions.found)
    for question, name in names.items():
        spec = _spec(name, question, specs)
        why = _fault_in(spec) if question in wanted else "it has no tests"
        if not why:
            specs[question] = spec
        elif not any(one.what == name for one in skipped):
            skipped.append(Skipped(f"{name} (cell {question.answer.cells[0]})", why))
    answers = {name: question.answer.cells for question, name in names.items()}
    tested_in = {name: question.last_test for question, name in names.items()}
    return Imported(tuple(specs.values()), tuple(skipped), answers, tested_in)


def _parts(notebook: Notebook, folder: Path | None) -> Iterator[Part]:
    match notebook.metadata:
        case {"kernelspec": {"language": str(language)}} if "python" not in language.lower():
            raise NotebookError(f"this notebook is in {language}, and the tutor knows only Python")
    if not is_graded(notebook):
        raise NotebookError("this notebook has neither nbgrader's marks nor otter's questions")
    return nbgrader_parts(notebook) if is_for_nbgrader(notebook) else otter_parts(notebook, folder)


def _wanted(questions: list[TestedAnswer]) -> set[TestedAnswer]:
    """An answer with no tests is still wanted if one with tests builds on it."""
    wanted = {question for question in questions if question.checks or question.hidden_checks}
    for question in reversed(questions):
        wanted.update(question.uses if question in wanted else ())
    return wanted


def _names(questions: list[TestedAnswer]) -> dict[TestedAnswer, str]:
    names: dict[TestedAnswer, str] = {}
    for number, question in enumerate(questions, 1):
        defined = sorted(question.defines, key=lambda name: (-"".join(question.checks).count(name), name))
        stem = re.sub(r"[^\w.-]+", "_", question.answer.name or next(iter(defined), ""))[:80].strip(".-")
        stem = stem or f"q{number}"
        taken = {name.lower() for name in names.values()}  # Some file systems ignore case.
        numbered = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
        names[question] = next(name for name in numbered if name.lower() not in taken)
    return names


def _spec(name: str, question: TestedAnswer, earlier: dict[TestedAnswer, ExerciseSpec]) -> ExerciseSpec:
    direct = [spec for other, spec in earlier.items() if other in question.uses]
    sheet = Sheet(
        task=question.task,
        uses=tuple(spec.name for spec in direct),
        setup=text_of(question.setup),
        starter=as_code(question.answer.starter),
        checks=_tidied(question.checks),
    )
    key = AnswerKey(
        reference=as_code(question.answer.reference), hidden_checks=_tidied(question.hidden_checks)
    )
    used = {one.name: one for spec in direct for one in (*spec.used, spec)}
    return ExerciseSpec(name, sheet, key, tuple(used.values()))


def _tidied(checks: list[str]) -> tuple[str, ...]:
    return tuple(as_code(check) if "\n" in check.strip() else check.strip() for check in checks)


def _fault_in(spec: ExerciseSpec) -> str:
    try:
        check_code(spec.sheet)
        check_code(spec.key)
    except WrongValue as wrong:
        return wrong.cause
    return ""
