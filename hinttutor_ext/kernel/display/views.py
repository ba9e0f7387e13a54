"""What there is to say about an exercise, and about the student's weak spots."""

from collections.abc import Iterator

from hinttutor_ext.kernel.display.blocks import Block, Group, Quote, Say, Table, as_text
from hinttutor_ext.kernel.display.questions import question_for
from hinttutor_ext.kernel.display.results import counted, result_of
from hinttutor_ext.tutor.records import Given, Referral, Standing
from hinttutor_ext.tutor.replies import EXAM, clock

CARRY_ON = Say("Run the cell again to carry on. Your progress is kept.", is_aside=True)
_LEVELS = {1: "where to look", 2: "which line", 3: "what kind of bug", 4: "the edge case"}
_SOURCES = {"template": "from a template", "model": "worded by a model"}
_SCORES = {
    "explained": "Explained",
    "partly": "Partly explained",
    "not_yet": "Not explained yet",
    "unscored": "Saved",
}


def main_part(standing: Standing) -> Iterator[Block]:
    yield from result_of(standing)
    if standing.exam:
        yield Say(EXAM)
    if standing.stated and standing.run and standing.run.failures:
        yield Say("If you meant another value, state the call again with that one.", is_aside=True)
    if standing.referral:
        yield from _referral(standing.referral)
    if hint := standing.hint_in_view:
        yield _card(hint)
    if standing.explanation:
        said = standing.explanation
        yield Group(_SCORES[said.score], (Quote("You said:", said.text), Say(said.reply)))
    elif standing.asks_why:
        yield Say("That got you past it. One last question: why did the bug happen?")


def folded_part(standing: Standing) -> Iterator[Block]:
    if standing.trace:
        rows = tuple(
            (str(step.line), step.code, ", ".join(f"{name} = {value}" for name, value in step.values))
            for step in standing.trace
        )
        table = Table(("Line", "Code", "Values afterwards"), rows, "line {}: {}    {}")
        ending = [Say("The run goes on past this point.", is_aside=True)] * standing.trace_is_cut
        yield Group(f"Step through {standing.traced or 'your run'}", (table, *ending), is_folded=True)
    earlier = standing.hints[:-1] if standing.hint_in_view else standing.hints
    if earlier and standing.state == "failing":
        yield Group(f"Earlier hints ({len(earlier)})", tuple(map(_card, earlier)), is_folded=True)


def whole_text(standing: Standing) -> str:
    return as_text([*main_part(standing), *folded_part(standing), *_next_step(standing)])


def hint_text(standing: Standing) -> str:
    blocks = [_card(standing.hints[-1]), *(_next_step(standing) if standing.awaits_edge_case else ())]
    return as_text(blocks + [Say("`%tutor status` steps through your run.")] * bool(standing.trace))


def reply_text(standing: Standing) -> str:
    if standing.explanation:
        return f"{_SCORES[standing.explanation.score]}. {standing.explanation.reply}"
    answer = standing.hints[-1].answer
    return answer.reply if answer else ""


def status_text(standing: Standing) -> str:
    progress = f"{counted(standing.attempts, 'attempt')} so far."
    if standing.state == "failing" and not standing.exam:
        wait = f", in {clock(standing.seconds_left)}" if standing.seconds_left else ""
        progress += f" The next hint is at level {standing.level}{wait}."
    return f"{whole_text(standing)}\n{progress}"


def _referral(referral: Referral) -> Iterator[Block]:
    if referral.is_waiting:
        yield Say("A TA has your question, and the reply will show here. Keep trying meanwhile.")
    elif referral.reply:
        yield Group("Reply from a TA", (Quote(f"{referral.replied_by} wrote:", referral.reply),))


def _card(given: Given) -> Group:
    hint = given.hint
    blocks: list[Block] = [Quote("You thought:", hint.hypothesis), Say(hint.text)]
    if hint.trouble:
        blocks.append(Say(f"No model's hint this time: {hint.trouble}.", is_aside=True))
    if given.answer:
        blocks += Quote("You answered:", given.answer.text), Say(given.answer.reply)
    note = _SOURCES[hint.source] + ("" if given.is_current else ", on earlier code")
    return Group(f"Level {hint.level} hint: {_LEVELS[hint.level]}", tuple(blocks), note=note)


def _next_step(standing: Standing) -> list[Block]:
    question = question_for(standing)
    return [Say(f"{question.prompt} ... (to answer, run: {question.command})")] if question else []
