"""The tutor that runs beside the student's code."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from hinttutor_ext.diagnosis.evidence.run import Comparison
from hinttutor_ext.diagnosis.records import Diagnosis, Evidence
from hinttutor_ext.exercises.files.course import Course
from hinttutor_ext.exercises.identity import (
    AnswerCell,
    Assignment,
    Exercise,
    LastRun,
    assignment_of,
    identify,
)
from hinttutor_ext.hints.records import HintRequest, Mark
from hinttutor_ext.tutor.bugs import main_failure, weak_spots_of
from hinttutor_ext.tutor.coach import Coach, TemplateCoach
from hinttutor_ext.tutor.diagnoses import recall_diagnosis, record_diagnosis
from hinttutor_ext.tutor.events import (
    Answered,
    Explained,
    Held,
    Hinted,
    Ran,
    Rated,
    Skipped,
    Stated,
    Withdrawn,
)
from hinttutor_ext.tutor.gates import next_level, refuse_hint, seconds_left
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.hypotheses import pointed_line
from hinttutor_ext.tutor.records import ExerciseStatus, GivenHint, Rules, WeakSpot, Work
from hinttutor_ext.tutor.refusals import (
    KeepTrying,
    NotNow,
    Refusal,
    Unavailable,
    Unreadable,
    reading_files,
    refuse_text,
)
from hinttutor_ext.tutor.runs import awaits_its_cell, describe_run, is_news, is_repeat, submission_of
from hinttutor_ext.tutor.searches import BackgroundSearch, OwnWorker, Searcher, Searches
from hinttutor_ext.tutor.stated import StatedCheck, read_statement
from hinttutor_ext.tutor.store.log import Store

Compare = Callable[[Ran, Ran], Comparison | None]


class LocalTutor:
    """Implements `Tutor`. The rules and the coach are asked for at each use, so a setting holds at once."""

    def __init__(
        self,
        store: Store,
        rules: Callable[[Exercise], Rules],
        coach: Callable[[], Coach] = TemplateCoach,
        clock: Callable[[], float] = time.time,
        searcher: Searcher | None = None,
    ) -> None:
        self._store, self._rules, self._coach, self._clock = store, rules, coach, clock
        self._record = partial(record_diagnosis, store, clock)
        self._searches = Searches(searcher or OwnWorker(), self._record, lambda: coach().wake())

    def identify(self, cell: AnswerCell) -> Assignment:
        with reading_files():
            course = Course.around(Path(cell.course))
            return assignment_of(identify(cell, course, self._last_runs(cell, [cell.course])), course)

    def awaited(self, course: str) -> tuple[str, ...]:
        runs = self._store.last_runs(course) if self._store.path.exists() else {}
        keys = ((run.origin.cell_id, exercise.name) for exercise, run in runs.items() if awaits_its_cell(run))
        return tuple(filter(None, chain.from_iterable(keys)))

    def submit(self, exercise: Exercise, work: Work) -> ExerciseStatus:
        rules = self._rules(exercise)
        with self._store.writing(exercise) as log:
            last = log.history.last_run
            run = describe_run(work, last, rules, self._clock())
            if last and is_repeat(run, last):
                run = last
            elif not work.is_watched or is_news(run, last):
                log.add(run)
        # After a pass, the search of the last failure runs on: the weak spots need its pattern.
        if (run.state == "failing" or run.is_doubted) and not run.typo and not rules.exam:
            self._searches.start(exercise, run, work)
        return self._status(exercise, log.history)

    def status(self, exercise: Exercise, *, wait: bool = False) -> ExerciseStatus:
        history, search = self._history(exercise), self._searches.of(exercise)
        if wait and search and (history.ladder.latest or search.run.is_doubted):
            search.join()
            history = self._history(exercise)
        return self._status(exercise, history)

    def hint(self, exercise: Exercise, hypothesis: str) -> Hinted | Refusal:
        with self._store.writing(exercise) as log:
            history = log.history
            hypothesis = hypothesis.strip() or history.held
            refusal = refuse_hint(history, self._rules(exercise), self._clock(), hypothesis)
            if isinstance(refusal, KeepTrying) and hypothesis != history.held:
                log.add(Held(at=self._clock(), hypothesis=hypothesis))
        if refusal:
            return refusal
        if not (search := self._search_of(exercise, history.last_run)):
            return NotNow("run_again")
        if diagnosis := search.wait():
            return self._give_hint(exercise, search, diagnosis, hypothesis)
        was_replaced = self._searches.of(exercise) is not search
        return self.hint(exercise, hypothesis) if was_replaced else NotNow("run_again")

    def answer(self, exercise: Exercise, text: str) -> Answered | Refusal:
        from hinttutor_ext.tutor.answers import answer_to

        status = self.status(exercise, wait=True)
        if not status.takes_answer:
            return NotNow("exam" if status.exam else "no_question")
        if refusal := refuse_text(text):
            return refusal
        search = self._search_of(exercise, status.run)
        if not search or not (diagnosis := search.wait()):
            return NotNow("run_again")
        request = self._request(exercise, search, diagnosis, text.strip())
        with self._store.writing(exercise) as log:  # So that two answers at once get no two tries.
            given = _given_hints(log.history)[-1]
            answered = answer_to(given, request, self._clock())
            return log.add(answered) if answered else Unreadable("not_an_answer")

    def rate(self, exercise: Exercise, *, helpful: bool) -> Rated | Refusal:
        if not (hints := self._history(exercise).hints):
            return NotNow("no_hint")
        return self._store.add(exercise, Rated(at=self._clock(), hint=hints[-1].id, helpful=helpful))

    def explain(self, exercise: Exercise, text: str) -> Explained | Refusal:
        return self.explain_with(exercise, text, partial(self._runs_around, exercise))

    def explain_with(self, exercise: Exercise, text: str, compare: Compare) -> Explained | Refusal:
        """Take a post-mortem. `compare` gives the runs of a failure and of its fix."""
        from hinttutor_ext.tutor.postmortems import FixedBug, answer_to_follow_up, explanation_of

        if self._rules(exercise).exam:
            return NotNow("exam")
        history = self._history(exercise)
        episode = history.just_fixed
        if not episode or not episode.fixed_by or episode.is_explained:
            return NotNow("no_question")
        if refusal := refuse_text(text):
            return refusal
        if episode.explanations and (
            answered := answer_to_follow_up(text, episode.explanations[-1], self._clock())
        ):
            return self._store.add(exercise, answered)
        if latest := self._searches.of(exercise):
            latest.join()  # Which bug the question is about depends on what it finds.
            history = self._history(exercise)
        failure = main_failure(history, history.just_fixed or episode)
        search = self._search_of(exercise, failure)
        diagnosis = (search and search.wait()) or recall_diagnosis(history, failure)
        self._record(exercise, failure, diagnosis)
        before = search.work.submission if search else submission_of(failure)
        told = (hint for hint in history.hints if hint.run == failure.id and hint.id in history.answers)
        asked = frozenset(hint.question.key for hint in told if hint.question)
        after, runs = submission_of(episode.fixed_by), compare(failure, episode.fixed_by)
        bug = FixedBug(before, after, diagnosis, runs, asked)
        verdict = self._coach().score_explanation(text, bug.before, bug.after, diagnosis, bug.runs)
        return self._store.add(exercise, explanation_of(text, verdict, bug, episode, self._clock()))

    def skip(self, exercise: Exercise) -> Skipped | Refusal:
        with self._store.writing(exercise) as log:
            history = log.history
            status = self._status(exercise, history)
            if status.is_doubted and status.run:
                return log.add(Skipped(at=self._clock(), run=status.run.id))
            if status.asks_why and (episode := history.just_fixed):
                return log.add(Skipped(at=self._clock(), run=episode.last_failure.id))
        return NotNow("no_question")

    def state_check(self, exercise: Exercise, text: str) -> Stated | Refusal:
        if refusal := refuse_text(text):
            return refusal
        if not (statement := read_statement(text)):
            return Unreadable("not_a_check")
        return self._store.add(exercise, Stated(at=self._clock(), **statement._asdict()))

    def withdraw_check(self, exercise: Exercise, call: str) -> Withdrawn | Refusal:
        if call not in self._history(exercise).stated:
            return NotNow("no_such_check")
        return self._store.add(exercise, Withdrawn(at=self._clock(), call=call))

    def ask_ta(self, exercise: Exercise, note: str) -> ExerciseStatus:
        raise Unavailable("There is a TA to ask only in a class on JupyterHub.")

    def weak_spots(self) -> tuple[WeakSpot, ...]:
        self._searches.wait_for_all()
        everything = self._store.everything().items()
        return weak_spots_of({exercise: History(events) for exercise, events in everything})

    def close(self) -> None:
        self._searches.close()

    def _history(self, exercise: Exercise) -> History:
        return self._store.history(exercise)

    def _last_runs(self, cell: AnswerCell, courses: list[str]) -> list[LastRun]:
        runs = (pair for course in courses if not cell.name for pair in self._store.last_runs(course).items())
        return [LastRun(exercise, run.origin, run.cells[-1].source) for exercise, run in runs if run.cells]

    def _search_of(self, exercise: Exercise, run: Ran | None) -> BackgroundSearch | None:
        """There is none for a run that another kernel made."""
        search = self._searches.of(exercise)
        return search if search and run and search.run.id == run.id else None

    def _status(self, exercise: Exercise, history: History) -> ExerciseStatus:
        search = self._search_of(exercise, history.last_run)
        diagnosis = search.found if search else None
        evidence = diagnosis.evidence if diagnosis else Evidence()
        return status_of(exercise, history, self._rules(exercise), self._clock(), evidence)

    def _request(
        self, exercise: Exercise, search: BackgroundSearch, diagnosis: Diagnosis, text: str
    ) -> HintRequest:
        history, rules = self._history(exercise), self._rules(exercise)
        given, submission = _given_hints(history), search.work.submission
        earlier = tuple(said for one in given for said in (one.hint.text, *(a.reply for a in one.answers)))
        level, pointed = next_level(history, rules), pointed_line(text, submission.cells)
        return HintRequest(submission, diagnosis, level, text, earlier, rules.avoid, pointed)

    def _runs_around(self, exercise: Exercise, failure: Ran, fix: Ran) -> Comparison | None:
        from hinttutor_ext.tutor.postmortems import runs_around

        search = self._searches.of(exercise)
        is_same_test = search and search.run.origin.has_same_test(failure.origin)
        return runs_around(search.work, failure.cells, fix.cells) if search and is_same_test else None

    def _give_hint(
        self, exercise: Exercise, search: BackgroundSearch, diagnosis: Diagnosis, hypothesis: str
    ) -> Hinted | Refusal:
        self._record(exercise, search.run, diagnosis)
        request = self._request(exercise, search, diagnosis, hypothesis)
        advice = self._coach().advise(request, partial(self._searches.prove, search.work))
        if advice.diagnosis != diagnosis:
            search.found = advice.diagnosis
            self._record(exercise, search.run, advice.diagnosis)
        hinted = Hinted(
            at=self._clock(),
            run=search.run.id,
            hypothesis=hypothesis,
            trouble=advice.trouble,
            **vars(advice.hint),
        )
        with self._store.writing(exercise) as log:
            # While the hint was written, another request may have spent this hypothesis, or the code passed.
            refusal = refuse_hint(log.history, self._rules(exercise), self._clock(), hypothesis)
            return refusal or log.add(hinted)


def status_of(
    exercise: Exercise, history: History, rules: Rules, now: float, evidence: Evidence
) -> ExerciseStatus:
    """The `evidence` is for the last run, and shows only once a hint on that run has been earned."""
    run, fixed = history.last_run, history.just_fixed
    if rules.exam:
        return ExerciseStatus(exercise, run and replace(run, typo=None), len(history.versions), exam=True)
    hints = _given_hints(history)
    is_earned = bool(hints) and hints[-1].is_current
    return ExerciseStatus(
        exercise,
        run,
        attempts=len(history.versions),
        level=next_level(history, rules),
        seconds_left=seconds_left(history, rules, now),
        hints=hints,
        is_climbing=history.ladder.latest is not None,
        held=history.held,
        asks_why=bool(fixed and not (fixed.is_explained or fixed.is_skipped)),
        explanation=fixed.explanations[-1] if fixed and fixed.explanations else None,
        trace=evidence.trace if is_earned else (),
        traced=evidence.check.call if evidence.check else "",
        trace_is_cut=evidence.trace_is_cut,
        stated=tuple(
            StatedCheck(one.call, one.value, one.is_printed).check for one in history.stated.values()
        ),
        statements=tuple(history.stated.values()),
        mark=_mark(history),
        own_run=evidence.run if is_earned else None,
    )


def _given_hints(history: History) -> tuple[GivenHint, ...]:
    def given(hint: Hinted) -> GivenHint:
        answers = tuple(history.answers.get(hint.id, ()))
        on_the_case = next((answer for answer in reversed(answers) if answer.about == "case"), None)
        return GivenHint(hint, history.is_current(hint), history.ratings.get(hint.id), on_the_case, answers)

    return tuple(map(given, history.hints))


def _mark(history: History) -> Mark | None:
    run, hint = history.last_run, history.ladder.latest
    if run and run.typo and run.typo.line:
        return Mark(run.cells[-1].source, "line", run.typo.line, run.typo.line)
    return hint.mark if hint and history.is_current(hint) else None
