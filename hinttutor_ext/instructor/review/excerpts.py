"""Cuts a submitted file down to one answer and what it needs, so that a crash elsewhere costs it nothing."""

import builtins
from collections.abc import Iterable
from dataclasses import replace

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.files.spec import ExerciseSpec, as_code
from hinttutor_ext.exercises.running import headline
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.instructor.review.submitted import SubmittedFile
from hinttutor_ext.notebook.statements import Statement, binds_of, needs_of, statements_of, supplying, text_of
from hinttutor_ext.notebook.text import as_python


def names_of(spec: ExerciseSpec) -> set[str]:
    """What the checks expect an answer to define."""
    asked = _asked_by(spec.checks) - binds_of(statements_of(spec.setup))
    own = binds_of(statements_of(as_code(spec.key.reference) or as_python(as_code(spec.sheet.starter))))
    return asked & own or asked - set(dir(builtins)).union(*map(names_of, spec.used))


def with_least_setup(spec: ExerciseSpec) -> ExerciseSpec:
    """For an exercise read from a submission, where other cells may hold the student's own helpers."""
    needed = supplying(_asked_by(spec.checks), statements_of(spec.setup))
    return replace(spec, sheet=replace(spec.sheet, setup=text_of(needed), starter=""))


def excerpt(
    paper: SubmittedFile, numbers: tuple[int, ...], spec: ExerciseSpec | None
) -> tuple[Submission, tuple[int, ...]]:
    """Lines keep their numbers. With an exercise, the student's own asserts do not count."""
    kept = set(_needed(paper, numbers, spec))
    used = [n for n, statements in paper.statements.items() if n in numbers or kept.intersection(statements)]
    cells = tuple(Cell(_only(kept, paper, n), label="" if n == numbers[-1] else f"cell {n}") for n in used)
    return spec.applied_to(Submission(cells)) if spec else Submission(cells), tuple(used)


def _needed(paper: SubmittedFile, numbers: tuple[int, ...], spec: ExerciseSpec | None) -> list[Statement]:
    own = [s for n in numbers for s in paper.statements[n] if not (spec and s.is_check)]
    asked = _asked_by(spec.checks if spec else ())
    is_a_program = not spec or any(check.kind == "output" for check in spec.checks)
    if paper.is_script and not is_a_program:
        own = supplying(asked, own) if asked & binds_of(own) else own
    given = {statement.text for statement in statements_of(spec.setup if spec else "")}
    earlier = [s for n in paper.cells if n < numbers[-1] and n not in numbers for s in paper.statements[n]]
    earlier = [statement for statement in earlier if not statement.is_check and statement.text not in given]
    return [*supplying(needs_of(own) | (asked - binds_of(own)), earlier), *own]


def _asked_by(checks: Iterable[Check]) -> set[str]:
    codes = [c.source if c.kind == "script" else headline(c).call for c in checks if c.kind != "output"]
    return needs_of(statement for code in codes for statement in statements_of(code))


def _only(kept: set[Statement], paper: SubmittedFile, number: int) -> str:
    dropped = {line for s in paper.statements[number] if s not in kept for line in s.lines}
    return "\n".join("" if n in dropped else line for n, line in enumerate(paper.cells[number].split("\n")))
