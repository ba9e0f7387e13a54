"""What there is to say about an exercise: for the panel, as text and as JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from string import ascii_lowercase

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hints.records import Review
from hinttutor_ext.kernel.display.blocks import (
    Block,
    Code,
    Excerpt,
    Group,
    Quote,
    Say,
    Table,
    as_text,
    excerpt_of,
)
from hinttutor_ext.kernel.display.picture import run_as_table
from hinttutor_ext.kernel.display.results import result_of
from hinttutor_ext.tutor.events import Explained
from hinttutor_ext.tutor.hypotheses import PROMPT, lines_of
from hinttutor_ext.tutor.records import ExerciseStatus, GivenHint, Referral
from hinttutor_ext.tutor.replies import EXAM, clock, counted
from hinttutor_ext.tutor.stated import StatedCheck

CARRY_ON = Say("Run the cell again to carry on. Your progress is kept.", is_aside=True)
WHICH = "Which do you mean?"
_LEVELS = {1: "where to look", 2: "which line", 3: "what kind of bug", 4: "in your own words"}
_SOURCES = {"template": "from a template", "model": "worded by a model"}
_SCORES = {
    "explained": "Explained",
    "partly": "Partly explained",
    "not_yet": "Not explained yet",
    "unscored": "Saved",
}

_LINES_IN_A_HINT, _ANSWERS_IN_VIEW, _CALL_IN_A_TITLE = 6, 3, 40
_LINES_TO_POINT_AT = 200
_HINT_KEYS = ("level", "line", "text", "hypothesis", "source")


@dataclass(frozen=True)
class Form:
    """A question that is open on an exercise, as the panel and as the text put it."""

    prompt: str
    button: str
    command: str
    placeholder: str


HYPOTHESIS = Form(PROMPT, "Get a hint", "%tutor hint YOUR THEORY", "a wrong guess is fine")
ANSWER = Form(
    "Your answer, if you like", "Answer", "%tutor answer YOUR ANSWER", "it costs nothing, and idk is fine"
)
EDGE_CASE = Form(
    "In that case, what should happen is", "Answer", "%tutor answer YOUR ANSWER", "in your own words"
)
FOLLOW_UP = Form(
    "In the old run, it was", "Answer", "%tutor answer YOUR ANSWER", "or explain it in other words"
)
POST_MORTEM = Form("The bug happened because", "Explain", "%tutor explain YOUR REASON", "in your own words")
CHECK = Form(
    "Not what you expected? Say what it should give or print",
    "Check it",
    "%tutor check CALL should give VALUE",
    "double(2) should give 4, or: it should print 4",
)


def form_for(status: ExerciseStatus) -> Form | None:
    """What moves the exercise on."""
    if status.exam:
        return None
    if status.state == "failing":
        return HYPOTHESIS if status.run and status.run.state == "failing" and not status.run.typo else None
    if status.asks_why:
        return FOLLOW_UP if status.follow_up else POST_MORTEM
    return CHECK if status.state == "unchecked" and not (status.run and status.run.checks) else None


def side_form_for(status: ExerciseStatus) -> Form | None:
    """What the student may answer meanwhile, while a check fails."""
    if status.awaits_edge_case:
        return EDGE_CASE
    if status.hint_in_view and status.hint_in_view.open_question:
        return ANSWER
    if status.asks_why and status.state == "failing":
        return FOLLOW_UP if status.follow_up else POST_MORTEM
    return None


def main_part(status: ExerciseStatus) -> Iterator[Block]:
    yield from result_of(status)
    if status.exam:
        yield Say(EXAM)
    if status.stated and status.run and status.run.failures:
        yield Say("If you meant another value, state the call again with that one.", is_aside=True)
    if status.referral:
        yield from _referral(status.referral)
    if status.explanation and (status.asks_why or status.state != "failing"):
        yield _post_mortem(status.explanation, status)
    elif status.asks_why:
        ending = "the last bug" if status.state == "failing" else "it"
        yield Say(f"That got you past {ending}. One last question: why did the bug happen?")
    if hint := status.hint_in_view:
        yield _card(hint, with_code=True)


def folded_part(status: ExerciseStatus) -> Iterator[Block]:
    earlier = status.hints[:-1] if status.hint_in_view else status.hints
    if earlier and status.state == "failing":
        yield Group(f"Earlier hints ({len(earlier)})", tuple(map(_card, earlier)), is_folded=True)


def whole_text(status: ExerciseStatus) -> str:
    parts = main_part(status), _stated(status), run_as_table(status), folded_part(status), _next_steps(status)
    return as_text(chain(*parts))


def hint_text(status: ExerciseStatus) -> str:
    """The latest hint, or the reply to it if the student's text was an answer."""
    if status.hints[-1].answers:
        return reply_text(status)
    asked = _next_steps(status, side_form_for(status))
    stepping = [Say("`%tutor status` steps through your run.")] * bool(run_as_table(status))
    return as_text([_card(status.hints[-1], with_code=True), *asked, *stepping])


