"""Answers the student's theory of the bug: on the track, partly, or a reason to doubt it."""

import re
from dataclasses import dataclass

from hinttutor_ext.diagnosis.records import SURE
from hinttutor_ext.hints.catalog import Wordings, patterns, shared, template_of
from hinttutor_ext.hints.facts import facts_of
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.guard.quoting import squeezed
from hinttutor_ext.hints.prose import Prose, spelled_out
from hinttutor_ext.hints.records import LINE_LEVEL, HintRequest, Warmth
from hinttutor_ext.hints.relevance import Relevance, relevance, without_dismissals
from hinttutor_ext.hints.wording import Facts, choose, fill

_PROPOSAL = re.compile(
    r"""\b(?:should|must|needs?|ha(?:s|ve)\ to|ought)\ (?:to\ )?
        (?:be(?!\ [\d[])|use|add|put|change|replace|remove|swap|move|write|say|start|go|return|a|an|\W)
    | (?:^|\bi\ (?:will|could|can)\ |\b(?:try|just|maybe)\ )
        (?:change|replace|swap|use|add|put|move|make)\b""",
    re.VERBOSE,
)
_PASTED_ERROR = re.compile(r"\s*[A-Z]\w+Error: [^,.;]*$")
_CODE = re.compile(r"[<>=!+]=|\*\*|//|\b[A-Za-z_]\w* ?[-+*/%] ?\d+|\b\w+\([^()]*[A-Za-z][^()]*\)")


@dataclass(frozen=True)
class Response:
    warmth: Warmth | None = None
    text: str = ""


def respond_to_hypothesis(request: HintRequest) -> Response:
    """A verdict on the student's theory. Empty where the cause is not sure, or it gives nothing to judge.

    Only a proven fix is a reason for doubt: a cause that was observed need not be the only one.
    """
    submission, diagnosis = request.submission, request.diagnosis
    theory = request.hypothesis
    fix, place, is_proven = diagnosis.fix, diagnosis.place, diagnosis.basis == "proven"
    if diagnosis.basis not in SURE or diagnosis.status != "failed" or not (fix if is_proven else place):
        return Response()
    if not theory or _PASTED_ERROR.match(theory) or not Prose(theory).is_english(submission.code):
        return Response()
    facts = facts_of(submission, diagnosis)
    # Another fix may be as good as the chosen one, so a theory about either is on the track.
    # An edit that is not proven may not be the right one, so it vouches for no theory.
    changes = fix.changes + fix.alternatives if fix and is_proven else ()
    observed = None if is_proven or not place else submission.offset(place.cell) + place.line
    found = relevance(theory, submission, changes, diagnosis.pattern, place, observed)
    doubts = _doubts(request, facts) if is_proven else ()
    warmth = _warmth(found, is_refuted=bool(doubts))
    if warmth == "cold" and not is_proven:
        warmth = None
    if _proposes_a_change(theory, submission.code):
        # Only its place is judged, or guesses at the fix could be tried here one by one.
        warmth = "partly" if found.place else "cold" if found.elsewhere and is_proven else None
        wordings = shared().replies["proposal_in_place" if found.place else "proposal"]
    elif warmth:
        wordings = (doubts if warmth == "cold" else ()) + shared().replies[warmth]
    else:
        return Response()
    # An opener is about the student's own words, so it may name the line that they named.
    guard = Guard(submission, diagnosis, LINE_LEVEL, points_at_bug=False)
    return Response(warmth, choose(wordings, {**facts, **_suspicion(request, found)}, request, guard) or "")


def _proposes_a_change(text: str, code: str) -> bool:
    """Whether it says what to write, or holds a piece of code that the student has not written."""
    own = squeezed(code)
    return bool(_PROPOSAL.search(spelled_out(text))) or any(
        squeezed(piece) not in own for piece in _CODE.findall(text)
    )


def _warmth(found: Relevance, *, is_refuted: bool) -> Warmth | None:
    """What the fix adds plays no part: to react to it would give it away."""
    is_astray = bool(found.elsewhere) or is_refuted
    if (found.cause and (found.place or not is_astray)) or (found.removed and found.reasons):
        return "warm"
    if found.claims and not is_astray and (found.removed or (found.place and found.symptom)):
        return "warm"
    if not found.cause and (is_refuted or (found.elsewhere and not (found.place or found.symptom))):
        return "cold"
    return "partly" if found.place or found.symptom or found.cause else None


def _doubts(request: HintRequest, facts: Facts) -> Wordings:
    """What the run has to say against the other patterns that the hypothesis describes."""
    prose = Prose(without_dismissals(request.hypothesis))
    others = (template_of(pattern) for pattern in patterns() if pattern != request.diagnosis.pattern)
    return tuple(
        doubt
        for template in others
        for doubt in template.doubts
        if prose.mentions_any(template.doubted_when) and fill(doubt, facts)
    )


def _suspicion(request: HintRequest, found: Relevance) -> Facts:
    """The one line that the student wrongly suspects, where it is in the cell of the bug."""
    evidence, place = request.diagnosis.evidence, request.diagnosis.place
    cell, line = request.submission.locate(found.elsewhere[0]) if len(found.elsewhere) == 1 else (None, 0)
    if not place or cell != place.cell:
        return {"suspect": None, "unreached": None}
    code = request.submission.cells[place.cell].source.split("\n")[line - 1 : line]
    is_traced = (
        bool(evidence.trace) and not evidence.trace_is_cut and not request.diagnosis.outcome.first_error
    )
    is_statement = bool(code and re.match(r"\s+(?:return\b|[\w.\[\]]+ ?[-+*]?=|[\w.]+\()", code[0]))
    is_unreached = is_traced and is_statement and all(step.line != line for step in evidence.trace)
    return {"suspect": f"line {line}", "unreached": f"line {line}" if is_unreached else None}
