"""What there is to say about an exercise: for the panel, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import dataclass

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.kernel.display.blocks import Block, Code, Group, Quote, Say, Table, as_text
from hinttutor_ext.kernel.display.results import result_of
from hinttutor_ext.tutor.hypotheses import PROMPT
from hinttutor_ext.tutor.records import ExerciseStatus, GivenHint, Referral
from hinttutor_ext.tutor.replies import EXAM, clock, counted
from hinttutor_ext.tutor.stated import StatedCheck

CARRY_ON = Say("Run the cell again to carry on. Your progress is kept.", is_aside=True)
_LEVELS = {1: "where to look", 2: "which line", 3: "what kind of bug", 4: "the edge case"}
_SOURCES = {"template": "from a template", "model": "worded by a model"}
_SCORES = {
    "explained": "Explained",
    "partly": "Partly explained",
    "not_yet": "Not explained yet",
    "unscored": "Saved",
}

_HINT_KEYS = ("level", "line", "text", "hypothesis", "source")


@dataclass(frozen=True)
class Form:
    """The one question that is open on an exercise, as the panel and as the text put it."""

    prompt: str
    button: str
    command: str
    placeholder: str


HYPOTHESIS = Form(PROMPT, "Get a hint", "%tutor hint YOUR THEORY", "a wrong guess is fine")
EDGE_CASE = Form(
    "In that case, what should happen is", "Answer", "%tutor explain YOUR ANSWER", "in your own words"
)
POST_MORTEM = Form("The bug happened because", "Explain", "%tutor explain YOUR REASON", "in your own words")
CHECK = Form(
    "Not what you expected? Say what it should give or print",
    "Check it",
    "%tutor check CALL should give VALUE",
    "double(2) should give 4, or: it should print 4",
)


def form_for(status: ExerciseStatus) -> Form | None:
    if status.exam:
        return None
    if status.awaits_edge_case:
        return EDGE_CASE
    if status.state == "failing":
        return HYPOTHESIS if status.run and status.run.state == "failing" and not status.run.typo else None
    if status.asks_why:
        return POST_MORTEM
    return CHECK if status.state == "unchecked" and not (status.run and status.run.checks) else None


def main_part(status: ExerciseStatus) -> Iterator[Block]:
    yield from result_of(status)
    if status.exam:
        yield Say(EXAM)
    if status.stated and status.run and status.run.failures:
        yield Say("If you meant another value, state the call again with that one.", is_aside=True)
    if status.referral:
        yield from _referral(status.referral)
    if hint := status.hint_in_view:
        yield _card(hint)
    if status.explanation:
        said = status.explanation
        yield Group(_SCORES[said.score], (Quote("You said:", said.text), Say(said.reply)))
    elif status.asks_why:
        yield Say("That got you past it. One last question: why did the bug happen?")


def folded_part(status: ExerciseStatus) -> Iterator[Block]:
    if status.trace:
        rows = tuple(
            (str(step.line), step.code, ", ".join(f"{name} = {value}" for name, value in step.values))
            for step in status.trace
        )
        table = Table(("Line", "Code", "Values afterwards"), rows, "line {}: {}    {}")
        ending = [Say("The run goes on past this point.", is_aside=True)] * status.trace_is_cut
        yield Group(f"Step through {status.traced or 'your run'}", (table, *ending), is_folded=True)
    earlier = status.hints[:-1] if status.hint_in_view else status.hints
    if earlier and status.state == "failing":
        yield Group(f"Earlier hints ({len(earlier)})", tuple(map(_card, earlier)), is_folded=True)


def whole_text(status: ExerciseStatus) -> str:
    return as_text([*main_part(status), *_stated(status), *folded_part(status), *_next_step(status)])


def hint_text(status: ExerciseStatus) -> str:
    blocks = [_card(status.hints[-1]), *(_next_step(status) if status.awaits_edge_case else ())]
    return as_text(blocks + [Say("`%tutor status` steps through your run.")] * bool(status.trace))


def reply_text(status: ExerciseStatus) -> str:
    if status.explanation:
        return f"{_SCORES[status.explanation.score]}. {status.explanation.reply}"
    answer = status.hints[-1].answer
    return answer.reply if answer else ""


def status_text(status: ExerciseStatus) -> str:
    progress = f"{counted(status.attempts, 'attempt')} so far."
    if status.state == "failing" and not status.exam:
        wait = f", in {clock(status.seconds_left)}" if status.seconds_left else ""
        progress += f" The next hint is at level {status.level}{wait}."
    return f"{whole_text(status)}\n{progress}"


def stated_checks_of(status: ExerciseStatus) -> list[StatedCheck]:
    return [StatedCheck(one.call, one.value, one.is_printed) for one in status.statements]


def _stated(status: ExerciseStatus) -> list[Block]:
    """The panel has a button beside each instead."""
    return [
        Code("You stated:", f"{one} (to remove it, run: %tutor uncheck {one.call})")
        for one in stated_checks_of(status)
    ]


def _referral(referral: Referral) -> Iterator[Block]:
    if referral.is_waiting:
        yield Say("A TA has your question, and the reply will show here. Keep trying meanwhile.")
    elif referral.reply:
        yield Group("Reply from a TA", (Quote(f"{referral.replied_by} wrote:", referral.reply),))


def _card(given: GivenHint) -> Group:
    hint = given.hint
    blocks: list[Block] = [Quote("You thought:", hint.hypothesis), Say(hint.text)]
    if hint.trouble:
        blocks.append(Say(f"No model's hint this time: {hint.trouble}.", is_aside=True))
    if given.answer:
        blocks += Quote("You answered:", given.answer.text), Say(given.answer.reply)
    note = _SOURCES[hint.source] + ("" if given.is_current else ", on earlier code")
    return Group(f"Level {hint.level} hint: {_LEVELS[hint.level]}", tuple(blocks), note=note)


def _next_step(status: ExerciseStatus) -> list[Block]:
    form = form_for(status)
    return [Say(f"{form.prompt} ... (to answer, run: {form.command})")] if form else []


def status_json(status: ExerciseStatus | None) -> dict[str, object]:
    known = status or ExerciseStatus(Exercise("", ""))
    return {
        "exercise": status.exercise.name if status else None,
        "state": known.state,
        "attempts": known.attempts,
        "level": known.level,
        "seconds_left": known.seconds_left,
        "hints": [{key: getattr(given.hint, key) for key in _HINT_KEYS} for given in known.hints],
    }
