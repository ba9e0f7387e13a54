"""Which exercise a cell is, with which checks and rules: for the kernel, the Hub and the commands."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import count, pairwise

from hinttutor_ext.exercises.files.course import Course, UnknownExercise
from hinttutor_ext.exercises.files.mistakes import FileMistake
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.running import code_of
from hinttutor_ext.notebook.text import tokens

MAX_HELPERS = 20

_DEFINITION = re.compile(r"^(?:async\s+)?(?:def|class)\s+(\w+)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^(\w+)\s*=(?!=)", re.MULTILINE)
_WRITTEN_OUT = re.compile(r"""\w+ *= *(?:[-\d\s.,:()\[\]{}]|"[^"]*"|'[^']*')+""")
_LINES_COMPARED = 40
_ALIKE = 0.5
_NEARLY_THE_SAME = 0.8


@dataclass(frozen=True)
class Exercise:
    """The key under which a student's work on one exercise is stored."""

    course: str
    name: str
    notebook: str = ""
    """Where it was first run, for an exercise that is known only within its notebook."""
    file: str = field(default="", compare=False)
    """The exercise file of one that was begun before it had any."""
    helpers: tuple[str, ...] = field(default=(), compare=False)
    """The exercise files of the other answers that its code runs."""

    @property
    def file_name(self) -> str:
        return self.file if self.notebook else self.name


@dataclass(frozen=True)
class Origin:
    """Where in a notebook a run came from. Its fields are stored, and an id is empty where there is none."""

    notebook: str = ""
    cell_id: str = ""
    """Of the cell that holds the answer."""
    test_cell_id: str = ""
    test_digest: str = ""
    """Of the text of the cell that tried the answer. Empty if that was the answer's own."""
    is_call: bool = False
    """That cell asserts nothing, and can fail only by raising."""

    def has_same_test(self, other: "Origin") -> bool:
        return self.test_digest == other.test_digest or "" != self.test_cell_id == other.test_cell_id


@dataclass(frozen=True)
class AnswerCell:
    """All that a kernel knows of the cell that holds an answer."""

    course: str
    notebook: str
    name: str | None
    """As its `%%tutor` line states it."""
    source: str
    origin: Origin = field(default_factory=Origin)
    mark: str = ""
    """The grader's name for it."""
    marked_checks: tuple[str, ...] = ()
    """The code of the grader's tests of it."""
    subject: str = ""
    """The name that it is watched for."""
    helpers: tuple["AnswerCell", ...] = ()
    """The other cells of its slice."""
    notebooks: tuple[str, ...] | None = None
    """Those that its folder holds."""
    cell_ids: tuple[str, ...] | None = None
    """Those that its notebook still has. Like `notebooks`, None if that is not known."""


@dataclass(frozen=True)
class LastRun:
    exercise: Exercise
    origin: Origin
    source: str


@dataclass(frozen=True)
class Assignment:
    """An exercise, with what its course's files say of it."""

    exercise: Exercise
    settings: Settings = field(default_factory=Settings)
    spec: ExerciseSpec | None = None
    unknown: UnknownExercise | None = None
    """Set where the course has exercise files, and none of this name."""
    has_hidden_checks: bool = False


def assignment_of(exercise: Exercise, course: Course, *, with_key: bool = False) -> Assignment:
    """Read an exercise's checks and rules. Raises FileMistake."""
    settings = course.settings()
    helpers = (course.find(name) for name in exercise.helpers)
    if any(isinstance(helper, ExerciseSpec) and helper.sheet.exam for helper in helpers):
        settings = replace(settings, exam=True)  # A hint here could be about that answer's code.
    found = course.find(exercise.file_name, with_key=with_key) if exercise.file_name else None
    if isinstance(found, ExerciseSpec):
        return Assignment(exercise, found.sheet.over(settings), found, None, bool(found.key.hidden_checks))
    return Assignment(exercise, settings, unknown=found if found and course.sheets() else None)


