"""Makes exercises of an nbgrader or otter notebook: pairs each answer with its tests and their setup."""

import builtins
import doctest
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hinttutor_ext.exercises.files.mistakes import WrongValue
from hinttutor_ext.exercises.files.reading import check_code
from hinttutor_ext.exercises.files.records import AnswerKey, Sheet
from hinttutor_ext.exercises.files.spec import ExerciseSpec, as_code
from hinttutor_ext.exercises.graders.nbgrader import is_for_nbgrader, nbgrader_parts
from hinttutor_ext.exercises.graders.otter import is_for_otter, otter_parts
from hinttutor_ext.exercises.graders.parts import GivenCode, GradedAnswer, GraderTest, Part, Skipped, TaskText
from hinttutor_ext.exercises.graders.scripts import as_separate_checks
from hinttutor_ext.notebook.files import Notebook, NotebookError
from hinttutor_ext.notebook.magics import as_python
from hinttutor_ext.notebook.slices import supplying
from hinttutor_ext.notebook.statements import Statement, binds_of, needs_of, statements_of, text_of
from hinttutor_ext.notebook.text import parse

_GRADER_NAMES = {"otter", "grader", "hinttutor_ext", "get_ipython"}


@dataclass(eq=False)
class TestedAnswer:
    answer: GradedAnswer
    task: str
    setup: list[Statement]
    defines: set[str]
    checks: list[str] = field(default_factory=list)
    hidden_checks: list[str] = field(default_factory=list)
    uses: list["TestedAnswer"] = field(default_factory=list)
    tests: dict[int, list[str]] = field(default_factory=dict)


class Pairing:
    """Pairs each answer with its tests, as it takes a notebook's parts in their order."""

    def __init__(self) -> None:
        self.found: list[TestedAnswer] = []
        self.skipped: list[Skipped] = []
        self._prose: list[str] = []
        self._setup: list[Statement] = []
        # What must run after an answer: given code that reads one, and what tests leave for later tests.
        self._after: list[Statement] = []
        self._hidden_after: list[Statement] = []

    def take(self, part: Part) -> None:
        match part:
            case TaskText():
                self._prose.append(part.text.strip())
            case GivenCode():
                self._take_given(part.code)
            case GradedAnswer():
                self._take_answer(part)
            case GraderTest():
                self._take_test(part)
            case Skipped():
                self.skipped.append(part)

    def _take_given(self, code: str) -> None:
        for statement in statements_of(code) if parse(code) else ():
            is_about_tools = (statement.needs | statement.binds) & _GRADER_NAMES
            if is_about_tools or statement.is_check or not (statement.binds or statement.changes):
                continue
            late = binds_of(self._after).union(*(tested.defines for tested in self.found))
            reads_an_answer = statement.needs & late - binds_of(self._setup)
            (self._after if reads_an_answer else self._setup).append(statement)

    def _take_answer(self, answer: GradedAnswer) -> None:
        statements = statements_of(answer.reference or as_python(answer.starter))
        tested = TestedAnswer(answer, _task_in(self._prose), list(self._setup), binds_of(statements))
        needed = needs_of(statements)
        tested.uses = self._definers(needed | needs_of(supplying(needed, self._after)))
        self.found.append(tested)
        self._prose = []

    def _take_test(self, test: GraderTest) -> None:
        own = statements_of(_code_of(test))
        if not self.found or (parse(text_of(own)) is None):
            why = "this test is not Python" if self.found else "no answer comes before this test"
            self.skipped.append(Skipped(f"cell {test.cell}", why))
            return
        earlier = self._after + self._hidden_after * test.hidden
        lead = supplying(needs_of(own) - self.found[-1].defines, earlier)
        lead = [statement for statement in lead if not statement.binds & self.found[-1].defines]
        self._attach(test, lead, needs_of([*lead, *own]) - binds_of(self._setup))
        if not test.stands_alone:
            (self._hidden_after if test.hidden else self._after).extend(s for s in own if not s.is_check)
        self._prose = []

    def _attach(self, test: GraderTest, lead: list[Statement], needed: set[str]) -> None:
        definers = self._definers(needed)
        unknown = needed - set(dir(builtins)).union(*(tested.defines for tested in definers))
        tested = self._target_of(test, definers, unknown)
        if not tested.answer.reference:  # A starter may be blank, so that only its tests name the answer.
            tested.defines |= unknown
        tested.uses += [other for other in definers if self.found.index(other) < self.found.index(tested)]
        tested.setup = list(self._setup)
        checks = [_led_by(lead, code) for code in as_separate_checks(test.code)]
        (tested.hidden_checks if test.hidden else tested.checks).extend(checks)
        tested.tests.setdefault(test.cell, []).extend(checks)

    def _target_of(self, test: GraderTest, definers: list[TestedAnswer], unknown: set[str]) -> TestedAnswer:
        latest = self.found[-1]
        named = [
            tested for tested in self.found if test.answer_name and tested.answer.name == test.answer_name
        ]
        is_for_latest = unknown or not latest.defines or not definers
        return named[-1] if named else latest if is_for_latest else definers[-1]

    def _definers(self, names: set[str]) -> list[TestedAnswer]:
        latest = {name: tested for tested in self.found for name in tested.defines & names}
        return [tested for tested in self.found if tested in latest.values()]


