"""Answers the student's theory of the bug: what the run says of it, and whether it is on the track."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.guard.quoting import squeezed
from hinttutor_ext.hints.listening.fault import Nearness, open_fault
from hinttutor_ext.hints.listening.ideas import wordings_of
from hinttutor_ext.hints.listening.replies import fact_of, replies
from hinttutor_ext.hints.listening.sentence import Mention
from hinttutor_ext.hints.listening.weighing import Tested, Weighing
from hinttutor_ext.hints.records import LINE_LEVEL, HintRequest, Warmth
from hinttutor_ext.hints.wording import Facts, choose, quoted

MAX_READINGS = 3

_PASTED_ERROR = re.compile(r"\s*[A-Z]\w+Error: [^,.;]*$")
_CODE = re.compile(r"[<>=!+]=|\*\*|//|\b[A-Za-z_]\w* ?[-+*/%] ?\d+|\b\w+\([^()]*[A-Za-z][^()]*\)")
_UNSEEN_CAUSES = ("lapse:cell_failed", "lapse:edited", "lapse:not_run_again", "lapse:left_over")
"""Behind these lies another cell's own bug or edit, of which the tutor knows nothing."""

Referee = Callable[[], Warmth | None]
"""Is asked for a verdict where the cause is sure and the sentence could not be read."""


@dataclass(frozen=True)
class Response:
    warmth: Warmth | None = None
    text: str = ""
    readings: tuple[str, ...] = ()
    """Where the theory can mean several things: each as a sentence that means only that."""


class _Verdict(NamedTuple):
    warmth: Warmth | None
    reply: str
    """A key of `Replies.theories`."""
    tested: Tested | None = None


def respond_to_hypothesis(request: HintRequest, referee: Referee | None = None) -> Response:
    """A verdict on the student's theory, with what the run shows. Empty where there is nothing to say."""
    submission, diagnosis, theory = request.submission, request.diagnosis, request.hypothesis
    if diagnosis.status != "failed" or not (theory or request.pointed) or _PASTED_ERROR.match(theory):
        return Response()
    reasons = _without_new_code(theory, submission.code)
    weighing = Weighing(reasons, open_fault(submission, diagnosis), request.pointed)
    readings = _readings(weighing, theory)
    if readings:
        verdict: _Verdict | None = _Verdict(None, "two_readings")
    elif reasons != theory:
        verdict = _judge_proposal(weighing)
    else:
        verdict = _judge(weighing)
        is_open = verdict is None or (verdict.reply == "partly" and verdict.tested is None)
        if referee and is_open and diagnosis.basis in SURE and (warmth := referee()):
            verdict = _Verdict(warmth, "beside" if warmth == "cold" else warmth)
    if verdict is None:
        return Response()
    facts = facts_of(submission, diagnosis)
    facts = {
        **facts,
        **_suspicion(weighing),
        "fact": fact_of(verdict.tested, str(facts["call"] or "this run")),
    }
    # A reply is about the student's own words, so it may name the line that they named.
    guard, wordings = (
        Guard(submission, diagnosis, LINE_LEVEL, points_at_bug=False),
        replies().theories[verdict.reply],
    )
    text = choose(wordings, facts, request, guard) or choose(
        wordings, {**facts, "fact": None}, request, guard
    )
    return Response(verdict.warmth, text, readings) if text else Response()


def _judge(weighing: Weighing) -> _Verdict | None:
    basis, confirmed, refuted = weighing.fault.diagnosis.basis, weighing.confirmed, weighing.refuted
    if not weighing.is_english:
        return _judge_line(weighing)
    if _is_on_track(weighing):
        return _Verdict("warm", "warm" if basis in SURE else "lead", confirmed)
    if refuted:
        is_all_it_says = not weighing.states_the_cause and weighing.support < weighing.doubt + 1
        return _Verdict("cold", "refuted", refuted) if is_all_it_says else _Verdict(None, "untrue", refuted)
    if weighing.lines and not weighing.states_the_cause:
        return _judge_line(weighing)
    if _is_beside(weighing):
        return _Verdict("cold", "true_but_beside" if confirmed else "beside", confirmed)
    is_near = weighing.states_the_cause or (weighing.is_in_place and not weighing.doubt)
    if basis in SURE and is_near:
        return _Verdict("partly", "partly", confirmed)
    return _Verdict(None, "true", confirmed) if confirmed else None


