"""One answer as it was last run: which cell it is, and all of its checks together."""

import ast
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.files.spec import as_code, names_asked_by
from hinttutor_ext.exercises.identity import AnswerCell, Origin
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.running import code_of
from hinttutor_ext.kernel.answers.checker import Checker
from hinttutor_ext.kernel.answers.otter import otter_tests_of
from hinttutor_ext.kernel.answers.program import Program
from hinttutor_ext.kernel.answers.roles import Roles, Subject, find_subject
from hinttutor_ext.kernel.answers.test_cells import TestCell, read_test_cell
from hinttutor_ext.kernel.capture.cell_run import CellRun
from hinttutor_ext.kernel.journal import RanCell
from hinttutor_ext.kernel.state.report import with_state
from hinttutor_ext.notebook.statements import binds_of, needs_of
from hinttutor_ext.notebook.text import tokens
from hinttutor_ext.tutor.records import Work


class Answer:
    def __init__(
        self, roles: Roles, subject: Subject, run: CellRun | None = None, test: TestCell | None = None
    ) -> None:
        """Without a `test`, the cell that ran is taken whole. Without a `run`, only other checks judge it."""
        self.roles, self.subject, self._run, self._test = roles, subject, run, test
        ran = roles.current
        self.is_watched = not (run and ran.header)
        self.program = Program(roles, subject.cell, subject.defined_as) if test else Program(roles, ran)
        self._calls = [
            statement for statement in ran.statements if statement in ran.checks and not statement.is_check
        ]
        self.checks = test.checks if test else tuple(Check(call.text) for call in self._calls)
        """The notebook's own, other than the asserts in the program."""
        self._doctests = run.doctests if run else []
        self.program.require(names_asked_by([*self.checks, *self._doctests]))
        self.origin = Origin(roles.saved.name, subject.cell.id)
        if test and test.question:  # One cell may check several questions, and several cells the one.
            self.origin = replace(self.origin, test_digest=digest_of(test.question))
        elif subject.cell is not ran:
            self.origin = replace(
                self.origin, test_cell_id=ran.id, test_digest=digest_of(ran.text), is_call=not ran.checks
            )

    @property
    def has_own_checks(self) -> bool:
        return bool(self.checks or self.roles.current.checks or self._doctests)

    @property
    def all_checks(self) -> tuple[Check, ...]:
        """The notebook's own, with the asserts that a `%%tutor` cell leaves in the program."""
        asserts = (Check(s.text) for s in self.roles.current.statements if s.is_check and not self._test)
        return *self.checks, *asserts

    @cached_property
    def outcome(self) -> Outcome:
        """Of the notebook's own run. To ask for it numbers the program's lines, which closes the slice."""
        if self._test:
            return self._test.outcome(self.program.find_line)
        return (
            self._run.outcome(self.program.find_line, [[call] for call in self._calls])
            if self._run
            else Outcome()
        )

    def describe(self, course: Path) -> AnswerCell:
        """All that tells which exercise this is."""
        saved, journal = self.roles.saved, self.roles.journal
        ids = {cell.id for cell in (*saved.cells.values(), *journal.cells)} - journal.deleted
        own = self._describe(course, self.subject.cell, self.subject.name)
        if self._test and self._test.question:
            own = replace(own, mark=self._test.question, marked_checks=tuple(map(code_of, self.checks)))
        return replace(
            own,
            name=self.roles.current.name or own.name,
            origin=self.origin,
            helpers=tuple(self._describe(course, cell, name) for cell, name in self.program.helpers),
            notebooks=tuple(file.name for file in course.glob("*.ipynb")),
            cell_ids=tuple(ids) if saved.cells else None,
        )

    def check(
        self, checker: Checker, stated: tuple[Check, ...], others: list[Check], again: list[Check]
    ) -> tuple[Work, BaseException | None]:
        """Run the exercise's checks and the stated ones. Also returns what should fail a `%%tutor` cell.

        `others` are those of other test cells, which a fix must keep passing. Some may be run `again`.
        """
        spec = checker.spec
        self.program.require(
            names_asked_by([*spec.checks, *stated, *others]),
            whole=any(check.kind == "output" for check in (*spec.checks, *stated)),
        )
        outcome, failure = self.outcome, None
        if self.origin.is_call and not outcome.failed:  # That a call works is no pass.
            outcome = Outcome()
        if not (outcome.error or (self.is_watched and outcome.failed)):
            known = {tuple(tokens(check.source)) for check in self.checks}
            due = [check for check in (*spec.checks, *again) if tuple(tokens(check.source)) not in known]
            own, failure = checker.run([*self._doctests, *stated])
            filed, filed_failure = checker.run(due if outcome.checks or not self.is_watched else [])
            outcome += own + filed
            # A cell that does not name the exercise ran before that had a file, and must go on running.
            failure = failure or (filed_failure if self.roles.current.name else None)
        submission = self.program.submission(
            spec, (*self.checks, *others, *stated), with_values=outcome.failed
        )
        work = Work(
            with_state(replace(submission, observed=outcome), self.roles, is_tested=self._test is not None),
            Path.cwd(),
            starter=as_code(spec.sheet.starter),
            origin=self.origin,
            is_watched=self.is_watched,
            revision=spec.revision,
        )
        return work, failure

    def can_repeat(self, test: RanCell) -> bool:
        """Whether an earlier test cell is still there, and would find its data as it did then."""
        cells = self.roles.journal.cells
        if not (test.id and test.checks and test in cells):
            return False
        data = {name for name in needs_of(test.statements) if not callable(self.roles.namespace.get(name))}
        since = (cell for cell in cells[cells.index(test) :] if cell is not self.subject.cell)
        return not any(data & (s.binds | s.changes) for cell in since for s in cell.statements)

    def prints_with(self, call: str) -> bool:
        """Whether this `print(...)` is one of the cell's own."""
        calls = (
            node for s in self.subject.cell.statements for node in s.walk() if isinstance(node, ast.Call)
        )
        return call.startswith("print(") and call in map(ast.unparse, calls)

    def _describe(self, course: Path, cell: RanCell, subject: str) -> AnswerCell:
        saved = self.roles.saved
        mark, checks = saved.mark_on(cell, subject if self.origin.test_digest else "")
        return AnswerCell(str(course), saved.name, cell.name, cell.source, Origin(), mark, checks, subject)