def _task_in(prose: list[str]) -> str:
    """Take the text from the last heading on: the rest introduces the notebook, or ends another task."""
    starts = [n for n, text in enumerate(prose) if re.search(r"^(#+ |\*\*Question)", text, re.MULTILINE)]
    return "\n\n".join(filter(None, prose[max(starts, default=0) :])).removeprefix("---").strip()


def _code_of(test: GraderTest) -> str:
    if not test.code.startswith(">>>"):
        return test.code
    return "".join(example.source for example in doctest.DocTestParser().get_examples(test.code))


def _led_by(lead: list[Statement], code: str) -> str:
    if code.startswith(">>>"):
        return "".join(">>> " + s.text.rstrip().replace("\n", "\n... ") + "\n" for s in lead) + code
    return text_of(lead) + code


@dataclass(frozen=True)
class Imported:
    specs: tuple[ExerciseSpec, ...]
    skipped: tuple[Skipped, ...]
    cells: dict[str, tuple[int, ...]]
    """The numbers of the cells that hold each answer, also one that is skipped."""
    tests: dict[str, dict[int, list[str]]]
    """The checks of each answer, by the number of their cell."""


def is_graded(notebook: Notebook) -> bool:
    return is_for_nbgrader(notebook) or is_for_otter(notebook)


def import_notebook(notebook: Notebook, folder: Path | None) -> Imported:
    """Make a notebook's exercises. Otter may keep its tests in `folder`. Raises NotebookError."""
    pairing = Pairing()
    for part in _parts(notebook, folder):
        pairing.take(part)
    wanted, skipped = _wanted(pairing.found), list(pairing.skipped)
    specs: dict[TestedAnswer, ExerciseSpec] = {}
    names = _names(pairing.found)
    for tested, name in names.items():
        spec = _spec(name, tested, specs)
        why = _fault_in(spec) if tested in wanted else "it has no tests"
        if not why:
            specs[tested] = spec
        elif not any(one.what == name for one in skipped):
            skipped.append(Skipped(f"{name} (cell {tested.answer.cells[0]})", why))
    cells = {name: tested.answer.cells for tested, name in names.items()}
    tests = {name: tested.tests for tested, name in names.items()}
    return Imported(tuple(specs.values()), tuple(skipped), cells, tests)


def _parts(notebook: Notebook, folder: Path | None) -> Iterator[Part]:
    match notebook.metadata:
        case {"kernelspec": {"language": str(language)}} if "python" not in language.lower():
            raise NotebookError(f"this notebook is in {language}, and the tutor knows only Python")
    if not is_graded(notebook):
        raise NotebookError("this notebook has neither nbgrader's marks nor otter's questions")
    return nbgrader_parts(notebook) if is_for_nbgrader(notebook) else otter_parts(notebook, folder)


def _wanted(answers: list[TestedAnswer]) -> set[TestedAnswer]:
    """Pick the answers that have tests, and those that they build on."""
    wanted = {tested for tested in answers if tested.checks or tested.hidden_checks}
    for tested in reversed(answers):
        wanted.update(tested.uses if tested in wanted else ())
    return wanted


def _names(answers: list[TestedAnswer]) -> dict[TestedAnswer, str]:
    names: dict[TestedAnswer, str] = {}
    for number, tested in enumerate(answers, 1):
        defined = sorted(tested.defines, key=lambda name: (-"".join(tested.checks).count(name), name))
        stem = re.sub(r"[^\w.-]+", "_", tested.answer.name or next(iter(defined), ""))[:80].strip(".-")
        stem = stem or f"q{number}"
        taken = {name.lower() for name in names.values()}  # Some file systems ignore case.
        numbered = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
        names[tested] = next(name for name in numbered if name.lower() not in taken)
    return names


def _spec(name: str, tested: TestedAnswer, earlier: dict[TestedAnswer, ExerciseSpec]) -> ExerciseSpec:
    direct = [spec for other, spec in earlier.items() if other in tested.uses]
    sheet = Sheet(
        task=tested.task,
        uses=tuple(spec.name for spec in direct),
        setup=text_of(tested.setup),
        starter=as_code(tested.answer.starter),
        checks=_tidied(tested.checks),
    )
    key = AnswerKey(reference=as_code(tested.answer.reference), hidden_checks=_tidied(tested.hidden_checks))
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
