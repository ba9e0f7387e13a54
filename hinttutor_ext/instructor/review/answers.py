"""Finds the answers in one file, as a run from top to bottom has them when their tests come.

It runs nothing, but is a confined job, since the file may be hostile.
"""

import builtins
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from hinttutor_ext.exercises.files.mistakes import nearest
from hinttutor_ext.exercises.files.spec import ExerciseSpec, as_checks, as_code, names_asked_by
from hinttutor_ext.exercises.identity import has_other_tests
from hinttutor_ext.exercises.running import code_of
from hinttutor_ext.exercises.starter import is_blank
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.instructor.review.submitted import SubmittedFile, read_submitted
from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.magics import as_python
from hinttutor_ext.notebook.names import names_in
from hinttutor_ext.notebook.slices import Slice, supplying
from hinttutor_ext.notebook.statements import ANY_NAME, Statement, binds_of, needs_of, statements_of, text_of
from hinttutor_ext.runner.trials import Trials
from hinttutor_ext.tutor.runs import version_of


@dataclass(frozen=True)
class Request:
    path: bytes
    """The file system's own, which need not be UTF-8."""
    specs: tuple[ExerciseSpec, ...]


@dataclass(frozen=True)
class SubmittedAnswer:
    exercise: str
    submission: Submission
    cells: tuple[int, ...]
    """The number in the notebook of each of the submission's cells; 0 in a script."""
    is_started: bool = True


@dataclass(frozen=True)
class Answers:
    found: tuple[SubmittedAnswer, ...] = ()
    trouble: str = ""


def find_answers(request: Request, trials: Trials) -> Answers:
    try:
        file = read_submitted(Path(os.fsdecode(request.path)))
        specs = request.specs or tuple(_with_least_setup(spec, file) for spec in file.own_specs)
        found = _to_exercises(file, [spec for spec in specs if spec.checks])
        return Answers(tuple(found if request.specs else found or _to_own_checks(file)))
    except (ValueError, OSError) as error:
        return Answers(trouble=str(error))
    except (RecursionError, MemoryError):
        return Answers(trouble="its code is nested too deeply for Python to read")


def _to_exercises(file: SubmittedFile, specs: list[ExerciseSpec]) -> list[SubmittedAnswer]:
    cells = {spec.name: _answering(file, spec, _end(file, spec)) for spec in specs}
    if not any(cells.values()):  # Nothing has the right name, which may be the very bug.
        near = {name: number for number in file.cells for name in file.defined_in(number)}
        meant = ((spec.name, nearest(name, near, likeness=0.8)) for spec in specs for name in spec.names)
        whole = (
            spec.name for spec in specs if (len(specs) == 1 and file.is_script) or spec.name == file.name
        )
        cells = {name: [near[one]] for name, one in meant if one} or {
            name: list(file.cells) for name in whole
        }
    return [one for spec in specs if cells.get(spec.name) for one in _versions(file, cells[spec.name], spec)]


def _versions(file: SubmittedFile, numbers: list[int], spec: ExerciseSpec) -> Iterator[SubmittedAnswer]:
    """The answer as its last test finds it, and as each earlier test does that finds other code."""
    yield (last := _answer(file, numbers, spec, _end(file, spec)))
    for end, written in file.tests.get(spec.name, {}).items() if _marked(file, spec) else ():
        if end < max(last.cells) and (earlier := _answering(file, spec, end)):
            own, answer = as_checks(written), _answer(file, earlier, spec, end)
            if checks := tuple(check for check in spec.checks if check in own):
                yield replace(answer, submission=replace(answer.submission, checks=checks))


def _marked(file: SubmittedFile, spec: ExerciseSpec) -> tuple[int, ...]:
    """Another notebook's `q1` is not this exercise."""
    own = [code_of(check) for one in file.own_specs if one.name == spec.name for check in one.checks]
    return () if spec.origin and has_other_tests(spec, own) else file.marked.get(spec.name, ())


def _end(file: SubmittedFile, spec: ExerciseSpec) -> int:
    """The last cell that counts: the grader's last test, or else the student's own, or a second try below."""
    if _marked(file, spec):
        return max(file.tests.get(spec.name) or file.cells)
    names, is_defined = spec.names, False
    end = last = max(file.cells, default=0)
    for number, cell in file.cells.items():
        is_defined = is_defined or bool(names & file.defined_in(number))
        if is_defined and any(names & check.needs for check in cell.checks):
            end = number
        elif any(statement.is_definition and names & statement.binds for statement in cell.work):
            end = last
    return end


def _names(file: SubmittedFile, spec: ExerciseSpec) -> set[str]:
    marked = set[str]().union(*map(file.defined_in, _marked(file, spec)))
    return marked & names_asked_by(spec.checks) or spec.names