def answers_in(run: CellRun, roles: Roles) -> list[Answer]:
    """The answers that a finished cell is about: its own, or those that it tests. Raises StandsBack."""
    cell, answers = run.cell, []
    if not (tests := otter_tests_of(run)) and _only_tests(run, roles):
        tests, cell.is_test = [read_test_cell(run)], bool(cell.checks)
    for test in tests:
        test = test.led_by(roles.lead_of(names_asked_by(test.checks)))
        if subject := find_subject(roles, test):
            answers.append(Answer(roles, subject, run, test))
    if answers or (tests and not cell.header):
        return answers
    is_a_test = cell.header and cell.checks and not binds_of(cell.work)
    name = roles.subject_among(needs_of(cell.statements)) if is_a_test else None
    tested = roles.source_of(name) if name else None
    return [
        Answer(
            roles, Subject(name, tested) if name and tested else Subject(roles.variable_of(cell), cell), run
        )
    ]


def digest_of(text: str) -> str:
    return sha256(repr(tokens(text)).encode()).hexdigest()[:16]


def _only_tests(run: CellRun, roles: Roles) -> bool:
    """Whether the cell only tries out an answer that is in another."""
    cell = run.cell
    if cell.header:  # Its asserts go on after a failure, so they stay in the program.
        return not all(check.is_check for check in cell.checks) and not roles.holds_its_own_answer()
    if cell.checks and cell.stopped_at != 0:
        return not roles.holds_its_own_answer()
    if binds_of(cell.work) or any(isinstance(node, ast.Assign) for s in cell.work for node in s.nodes):
        return False
    if run.error and not run.entered_a_function:
        return isinstance(run.error, NameError) and roles.is_defined_above(run.error.name or "")
    name = roles.subject_among(needs_of(cell.work)) or ""
    is_called = (name, "(") in pairwise(tokens(cell.source))  # One that is handed to `apply` is put to work.
    return is_called and callable(roles.namespace.get(name))
