"""Picks the question that a hint or a post-mortem asks, and words the reply to its answer."""

import re
from dataclasses import replace

from hinttutor_ext.diagnosis.evidence.run import Run
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import TOLD_OUTRIGHT, template_of
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.questions.observation import Observation
from hinttutor_ext.hints.questions.runs import Runs
from hinttutor_ext.hints.questions.topics import wordings
from hinttutor_ext.hints.questions.typed import is_shrug, matches
from hinttutor_ext.hints.records import CLASS_LEVEL, LINE_LEVEL, HintRequest, Question
from hinttutor_ext.hints.wording import Facts, choose, first_of

_EASILY_GUESSED = ("truth", "has_column", "unset", "decimal", "fractions", "label")
_FACTS_WORTH_TELLING = 3


def question_for(request: HintRequest, told: str = "", *, is_choosy: bool = False) -> Question | None:
    """The most telling question that is new to the student, and whose answer they may be told.

    If it `is_choosy`, there is none unless the answer would take them further. `told` opens the same hint.
    """
    runs = Runs.of(request.submission, request.diagnosis)
    if runs is None or request.diagnosis.pattern in TOLD_OUTRIGHT:
        return None
    guard = Guard(request.submission, request.diagnosis, request.level)
    of_replies = Guard(request.submission, request.diagnosis, request.level, points_at_bug=False)
    anew = replace(request, earlier=())
    asked = [observed for observed in runs.own if _was_asked(observed, runs, request.earlier)]
    for observed in runs.ranked(request.level):
        is_fit = runs.is_strong(observed, request.level) if is_choosy else runs.is_foreseeable(observed)
        if not is_fit or any(observed.is_like(old) for old in asked):
            continue
        topic, facts = wordings().topics[observed.topic], runs.facts_for(observed, request.level)
        fact, text = first_of(topic.fact, facts), choose(topic.ask, facts, anew, guard)
        is_new = fact and not _is_known(fact, facts, (told,))
        if fact and text and is_new and not of_replies.refusal(f"In your run, {fact}."):
            return Question(observed.key, text, topic.form, observed.answer, fact)
    return None


def _was_asked(observed: Observation, runs: Runs, earlier: tuple[str, ...]) -> bool:
    ask = wordings().topics[observed.topic].ask
    texts = (first_of(ask, runs.facts_for(observed, level)) for level in (1, LINE_LEVEL) if earlier)
    return any(text in said for text in filter(None, texts) for said in earlier)


def _is_known(fact: str, facts: Facts, said: tuple[str, ...]) -> bool:
    shown = facts.get("shown")
    gist = re.search(rf"\w+ {re.escape(str(shown))}", fact) if shown else None  # Such as "holds text".
    return gist is not None and any(gist[0] in text for text in said)


def fact_for(request: HintRequest) -> str | None:
    """A sentence on what the student's run does near the bug, for a hint that would else be general."""
    runs = Runs.of(request.submission, request.diagnosis)
    if runs is None or request.diagnosis.pattern in TOLD_OUTRIGHT:
        return None
    guard = Guard(request.submission, request.diagnosis, request.level)
    worthy = list(filter(runs.is_worth_telling, runs.ranked(LINE_LEVEL)))[:_FACTS_WORTH_TELLING]
    for observed in (one for n, one in enumerate(worthy) if not any(map(one.is_like, worthy[:n]))):
        facts = runs.facts_for(observed, LINE_LEVEL, is_led=False)
        facts = {**facts, "fact": first_of(wordings().topics[observed.topic].fact, facts)}
        sentence = first_of(wordings().replies["seen"], facts)
        is_new = sentence and facts.get("shown") and not _is_known(sentence, facts, request.earlier)
        if is_new and not guard.refusal(f"{sentence} What do you see?"):
            return sentence
    return None


def respond_to_answer(request: HintRequest, question: Question) -> str | None:
    """The reply to the answer in `request.hypothesis`. None if that is no answer to this question.

    It tells what the student's own run shows. Of the fixed run it tells only whether it agrees with them.
    """
    text, runs = request.hypothesis, Runs.of(request.submission, request.diagnosis)
    is_right = matches(text, question.form, question.answer, question.text)
    if is_right is None and not is_shrug(text):
        return None
    observed = runs and next((one for one in runs.own if one.key == question.key), None)
    if not (runs and observed):
        told: Facts = {"fact": question.fact, "matters": False}
        return first_of(wordings().replies["foreseen" if is_right else "shrug"], told)
    intended = runs.intended(observed)
    if is_shrug(text):
        verdict = "shrug"
    elif is_right:
        verdict = "foreseen"
    else:
        is_sound = intended and matches(text, question.form, intended, question.text)
        verdict = "plan_is_sound" if is_sound else "unforeseen"
    topic, facts = wordings().topics[observed.topic], runs.facts_for(observed, request.level)
    guard = Guard(request.submission, request.diagnosis, request.level, points_at_bug=False)
    facts = {**facts, "fact": question.fact, "matters": intended is not None}
    of_pattern = wordings().onward.get(runs.pattern, ())
    of_topic = topic.foreseen if is_right else topic.unforeseen
    onward = (*topic.onward, *of_pattern, *of_topic, *wordings().replies["onward"])
    if request.level < CLASS_LEVEL:
        request = replace(request, avoid=(*request.avoid, *template_of(request.diagnosis.pattern).names))
    opening = choose(wordings().replies[verdict], facts, replace(request, earlier=()), guard)
    return " ".join(filter(None, (opening, choose(onward, facts, request, guard))))


def question_on_old_code(
    before: Submission, diagnosis: Diagnosis, old: Run, new: Run | None, asked: frozenset[str]
) -> Question | None:
    """A question that only a student who has understood the bug is likely to get right.

    The `diagnosis` has the place of the student's change, and `new` counts its lines as `old` does.
    """
    runs = Runs.of(before, diagnosis)
    if runs is None:
        return None
    runs = replace(runs, run=old, other=new)
    for observed in sorted(runs.ranked(LINE_LEVEL), key=lambda one: one.key in asked):
        topic, facts = wordings().topics[observed.topic], runs.facts_for(observed, LINE_LEVEL, is_led=False)
        text, fact = first_of(topic.recall, facts), first_of(topic.fact, facts)
        is_fair = observed.topic not in _EASILY_GUESSED and runs.is_foreseeable(observed)
        is_given = observed.answer in ("True", "False") or (
            len(observed.answer) > 2 and observed.answer in (text or "")
        )
        if text and fact and is_fair and not is_given and runs.tells_them_apart(observed):
            return Question(observed.key, text, topic.form, observed.answer, fact)
    return None


def how_to_answer(question: Question) -> str:
    """What to tell a student whose answer could not be read."""
    return wordings().forms[question.form]