def reply_text(status: ExerciseStatus) -> str:
    """To the student's latest answer, whichever question it was to."""
    said, answer = status.explanation, next((a for h in status.hints[-1:] for a in h.answers[-1:]), None)
    if not said or (answer and answer.at > said.at):
        return answer.reply if answer else ""
    asked = _next_steps(status, FOLLOW_UP) if status.follow_up else []
    verdict = said.reply if said.follow_up else f"{_title(said)}. {said.reply}"
    return as_text([Say(verdict), *_after_the_reply(said, status), *asked])


def status_text(status: ExerciseStatus) -> str:
    progress = f"{counted(status.attempts, 'attempt')} so far."
    if status.state == "failing" and not status.exam:
        wait = f", in {clock(status.seconds_left)}" if status.seconds_left else ""
        progress += f" The next hint is at level {status.level}{wait}."
    return f"{whole_text(status)}\n{progress}"


def lines_to_point_at(status: ExerciseStatus) -> list[tuple[str, str]]:
    """Each line as a list shows it, with the words that name it in a hypothesis."""
    cells = status.run.cells if status.run else ()
    code = [line.strip() for cell in cells for line in cell.source.removesuffix("\n").split("\n")]
    lines = list(lines_of(cells).items())[-_LINES_TO_POINT_AT:]
    return [
        (f"{name.replace('`', '')}: {code[line - 1][:60]}", name) for name, line in lines if len(lines) > 1
    ]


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


def _card(given: GivenHint, *, with_code: bool = False) -> Group:
    hint, mark = given.hint, given.hint.mark
    blocks: list[Block] = [Quote("You thought:", hint.hypothesis), Say(hint.text)]
    if hint.question and hint.question.text not in hint.text:  # A model has worded the hint.
        blocks.append(Say(hint.question.text))
    if with_code and mark and given.is_current and re.search(r"\b[Ll]ines? \d", hint.text):
        excerpt = excerpt_of(mark.source, mark.first, mark.last)
        is_long = len(excerpt.lines) > _LINES_IN_A_HINT
        blocks.append(Excerpt((excerpt.lines[0], excerpt.lines[-1])) if is_long else excerpt)
    if hint.trouble:
        blocks.append(Say(f"No model's hint this time: {hint.trouble}.", is_aside=True))
    for answer in given.answers[-_ANSWERS_IN_VIEW:]:
        blocks += (
            Quote("You meant:" if answer.about == "theory" else "You answered:", answer.text),
            Say(answer.reply),
        )
    note = _SOURCES[hint.source] + ("" if given.is_current else ", on earlier code")
    return Group(f"Level {hint.level} hint: {_LEVELS[hint.level]}", tuple(blocks), note=note)


def _post_mortem(said: Explained, status: ExerciseStatus) -> Group:
    quotes = [Quote("You said:", said.text), *[Quote("You answered:", said.answer)] * bool(said.answer)]
    return Group(_title(said), (*quotes, Say(said.reply), *_after_the_reply(said, status)))


def _title(said: Explained) -> str:
    return "One more question" if said.follow_up else _SCORES[said.score]


def _after_the_reply(said: Explained, status: ExerciseStatus) -> Iterator[Block]:
    """The two runs and the cause would answer the follow-up, so they wait for it."""
    review = said.review or Review()
    if review.changes:
        rows = tuple(
            (place, old or "(no part in it)", new or "(changed or removed)")
            for place, old, new in review.changes
        )
        yield Table(("Your change", "Before", "After"), rows, "{}, before:\n  {}\nand after:\n  {}")
    if status.follow_up:
        yield Say(status.follow_up.text)
        return
    if review.steps:
        call = f" of {review.call}" * (len(review.call) < _CALL_IN_A_TITLE and review.call.endswith(")"))
        yield Table((f"The old run{call}", "The new run"), review.steps, "old run: {:<30} | new run: {}")
    if review.cause:
        yield Say(review.cause)


def _next_steps(status: ExerciseStatus, *forms: Form | None) -> list[Block]:
    """How to answer as text: the forms that are given, or else all that are open."""
    readings = status.hint_in_view.open_readings if status.hint_in_view else ()
    choice = [
        Say(f"({letter}) {reading}") for letter, reading in zip(ascii_lowercase, readings, strict=False)
    ]
    choice[:0] = [Say(f"{WHICH} (to choose, run: %tutor answer a)")] * bool(readings)
    open_forms = filter(None, forms or (side_form_for(status), form_for(status)))
    return [*choice, *(Say(f"{form.prompt} ... (to answer, run: {form.command})") for form in open_forms)]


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
