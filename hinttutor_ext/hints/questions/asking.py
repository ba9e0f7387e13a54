"""Picks the question that a hint or a post-mortem asks, and words the reply to its answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from hinttutor_ext.diagnosis.evidence.run import Run
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import CheckResult
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import TOLD_OUTRIGHT, Wordings
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.guard.secret import secret_of
from hinttutor_ext.hints.lexicon import read_data
from hinttutor_ext.hints.questions.focus import Focus
from hinttutor_ext.hints.questions.observation import Observation
from hinttutor_ext.hints.questions.of_code import frame_of, observe_code
from hinttutor_ext.hints.questions.of_data import observe_data, observe_failure
from hinttutor_ext.hints.questions.typed import is_shrug, matches
from hinttutor_ext.hints.records import LINE_LEVEL, Form, HintRequest, Question, data_of
from hinttutor_ext.hints.wording import Facts, choose, fill
from hinttutor_ext.notebook.text import tokens

_OPTIONAL = ("call", "name", "when", "ordinal", "state", "column", "row", "again", "is_vague")
_ODD_IN_ANY_RUN = ("contents", "taken", "range", "truth")
"""These can surprise a student even where the fixed run has the same."""
_SELDOM_FORESEEN = ("first", "label", "visits", "width")
_EASILY_GUESSED = ("truth", "has_column", "unset")


@dataclass(frozen=True)
class Topic:
    form: Form
    ask: Wordings
    recall: Wordings
    """The same question, about the code as it was before the fix."""
    fact: Wordings
    unforeseen: Wordings = ()
    """What to think about next, for a student who expected something else."""
    foreseen: Wordings = ()
    """And for one who expected just this."""


@dataclass(frozen=True)
class QuestionWordings:
    topics: dict[str, Topic]
    moments: dict[str, Wordings]
    leads: dict[str, Wordings]
    replies: dict[str, Wordings]
    forms: dict[Form, str]
    onward: dict[str, Wordings]
    suits: dict[str, tuple[str, ...]]


@cache
def wordings() -> QuestionWordings:
    return read_data("questions/questions.toml", QuestionWordings)


def question_for(request: HintRequest, *, is_choosy: bool = False) -> Question | None:
    """The most telling question that is new to the student, and whose answer they may be told.

    If it `is_choosy`, there is none unless the answer would take them further.
    """
    runs = _Runs.of(request.submission, request.diagnosis)
    if runs is None or request.diagnosis.pattern in TOLD_OUTRIGHT:
        return None
    guard = Guard(request.submission, request.diagnosis, request.level)
    of_replies = Guard(request.submission, request.diagnosis, request.level, points_at_bug=False)
    anew = replace(request, earlier=())
    for observed in runs.ranked(request.level):
        if is_choosy and not runs.is_strong(observed, request.level):
            continue
        topic, facts = wordings().topics[observed.topic], runs.facts_for(observed, request.level)
        fact, text = _first(topic.fact, facts), choose(topic.ask, facts, anew, guard)
        if not (fact and text) or of_replies.refusal(f"{fact}."):
            continue
        # The same thing at another moment would be a second guess at what the fixed run has.
        told = [fact.removesuffix(f" {facts['when']}") + end for end in " ,."]
        if not any(old in said for said in request.earlier for old in (text, *told)):
            return Question(observed.key, text, topic.form, observed.answer, fact)
    return None


def respond_to_answer(request: HintRequest, question: Question) -> str | None:
    """The reply to the answer in `request.hypothesis`. None if that is no answer to this question.

    It tells what the student's own run shows. Of the fixed run it tells only whether it agrees with them.
    """
    text, runs = request.hypothesis, _Runs.of(request.submission, request.diagnosis)
    is_right = matches(text, question.form, question.answer, question.text)
    if is_right is None and not is_shrug(text):
        return None
    observed = runs and next((one for one in runs.own if one.key == question.key), None)
    if not (runs and observed):
        return _first(wordings().replies["foreseen" if is_right else "shrug"], {"fact": question.fact})
    intended = runs.intended(observed)
    if is_shrug(text):
        verdict = "shrug"
    elif is_right:
        verdict = "plan_is_off" if intended else "foreseen"
    else:
        is_sound = intended and matches(text, question.form, intended, question.text)
        verdict = "plan_is_sound" if is_sound else "unforeseen"
    topic, facts = wordings().topics[observed.topic], runs.facts_for(observed, request.level)
    guard = Guard(request.submission, request.diagnosis, request.level, points_at_bug=False)
    anew, facts = replace(request, earlier=()), {**facts, "fact": question.fact}
    of_pattern = wordings().onward.get(request.diagnosis.pattern or "", ())
    onward = (*topic.foreseen, *of_pattern, *wordings().replies["after_foreseen"])
    if not is_right:
        onward = (*of_pattern, *topic.unforeseen, *wordings().replies["after_unforeseen"])
    parts = choose(wordings().replies[verdict], facts, anew, guard), choose(onward, facts, request, guard)
    return " ".join(filter(None, parts))


def question_on_old_code(
    before: Submission, diagnosis: Diagnosis, old: Run, new: Run | None
) -> Question | None:
    """A question that only a student who has understood the bug is likely to get right.

    The `diagnosis` has the place of the student's change, and `new` counts its lines as `old` does.
    """
    runs = _Runs.of(before, diagnosis)
    if runs is None:
        return None
    runs = replace(runs, run=old, other=new)
    for observed in runs.ranked(LINE_LEVEL):
        topic, facts = wordings().topics[observed.topic], runs.facts_for(observed, LINE_LEVEL)
        text, fact = _first(topic.recall, facts), _first(topic.fact, facts)
        is_fair = observed.topic not in _EASILY_GUESSED and not runs.is_on_screen(observed)
        if text and fact and is_fair and runs.tells_them_apart(observed):
            return Question(observed.key, text, topic.form, observed.answer, fact)
    return None


def how_to_answer(question: Question) -> str:
    """What to tell a student whose answer could not be read."""
    return wordings().forms[question.form]


def _first(choices: Wordings, facts: Facts) -> str | None:
    return next(filter(None, (fill(wording, facts) for wording in choices)), None)


@dataclass(frozen=True)
class _Runs:
    """The student's run, beside that of code without the bug."""

    submission: Submission
    diagnosis: Diagnosis
    focus: Focus
    run: Run
    other: Run | None

    @classmethod
    def of(cls, submission: Submission, diagnosis: Diagnosis) -> "_Runs | None":
        place, evidence, fix = diagnosis.place, diagnosis.evidence, diagnosis.fix
        is_hidden = evidence.check is not None and evidence.check.hidden
        if diagnosis.status != "failed" or not place or is_hidden or not submission.cells[place.cell].is_run:
            return None
        focus = Focus(submission, diagnosis, place)
        return cls(submission, diagnosis, focus, evidence.run or Run(), fix.run if fix else None)

    @cached_property
    def own(self) -> list[Observation]:
        return list(self._observe(self.run, is_own=True))

    def ranked(self, level: int) -> list[Observation]:
        """Those worth asking about, the best first. A first hint gets none that would give a line away."""
        may_name = level >= LINE_LEVEL or (self.focus.is_alone and not self.focus.is_at_top_level)
        suits = wordings().suits.get(self.diagnosis.pattern or "", ())

        def rank(observed: Observation) -> tuple[object, ...]:
            is_suited = observed.topic in suits
            return (
                not self.is_strong(observed, level),
                suits.index(observed.topic) if is_suited else len(suits),
                not (observed.is_telling and self.focus.error),
                not self._differs(observed),
                observed.names_the_line != (level >= LINE_LEVEL),
            )

        fit = (
            one for one in self.own if (may_name or not one.names_the_line) and not one.facts.get("is_vague")
        )
        return sorted((one for one in fit if self.bears_on_the_bug(one) or self._is_a_start(one)), key=rank)

    def bears_on_the_bug(self, observed: Observation) -> bool:
        if self._differs(observed) or observed.is_telling:
            return True
        if observed.topic == "kind" and observed.answer in ("a table", "a column", "an array"):
            return False  # Nobody is surprised by that.
        may_be_odd = bool(self.focus.error) or self.other is None or observed.topic in _ODD_IN_ANY_RUN
        return may_be_odd and observed.topic in wordings().suits.get(self.diagnosis.pattern or "", ())

    def is_strong(self, observed: Observation, level: int) -> bool:
        """Whether it bears on the bug, and a student can have an expectation that they have not been told."""
        is_suited = observed.topic in wordings().suits.get(self.diagnosis.pattern or "", ())
        is_told = (
            observed.topic == "last_line"
            and level >= LINE_LEVEL
            and observed.answer == str(self.focus.at.line)
        )
        is_seldom = observed.topic in _SELDOM_FORESEEN or (
            observed.topic == "shape" and not observed.facts["is_array"]
        )
        is_idle = is_seldom and not is_suited and observed.answer != "0"
        return self.bears_on_the_bug(observed) and not (self.is_on_screen(observed) or is_told or is_idle)

    def tells_them_apart(self, observed: Observation) -> bool:
        """Whether the other run has another answer. Of a crash, it may have none."""
        return self._differs(observed) or (bool(self.focus.error) and self.bears_on_the_bug(observed))

    def is_on_screen(self, observed: Observation) -> bool:
        """Whether the failed check has shown the answer already."""
        check = self.diagnosis.evidence.check
        is_final = (
            observed.topic in ("part", "result") or "end" in observed.about or self.focus.is_at_top_level
        )
        return is_final and check is not None and observed.answer == check.got

    def intended(self, observed: Observation) -> str | None:
        """The fixed run's answer, where it differs and where to confirm it gives nothing away."""
        if self.diagnosis.basis != "proven" or not self._differs(observed):
            return None
        answer = self._others[observed.key]
        is_in_the_fix = any(
            token in secret_of(self.submission, self.diagnosis).added
            for token in tokens(answer)
            if token not in "[](),"
        )
        checks: tuple[Check | CheckResult, ...] = (*self.submission.checks, *self.diagnosis.outcome.checks)
        # A variable of the notebook may be the very thing that a hidden check compares.
        may_be_hidden = not self.focus.place.region.function and any(check.hidden for check in checks)
        return None if is_in_the_fix or may_be_hidden else answer

    def facts_for(self, observed: Observation, level: int) -> Facts:
        has_line, loop = level >= LINE_LEVEL, self.focus.loop
        facts = {**self._facts, **dict.fromkeys(_OPTIONAL), **observed.facts, "has_line": has_line}
        is_region = not has_line and self.focus.place.region.kind == "loop"
        lines = f"lines {loop[1].start} to {loop[1][-1]}" if loop and has_line and len(loop[1]) > 1 else None
        facts["the_loop"] = "that loop" if is_region else f"the loop on {lines}" if lines else "the loop"
        if not has_line and facts["call"] and str(facts["call"]) in str(facts["symptom"]):
            facts["call"] = "that call"
        moment = facts["when"]
        facts["when"] = _first(wordings().moments[moment], facts) if isinstance(moment, str) else None
        return facts

    @cached_property
    def _facts(self) -> Facts:
        return facts_of(self.submission, self.diagnosis)

    @cached_property
    def _others(self) -> dict[str, str]:
        observed = list(self._observe(self.other, is_own=False)) if self.other else []
        calls = {one.key: one.facts.get("call") for one in self.own}
        return {one.key: one.answer for one in observed if calls.get(one.key) == one.facts.get("call")}

    def _differs(self, observed: Observation) -> bool:
        return self._others.get(observed.key, observed.answer) != observed.answer

    def _is_a_start(self, observed: Observation) -> bool:
        """With no other run to go by, to follow a loop by hand is still worth a question."""
        return self.other is None and ("pass" in observed.about or observed.topic in ("taken", "truth"))

    def _observe(self, run: Run, *, is_own: bool) -> Iterator[Observation]:
        focus, data = self.focus, data_of(self.diagnosis)
        if is_own and focus.error and focus.error.kind in ("NameError", "UnboundLocalError"):
            if name := re.search(r"'(\w+)'", focus.error.message):
                yield Observation("unset", (name[1],), "0", {"name": f"`{name[1]}`"}, is_telling=True)
            return
        if self.diagnosis.evidence.data is not None:
            yield from observe_data(run, focus, data) if focus.is_at_top_level else ()
            yield from observe_failure(focus, data) if is_own else ()
        yield from observe_code(run, focus, frame_of(self.run, focus))