def identify(cell: AnswerCell, course: Course, last_runs: Sequence[LastRun]) -> Exercise:
    """Find a cell's exercise: by its stated name, the grader's mark, its id, what it defines, or likeness."""
    files = (helper.name or _file_of(helper, course) for helper in cell.helpers[:MAX_HELPERS])
    helpers = tuple(filter(None, files))
    if cell.name:
        return Exercise(cell.course, cell.name, helpers=helpers)
    file = _file_of(cell, course)
    filed = [run.exercise for run in last_runs if file and run.exercise.file_name == file]
    here = [run for run in last_runs if _is_in_this_notebook(run, cell)]
    known = filed[0] if filed else _known_as(cell, [r for r in here if r.exercise.notebook or not file])
    if known or file:
        return replace(known or Exercise(cell.course, file), file=file, helpers=helpers)
    taken = {run.exercise.name for run in last_runs if run in here or run.exercise.notebook == cell.notebook}
    stem = cell.mark or name_of(cell.source, cell.subject)
    name = next(name for n in count(1) if (name := stem if n == 1 else f"{stem} {n}") not in taken)
    return Exercise(cell.course, name, cell.notebook, helpers=helpers)


def name_of(source: str, subject: str = "") -> str:
    """What a cell with no name is called: after what is tested, or what it defines. It need not parse."""
    checked = [word for check in _split(source)[1] for word in check]
    variables = (word for word in checked if word in _ASSIGNMENT.findall(source))
    return subject or next(iter(_main_definitions(source)), None) or next(variables, "cell")


def has_other_tests(spec: ExerciseSpec, codes: Iterable[str]) -> bool:
    """Whether most of what a notebook tests under the exercise's name is not in the exercise."""
    own, filed = _lines_of(codes), _lines_of(map(code_of, spec.checks))
    return bool(own) and 2 * len(own & filed) <= len(own)


def _file_of(cell: AnswerCell, course: Course) -> str:
    """The exercise file that has the grader's name for the cell, or is about what the cell defines."""
    sheets, functions = course.sheets(), _functions_of(cell)
    for name in dict.fromkeys([cell.mark, cell.subject, *functions, *(sheets if functions else ())]):
        is_named = name in (cell.mark, cell.subject, *functions)
        # Another exercise's mistake is not this one's.
        with nullcontext() if is_named else suppress(FileMistake):
            spec = course.find(name) if name in sheets else None
            if not isinstance(spec, ExerciseSpec) or _is_from_another_notebook(spec, cell):
                continue
            if is_named or not spec.names.isdisjoint(functions):
                return name
    return ""


def _is_from_another_notebook(spec: ExerciseSpec, cell: AnswerCell) -> bool:
    """Many notebooks have a `q1`. A copy of the one that was imported is known by its tests."""
    if spec.origin in ("", cell.notebook):
        return False
    if cell.marked_checks:
        return has_other_tests(spec, cell.marked_checks)
    return cell.notebook != "-" and spec.origin in (cell.notebooks or ())


def _is_in_this_notebook(run: LastRun, cell: AnswerCell) -> bool:
    """Whether it was last run here, or in a notebook that has gone since, as one does when it is renamed."""
    notebook = run.origin.notebook or run.exercise.notebook
    if notebook == cell.notebook:
        return True
    has_gone = cell.notebooks is not None and notebook not in ("", "-", *cell.notebooks)
    return has_gone and (run.origin.cell_id in ("", *(cell.cell_ids or ())) or _is_same_code(run, cell))


def _known_as(cell: AnswerCell, runs: list[LastRun]) -> Exercise | None:
    origin, functions = cell.origin, _functions_of(cell)
    if origin.test_digest:  # One cell may hold several answers, each with tests of its own.
        others = _names_set_in(cell.source) - {cell.subject}
        runs = [run for run in runs if not (run.origin.test_digest and run.exercise.name in others)]
    runs = sorted(runs, key=lambda run: run.exercise.name != cell.subject)
    may_be_this_cell = [run for run in runs if _may_be_this_cell(run, cell)]
    same_test = [run for run in runs if origin.test_digest and origin.has_same_test(run.origin)]
    matches = [
        *(run for run in runs if run.exercise.name == cell.mark),
        *(run for run in runs if "" != run.origin.cell_id == origin.cell_id and not _is_replaced(run, cell)),
        *(run for name in functions for run in runs if run.exercise.name == name),
        *(run for run in same_test if cell.subject in _names_set_in(run.source)),
        *(run for run in same_test if run.origin.test_digest == origin.test_digest),
        *(run for run in may_be_this_cell if not run.origin.notebook and run.exercise.name == cell.subject),
    ]
    return matches[0].exercise if matches else _most_alike(cell, may_be_this_cell)


