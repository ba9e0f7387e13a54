"""Stage 3: the guard, and what else is asked of a model's hint that templates meet by construction."""

import re

from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.prose import Prose
from hinttutor_ext.hints.records import HintRequest

_MAX_CHARACTERS = 600
_VERDICT = re.compile(
    r"(?i)^(yes|no|exactly|correct|right|indeed)[,.!]|\bspot on\b"
    r"|\b(you|that|your \w+)(\W(re|s)| (are|is)) (\w+ )?(right|correct|wrong)\b"
)
_LINK = re.compile(r"(?i)\bhttps?://|\bwww\.")


def tidied(draft: str) -> str:
    """Without the label and the quotation marks that models like to add."""
    text = re.sub(r"(?i)^\W*hint\W*:\W*?\s", "", draft.strip()).strip()
    return text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text


def refusal_of(draft: str, request: HintRequest, guard: Guard) -> str | None:
    """Each reason goes into the next prompt, so none may depend on the fix."""
    if len(draft) > _MAX_CHARACTERS:
        return "It is too long."
    if reason := guard.refusal(draft):
        return reason
    if not draft.endswith("?"):
        return "It does not end in a question."
    if _VERDICT.search(draft):
        return "It says whether the student is right."
    if _LINK.search(draft):
        return "It holds a link."
    if Prose(draft).mentions_any(request.avoid):
        return "It uses something that the course has not taught."
    if any(draft in earlier for earlier in request.earlier):
        return "It repeats a hint that was already given."
    return None
