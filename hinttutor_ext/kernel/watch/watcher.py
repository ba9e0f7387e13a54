"""Decides what a finished cell means for which exercise, and says as little as it can."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.kernel.desk import Desk
from hinttutor_ext.kernel.source.definitions import Definitions
from hinttutor_ext.kernel.watch import errors, signs
from hinttutor_ext.kernel.watch.journal import Entry, Journal
from hinttutor_ext.kernel.watch.ledger import Ledger
from hinttutor_ext.kernel.watch.otter import otter_trial
from hinttutor_ext.kernel.watch.program import Program
from hinttutor_ext.kernel.watch.roles import Roles
from hinttutor_ext.kernel.watch.subjects import Subject, find_subject, is_blank
from hinttutor_ext.kernel.watch.trials import Trial, needs_of_checks, trial_of
from hinttutor_ext.kernel.watch.watched_run import WatchedRun
from hinttutor_ext.notebook.statements import binds_of, needs_of
from hinttutor_ext.tutor.records import Exercise


class Watcher:
    def __init__(
        self, journal: Journal, definitions: Definitions, namespace: dict[str, Any], desk: Desk
    ) -> None:
        self._journal, self._definitions, self._namespace, self._desk = journal, definitions, namespace, desk
        self._ledgers: dict[Exercise, Ledger] = defaultdict(Ledger)
        self._exercises: dict[str, str] = {}
        """For each name that checks are about, its exercise: otter's question, or else that name."""
        self._trusted: set[str] = set()

    @property
    def awaits_a_fix(self) -> bool:
        """Whether even a cell with no checks could end a failure by working."""
        return any(ledger.raised_in for ledger in self._ledgers.values())

    def take(self, run: WatchedRun) -> None:
        cell, error = run.entry, run.error
        roles = Roles(self._journal, self._namespace, cell)
        if error and not cell.checks and errors.is_no_bug(error, self._namespace):
            return
        if run.otter_tests and not error:
            for test_file in run.otter_tests:
                self._take_trial(roles, otter_trial(test_file))
        elif self._is_a_trial(roles, error):
            cell.is_test = bool(cell.checks)
            self._take_trial(roles, trial_of(cell, run.recorder.readings, error))
        else:
            self._take_answer(roles, run)

    def _is_a_trial(self, roles: Roles, error: BaseException | None) -> bool:
        """Whether the cell only tries out an answer that is in another."""
        cell = roles.current
        if cell.checks and cell.stopped_at != 0:
            return not roles.holds_its_own_answer()
        if binds_of(cell.work) or (error and not errors.entered_a_function(error, self._namespace)):
            return False
        return callable(self._namespace.get(roles.subject_among(needs_of(cell.work)) or ""))

    def _take_trial(self, roles: Roles, trial: Trial) -> None:
        trial = trial.led_by(roles.lead_of(trial.needs))
        if not (subject := find_subject(roles, trial, self._exercises)):
            return
        self._exercises[subject.name] = trial.question or self._exercises.get(subject.name, subject.name)
        exercise = self._desk.exercise_called(self._exercises[subject.name])
        program = Program(roles, subject, trial.needs, self._trusted)
        outcome, ledger = Outcome(trial.results(program.find_line)), self._ledgers[exercise]
        if outcome.failed:
            self._trusted.discard(subject.name)
            ledger.note_failure(trial, outcome.failures[0].call, subject.name)
            checks = trial.checks + ledger.other_checks(trial)
            submission = program.with_surroundings(self._definitions, needs_of_checks(checks))
            self._desk.take_watched(exercise, replace(submission, checks=checks, observed=outcome))
        elif ledger.note_pass(trial, roles.current.source, self._desk.status(exercise)):
            self._trusted.add(subject.name)
            self._desk.take_watched(exercise, replace(program.code, observed=outcome))

    def _take_answer(self, roles: Roles, run: WatchedRun) -> None:
        cell = roles.current
        if is_blank(cell.source) or _stopped_at_an_import(cell):
            return
        exercise = self._exercise_in(cell)
        program = Program(roles, Subject("", cell), set(), self._trusted)
        outcome, ledger = run.outcome(program), self._ledgers[exercise]
        if outcome.failed:
            ledger.raised_in = "answer"
            submission = program.with_surroundings(self._definitions, set())
            self._desk.take_watched(exercise, replace(submission, observed=outcome))
        elif (outcome.checks or ledger.raised_in == "answer") and ledger.note_clean_run(
            self._desk.status(exercise)
        ):
            self._desk.take_watched(exercise, replace(program.code, observed=outcome))

    def _exercise_in(self, cell: Entry) -> Exercise:
        statements = [statement for statement in cell.work if not signs.is_import(statement)]
        names = [name for statement in statements for name in sorted(statement.binds)]
        if known := [self._exercises[name] for name in names if name in self._exercises]:
            return self._desk.exercise_called(known[-1])
        if names and not cell.checks and not any(map(signs.is_definition, statements)):
            return self._desk.exercise_called(names[-1])
        return self._desk.exercise_like(cell.source)


def _stopped_at_an_import(cell: Entry) -> bool:
    """A package that is not installed is no bug in the student's code."""
    unfinished = (statement for statement in cell.statements if not cell.has_finished(statement))
    return bool(cell.stopped_at) and any(map(signs.is_import, [*unfinished][:1]))
