"""Answers the student's theory of the bug: what the run says of it, and whether it is on the track."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.guard.quoting import squeezed
from hinttutor_ext.hints.kinds import told_pattern
from hinttutor_ext.hints.listening.account import Account
from hinttutor_ext.hints.listening.claims import Claim
from hinttutor_ext.hints.listening.fault import open_fault
from hinttutor_ext.hints.listening.ideas import wordings_of
from hinttutor_ext.hints.listening.observed import case_of
from hinttutor_ext.hints.listening.replies import fact_of, replies
from hinttutor_ext.hints.listening.sentence import Mention
from hinttutor_ext.hints.listening.weighing import Weight, limits, weigh
from hinttutor_ext.hints.records import LINE_LEVEL, HintRequest, Warmth
from hinttutor_ext.hints.wording import Facts, choose, quoted

MAX_READINGS = 3

_PASTED_ERROR = re.compile(r"\s*[A-Z]\w+Error: [^,.;]*$")
_CODE = re.compile(
    r"[<>=!+]=|\*\*|//|\b[A-Za-z_]\w*(?: [-+*/%] |[-+*/%] ?| [+*/%])\d+|\b\w+\([^()]*[A-Za-z][^()]*\)"
)
_GUESSED_NAME = re.compile(r"""\b((?:is|'s|its) (?:really )?(?:called|named)) (?!twice)['"`]?\w+['"`]?$""")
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
    account = Account(reasons, open_fault(submission, diagnosis), request.pointed)
    if readings := _readings(account, theory):
        verdict: _Verdict | None = _Verdict(None, "two_readings")
    elif reasons != theory:
        verdict = _judge_proposal(account, weigh(account))
    else:
        verdict = _refereed(_judge(account, weigh(account)), account, referee if theory else None)
    if verdict is None:
        return Response()
    facts = {
        **facts_of(submission, diagnosis),
        **_suspicion(account),
        "readings": " or ".join(readings.values()),
    }
    fact = fact_of(verdict.claim, case_of(account.fault) or "this run")
    # A reply is about the student's own words, so it may name the line that they named.
    guard = Guard(submission, diagnosis, LINE_LEVEL, points_at_bug=False)
    for told in (fact, None):
        if text := choose(replies().theories[verdict.reply], {**facts, "fact": told}, request, guard):
            return Response(verdict.warmth, text, tuple(readings))
    return Response()


def _refereed(verdict: _Verdict | None, account: Account, referee: Referee | None) -> _Verdict | None:
    """The referee is heard only where neither the run nor the place has settled the matter."""
    is_open = verdict is None or (verdict.reply in ("in_place", "open") and verdict.claim is None)
    warmth = referee() if referee and is_open and _knows_the_cause(account) else None
    if warmth is None or (warmth == "cold" and account.states_the_cause):
        return verdict
    return _Verdict(warmth, f"model_{warmth}")


def _judge(account: Account, weight: Weight) -> _Verdict | None:
    basis, confirmed, refuted = account.fault.diagnosis.basis, account.confirmed, account.refuted
    if not account.is_english:
        return _judge_line(account)
    is_a_lead = basis == "rule" and told_pattern(account.fault.diagnosis)
    if (basis in SURE or is_a_lead) and weight.reaches(limits().of_a_lead if is_a_lead else limits().right):
        sureness = "likely" if weight.reaches(limits().plainly_right) else "possible"
        reply = "lead" if is_a_lead else "warm" if account.is_borne_out else sureness
        return _Verdict("warm", reply, confirmed)
    if refuted and weight.for_it <= limits().refuted:
        return _Verdict("cold", "refuted" if account.is_all_about(refuted) else "refuted_in_part", refuted)
    if refuted and account.is_all_about(refuted):
        return _Verdict(None, "untrue", refuted)
    if account.lines and not account.states_the_cause:
        return _judge_line(account)
    if _is_beside(account, weight):
        return _Verdict("cold", "true_but_beside" if confirmed else "beside", confirmed)
    if basis in SURE and account.is_in_place and (weight.is_vague or weight.reaches(limits().near)):
        return _Verdict("partly", "in_place", confirmed)
    if confirmed:
        is_plain = account.is_all_about(confirmed) and not confirmed.is_passing
        return _Verdict(None, "true" if is_plain else "true_in_part", confirmed)
    return None if weight.is_vague or basis not in SURE else _Verdict(None, "open")


def _is_beside(account: Account, weight: Weight) -> bool:
    return _knows_the_cause(account) and account.blames_something and weight.falls_to(limits().wrong)


def _knows_the_cause(account: Account) -> bool:
    """Whether it knows enough to rule another out. Of several slips, it has looked into the first alone."""
    diagnosis = account.fault.diagnosis
    is_one_slip = diagnosis.fix is None or diagnosis.fix.slips <= 1
    return diagnosis.basis in SURE and is_one_slip and account.fault.signs.isdisjoint(_UNSEEN_CAUSES)


def _judge_line(account: Account) -> _Verdict | None:
    fault, error = account.fault, account.fault.diagnosis.outcome.first_error
    if not account.lines:
        return None
    if any(map(fault.is_at, account.lines)):
        return _Verdict("partly", "right_line") if fault.diagnosis.basis in SURE else None
    if error and error.line in account.lines:
        return _Verdict("partly" if _knows_the_cause(account) else None, "shows_there")
    if _knows_the_cause(account):
        return _Verdict("cold", "wrong_line")
    return _Verdict("cold", "unreached_line") if error and _suspicion(account)["is_past_the_error"] else None


def _judge_proposal(account: Account, weight: Weight) -> _Verdict:
    """Only the reasons and the place are judged: the account does not hold the change itself."""
    is_sure = account.fault.diagnosis.basis in SURE
    if is_sure and account.is_english and weight.reaches(limits().right):
        return _Verdict("warm", "proposal_on_track")
    if is_sure and account.is_in_place:
        return _Verdict("partly", "proposal_in_place")
    return _Verdict("cold", "beside") if _is_beside(account, weight) else _Verdict(None, "proposal")


def _without_new_code(text: str, code: str) -> str:
    """The text without the code that the student has not written, and what it says to write."""
    own = squeezed(code)

    def kept(piece: re.Match[str]) -> str:
        return (
            piece[0] if squeezed(piece[0]) in own else piece[0].partition("(")[0] * ("(" in piece[0]) + " …"
        )

    text = _CODE.sub(kept, text)
    text = _GUESSED_NAME.sub(r"\1 …", text)
    for opening in wordings_of("proposal"):
        text = re.sub(rf"({opening}) (?:\d\S*|[<>*/+-]|True|False)(?!\w)", r"\1 …", text, flags=re.IGNORECASE)
    return text


def _readings(account: Account, theory: str) -> dict[str, str]:
    """The theory once for each thing that an unclear word in it could stand for, with that thing's name."""
    for claim in account.claims:
        mentions = [mention for mention, _ in claim.findings if mention]
        if claim.holds is None and len(mentions) <= MAX_READINGS:
            word = re.escape(account.sentence.prose.words[mentions[0].span.start])
            if unclear := re.search(rf"(?i)(?:\b(?:the|my|this) )?[`'\"]?\b{word}\b[`'\"]?", theory):
                names = [_named(mention, account) for mention in mentions]
                readings = {
                    theory[: unclear.start()] + name + theory[unclear.end() :]: name for name in names
                }
                return readings if len(readings) > 1 else {}
    return {}


def _named(mention: Mention, account: Account) -> str:
    term = mention.term
    if term.kind == "loop" or term.kind == "keyword":
        return f"the {'loop' if term.kind == 'loop' else term.text} on {_line(account, min(term.lines))}"
    return f"the {'column' if term.kind == 'label' else term.kind} `{term.text}`"


def _line(account: Account, line: int) -> str:
    submission = account.fault.submission
    cell, number = submission.locate(line)
    return f"line {number} of {label}" if (label := submission.cells[cell].label) else f"line {number}"


def _suspicion(account: Account) -> Facts:
    """What the student suspects. If wrongly, that is one line, or else one term."""
    fault, error = account.fault, account.fault.diagnosis.outcome.first_error
    line = min(account.lines) if len(account.lines) == 1 else None
    term = next(
        (m.term for m in account.suspects if m.is_exact and m.term.kind not in ("loop", "keyword")), None
    )
    is_unreached = line is not None and account.seen.never_runs(line)
    return {
        "suspect": _line(account, line)
        if line
        else quoted(term.text)
        if term and not account.lines
        else None,
        "is_near": any(m.is_exact and m.term.lines <= fault.lines for m in account.on_the_line),
        "unreached": _line(account, line) if line and is_unreached else None,
        "is_past_the_error": bool(is_unreached and line and error and error.line and line > error.line),
        "is_proven": fault.diagnosis.basis == "proven",
        "is_state": fault.diagnosis.pattern == "stale_state",
    }