def _answering(file: SubmittedFile, spec: ExerciseSpec, end: int) -> list[int]:
    """The last cell to define each name that the checks ask about. One that cannot run replaces nothing."""
    numbers = sorted((n for n in file.cells if n <= end), key=lambda number: bool(file.cells[number].done))
    names = _names(file, spec)
    latest = {name: number for number in numbers for name in file.defined_in(number) & names}
    marked = _marked(file, spec)
    return sorted({*latest.values(), *(marked if _is_a_program(spec) or not latest else ())})


def _answer(file: SubmittedFile, numbers: list[int], spec: ExerciseSpec, end: int) -> SubmittedAnswer:
    given = {statement.text for statement in statements_of(spec.setup)}
    cells = {n: CodeCell(cell.text) for n, cell in file.cells.items() if n <= end or n in numbers}
    for number, cell in cells.items():  # The student's asserts do not count, and the setup runs once.
        cell.checks |= {s for s in cell.statements if s.text in given and number not in numbers}
    names = _names(file, spec)
    is_script = all(cells[number].is_script(name) for number in numbers for name in names)
    found = Slice(list(cells.values()), with_attempts=is_script)
    for cell in (cells[number] for number in numbers):
        if _is_a_program(spec) or not cell.done:
            found.keep(cell, cell.work)
            continue
        for name in names:
            found.keep_answer(cell, name)
        # A crash above the answer would keep it from being made, and one below it would not.
        line = max((statement.lines.start for statement in found.kept[cell]), default=None)
        rest = [s for s in cell.work if line is None or (s.lines.start < line and not file.is_script)]
        found.keep(cell, rest if spec.sheet.inputs else list(_without_input(rest)))
    found.require({*names_asked_by(spec.checks), ANY_NAME})
    if is_script:
        _keep_near_misses(found, names_in(spec.setup).bound)
    submission, used = _as_submission(found, cells, numbers[-1])
    own, starter = (Cell(as_python(text)) for text in (cells[numbers[-1]].text, as_code(spec.sheet.starter)))
    is_untouched = is_blank(own.source) or version_of((own,)) == version_of((starter,))
    return SubmittedAnswer(spec.name, spec.applied_to(submission), used, is_started=not is_untouched)


def _to_own_checks(file: SubmittedFile) -> Iterator[SubmittedAnswer]:
    for name, numbers in file.self_checked().items():
        cells, last_cell = [c for n, c in file.cells.items() if n <= numbers[-1]], file.cells[numbers[-1]]
        asked = needs_of(last_cell.checks)
        is_script = all(cell.is_script(one) for cell in cells for one in asked) and last_cell.is_script()
        found = Slice(cells, with_attempts=is_script)
        for cell in (file.cells[number] for number in numbers):
            last = max((check.lines.start for check in cell.checks), default=-1)
            below = list(_without_input([s for s in cell.statements if s.lines.start > last]))
            found.keep(cell, [s for s in cell.statements if s.lines.start <= last] + below)
        found.require([ANY_NAME])
        if is_script:
            _keep_near_misses(found, set())
        yield SubmittedAnswer(name, *_as_submission(found, file.cells, numbers[-1]))


def _keep_near_misses(found: Slice[CodeCell], given: set[str]) -> None:
    """Nothing is imported here, so any `from` line may be the one that lacks a missing name."""
    if ANY_NAME not in given | binds_of(found.statements()):
        for name in sorted(found.outside - given - {*dir(builtins), "display", "get_ipython"}):
            found.keep_near_misses(name, lambda statement: statement.text.startswith("from "))


def _as_submission(
    found: Slice[CodeCell], cells: dict[int, CodeCell], main: int
) -> tuple[Submission, tuple[int, ...]]:
    numbers = {cell: number for number, cell in cells.items()}
    used = found.in_order(last=cells[main])
    labelled = (
        Cell(cell.only(found.kept[cell]), "" if cell is cells[main] else f"cell {numbers[cell]}")
        for cell in used
    )
    return Submission(tuple(labelled)), tuple(numbers[cell] for cell in used)


def _is_a_program(spec: ExerciseSpec) -> bool:
    return any(check.kind == "output" for check in spec.checks)


def _without_input(statements: list[Statement]) -> Iterator[Statement]:
    """Nobody is there to answer `input()`, so what depends on it is left out."""
    unknown = {"input"}
    for statement in statements:
        if statement.needs & unknown:
            unknown |= statement.binds
        if statement.is_definition or not statement.nodes or not statement.needs & unknown:
            yield statement


def _with_least_setup(spec: ExerciseSpec, file: SubmittedFile) -> ExerciseSpec:
    """Take the student's own helpers and second tries out of a setup that was read from their notebook."""
    answers = {name for cells in file.marked.values() for n in cells for name in file.defined_in(n)}
    given = [statement for statement in statements_of(spec.setup) if not statement.binds & answers]
    needed = supplying(names_asked_by(spec.checks) - _names(file, spec), given)
    return replace(spec, sheet=replace(spec.sheet, setup=text_of(needed), starter=""))
