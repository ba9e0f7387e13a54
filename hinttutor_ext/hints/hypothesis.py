"""Answers the student's theory of the bug: what the run says of it, and whether it is on the track."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.guard.quoting import squeezed
from hinttutor_ext.hints.listening.claims import Claim
from hinttutor_ext.hints.listening.fault import open_fault
from hinttutor_ext.hints.listening.ideas import wordings_of
from hinttutor_ext.hints.listening.replies import fact_of, replies
from hinttutor_ext.hints.listening.sentence import Mention
from hinttutor_ext.hints.listening.weighing import Weighing, weights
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
    claim: Claim | None = None


def respond_to_hypothesis(request: HintRequest, referee: Referee | None = None) -> Response:
    """A verdict on the student's theory, with what the run shows. Empty where there is nothing to say."""
    submission, diagnosis, theory = request.submission, request.diagnosis, request.hypothesis
    if diagnosis.status != "failed" or not (theory or request.pointed) or _PASTED_ERROR.match(theory):
        return Response()
    reasons = _without_new_code(theory, submission.code)
    weighing = Weighing(reasons, open_fault(submission, diagnosis), request.pointed)
    if readings := _readings(weighing, theory):
        verdict: _Verdict | None = _Verdict(None, "two_readings")
    elif reasons != theory:
        verdict = _judge_proposal(weighing)
    else:
        verdict = _refereed(_judge(weighing), weighing, referee if theory else None)
    if verdict is None:
        return Response()
    facts = {
        **facts_of(submission, diagnosis),
        **_suspicion(weighing),
        "readings": " or ".join(readings.values()),
    }
    fact = fact_of(verdict.claim, quoted(weighing.seen.run.call) or "this run")
    # A reply is about the student's own words, so it may name the line that they named.
    guard = Guard(submission, diagnosis, LINE_LEVEL, points_at_bug=False)
    for told in (fact, None):
        if text := choose(replies().theories[verdict.reply], {**facts, "fact": told}, request, guard):
            return Response(verdict.warmth, text, tuple(readings))
    return Response()


def _refereed(verdict: _Verdict | None, weighing: Weighing, referee: Referee | None) -> _Verdict | None:
    """The referee is heard only where neither the run nor the place has settled the matter."""
    is_open = verdict is None or (verdict.reply in ("partly", "in_place") and verdict.claim is None)
    warmth = referee() if referee and is_open and _knows_the_cause(weighing) else None
    if warmth is None or (warmth == "cold" and weighing.states_the_cause):
        return verdict
    return _Verdict(warmth, f"model_{warmth}")


def _judge(weighing: Weighing) -> _Verdict | None:
    is_sure, confirmed, refuted = weighing.fault.diagnosis.basis in SURE, weighing.confirmed, weighing.refuted
    if not weighing.is_english:
        return _judge_line(weighing)
    if _is_on_track(weighing):
        return _Verdict("warm", "warm" if is_sure else "lead", confirmed)
    if refuted:
        return (
            _Verdict("cold", "refuted", refuted)
            if weighing.falls_with_its_claim
            else _Verdict(None, "untrue", refuted)
        )
    if weighing.lines and not weighing.states_the_cause:
        return _judge_line(weighing)
    if _is_beside(weighing):
        return _Verdict("cold", "true_but_beside" if confirmed else "beside", confirmed)
    if is_sure and weighing.is_near:
        return _Verdict("partly", "partly" if weighing.states_the_cause else "in_place", confirmed)
    if confirmed:
        return _Verdict(None, "true" if weighing.is_all_about(confirmed) else "true_in_part", confirmed)
    return None


def _is_on_track(weighing: Weighing) -> bool:
    basis = weighing.fault.diagnosis.basis
    if basis == "rule":
        return weighing.states_the_cause and weighing.score >= weights().on_a_lead
    return basis in SURE and weighing.says_something and weighing.score >= weights().on_track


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


def _readings(weighing: Weighing, theory: str) -> dict[str, str]:
    """The theory once for each thing that an unclear word in it could stand for, with that thing's name."""
    for claim in weighing.claims:
        mentions = [mention for mention, _ in claim.findings if mention]
        if claim.holds is None and len(mentions) <= MAX_READINGS:
            word = re.escape(weighing.sentence.prose.words[mentions[0].span.start])
            if unclear := re.search(rf"(?i)(?:\b(?:the|my|this) )?[`'\"]?\b{word}\b[`'\"]?", theory):
                names = [_named(mention, weighing) for mention in mentions]
                readings = {
                    theory[: unclear.start()] + name + theory[unclear.end() :]: name for name in names
                }
                return readings if len(readings) > 1 else {}
    return {}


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
    term = next(
        (m.term for m in weighing.suspects if m.is_exact and m.term.kind not in ("loop", "keyword")), None
    )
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