def _is_on_track(weighing: Weighing) -> bool:
    basis = weighing.fault.diagnosis.basis
    blames_the_change = any(near is Nearness.CHANGED and m.term.is_code for near, m in weighing.named)
    if basis == "proven" and blames_the_change and not (weighing.is_vague or weighing.doubt):
        return True
    if weighing.states_the_cause:
        return weighing.is_convincing and basis in (*SURE, "rule")
    return weighing.is_convincing and basis in SURE and not weighing.is_vague


def _is_beside(weighing: Weighing) -> bool:
    return _knows_the_cause(weighing) and weighing.is_astray


def _knows_the_cause(weighing: Weighing) -> bool:
    return weighing.fault.diagnosis.basis in SURE and weighing.fault.signs.isdisjoint(_UNSEEN_CAUSES)


def _judge_line(weighing: Weighing) -> _Verdict | None:
    fault, error = weighing.fault, weighing.fault.diagnosis.outcome.first_error
    if not weighing.lines:
        return None
    if any(map(fault.is_at, weighing.lines)):
        return _Verdict("partly", "right_line") if fault.diagnosis.basis in SURE else None
    if error and error.line in weighing.lines:
        return _Verdict("partly" if _knows_the_cause(weighing) else None, "shows_there")
    if _knows_the_cause(weighing):
        return _Verdict("cold", "wrong_line")
    return _Verdict("cold", "unreached_line") if error and _suspicion(weighing)["is_past_the_error"] else None


def _judge_proposal(weighing: Weighing) -> _Verdict:
    """Only the reasons and the place are judged: the weighing has not seen the change itself."""
    if weighing.is_english and _is_on_track(weighing) and weighing.fault.diagnosis.basis in SURE:
        return _Verdict("warm", "proposal_on_track")
    if _is_beside(weighing):
        return _Verdict("cold", "beside")
    is_in_place = weighing.is_in_place and weighing.fault.diagnosis.basis in SURE
    return _Verdict("partly", "proposal_in_place") if is_in_place else _Verdict(None, "proposal")


def _without_new_code(text: str, code: str) -> str:
    """The text without the code that the student has not written, and what it says to write."""
    own = squeezed(code)

    def kept(piece: re.Match[str]) -> str:
        return (
            piece[0] if squeezed(piece[0]) in own else piece[0].partition("(")[0] * ("(" in piece[0]) + " …"
        )

    text = _CODE.sub(kept, text)
    for opening in wordings_of("proposal"):
        text = re.sub(rf"({opening}) (?:\d\S*|[<>*/+-]|True|False)(?!\w)", r"\1 …", text, flags=re.IGNORECASE)
    return text


def _readings(weighing: Weighing, theory: str) -> tuple[str, ...]:
    """The theory once for each thing that an unclear word in it could stand for."""
    for tested in weighing.tested:
        mentions = [mention for mention, _ in tested.findings if mention]
        if tested.holds is None and len(mentions) <= MAX_READINGS:
            word = re.escape(weighing.sentence.prose.words[mentions[0].span.start])
            unclear = re.compile(rf"(?i)(?:\b(?:the|my|this) )?[`'\"]?\b{word}\b[`'\"]?")
            readings = {
                unclear.sub(_named(m, weighing).replace("\\", r"\\"), theory, 1): None for m in mentions
            }
            return tuple(readings) if len(readings) == len(mentions) else ()
    return ()


def _named(mention: Mention, weighing: Weighing) -> str:
    term = mention.term
    if term.kind == "loop" or term.kind == "keyword":
        return f"the {'loop' if term.kind == 'loop' else term.text} on {_line(weighing, min(term.lines))}"
    return f"the {'column' if term.kind == 'label' else term.kind} `{term.text}`"


def _line(weighing: Weighing, line: int) -> str:
    submission = weighing.fault.submission
    cell, number = submission.locate(line)
    return f"line {number} of {label}" if (label := submission.cells[cell].label) else f"line {number}"


def _suspicion(weighing: Weighing) -> Facts:
    """What the student wrongly suspects: one line, or else one term."""
    fault, error = weighing.fault, weighing.fault.diagnosis.outcome.first_error
    line = min(weighing.lines) if len(weighing.lines) == 1 else None
    term = next((mention.term for mention in weighing.suspects if mention.term.kind != "loop"), None)
    is_unreached = line is not None and weighing.seen.never_runs(line)
    return {
        "suspect": _line(weighing, line)
        if line
        else quoted(term.text)
        if term and not weighing.lines
        else None,
        "unreached": _line(weighing, line) if line and is_unreached else None,
        "is_past_the_error": bool(is_unreached and line and error and error.line and line > error.line),
        "is_proven": fault.diagnosis.basis == "proven",
        "is_state": fault.diagnosis.pattern == "stale_state",
    }