def _names_set_in(source: str) -> set[str]:
    return {*_DEFINITION.findall(source), *_ASSIGNMENT.findall(source)}


def _is_replaced(run: LastRun, cell: AnswerCell) -> bool:
    """Whether the cell now defines something else. A rename keeps the checks, or nearly all of the code."""
    old, new = (set(_DEFINITION.findall(source)) for source in (run.source, cell.source))
    if not (old and new and old.isdisjoint(new)):
        return False
    name = re.compile(rf"\b({'|'.join(old | new)})\b")
    before, after = (map(set, _split(name.sub("_", source))) for source in (run.source, cell.source))
    return all(len(a & b) <= _NEARLY_THE_SAME * len(a) for a, b in zip(before, after, strict=True))


def _may_be_this_cell(run: LastRun, cell: AnswerCell) -> bool:
    """Two ids tell two cells apart, unless the first has gone, as when a cell is cut and pasted."""
    has_gone = cell.cell_ids is not None and run.origin.cell_id not in cell.cell_ids
    return not (run.origin.cell_id and cell.origin.cell_id) or has_gone or _is_same_code(run, cell)


def _is_same_code(run: LastRun, cell: AnswerCell) -> bool:
    return tokens(run.source) == tokens(cell.source)


def _functions_of(cell: AnswerCell) -> list[str]:
    if not cell.origin.test_digest:
        return _main_definitions(cell.source)
    return [] if cell.subject in _ASSIGNMENT.findall(cell.source) else [cell.subject]


def _main_definitions(source: str) -> list[str]:
    """The definitions that the cell's checks are about, so that adding a helper changes nothing."""
    defined, checked = _DEFINITION.findall(source), [word for check in _split(source)[1] for word in check]
    # The name may be misspelt in the definition: that is the bug, and not another exercise.
    called = [word for word, following in pairwise(checked) if following == "(" and word.isidentifier()]
    misspelt = get_close_matches(defined[-1], called, 1, _NEARLY_THE_SAME) if defined else []
    return [word for word in checked if word in defined] or misspelt or defined[::-1]


def _most_alike(cell: AnswerCell, runs: list[LastRun]) -> Exercise | None:
    work, checks = _split(cell.source)
    scores = {}
    for run in runs:
        known_work, known_checks = _split(run.source)
        likeness, shares_a_check = _likeness(work, known_work), not set(checks).isdisjoint(known_checks)
        is_strict = (checks and known_checks) or _DEFINITION.search(cell.source)
        if shares_a_check or likeness > (_NEARLY_THE_SAME if is_strict else _ALIKE):
            scores[run.exercise] = shares_a_check + likeness
    return max(scores, key=scores.__getitem__, default=None)


def _split(source: str) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]]]:
    """The tokens of each line of work, and of each check. Data is no sign of which cell this is."""
    work, data, checks = list[tuple[str, ...]](), list[tuple[str, ...]](), list[tuple[str, ...]]()
    for line in filter(tokens, source.split("\n")):
        is_check = line.lstrip().startswith(("assert ", "assert(", ">>>"))
        (checks if is_check else data if _WRITTEN_OUT.fullmatch(line) else work).append(tuple(tokens(line)))
    return work or data, checks


def _likeness(one: list[tuple[str, ...]], other: list[tuple[str, ...]]) -> float:
    """How well the lines of the shorter cell match lines of the longer, by their neighbouring tokens."""
    shorter, longer = (
        [Counter(pairwise(["", *line, ""])) for line in lines[:_LINES_COMPARED]]
        for lines in sorted((one, other), key=len)
    )
    best = [max(2 * (a & b).total() / (a.total() + b.total()) for b in longer) for a in shorter]
    return sum(best) / max(len(shorter), len(longer) / 3, 1)


def _lines_of(codes: Iterable[str]) -> set[str]:
    lines = ("".join(tokens(line)).replace('"', "'") for code in codes for line in code.split("\n"))
    return set(filter(None, lines))
