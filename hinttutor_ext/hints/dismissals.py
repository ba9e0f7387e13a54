"""Takes out of a student's sentence what it says the bug is not, which would else count as their theory."""

import re

from hinttutor_ext.hints.prose import spelled_out

_CLAUSE_BREAK = re.compile(r"((?:[,;.!?]\s|\bbut\b)\s*)")
_DISMISSAL = re.compile(
    r"""\b(?:is|are|was|were|looks?|seems?|works?)\ (?:all\ )?(?:fine|ok|okay|correct)\W*$
    | \b(?:is|was)\ not\ (?:the|an?)\ (?:[\w-]+\ ){0,3}(?:error|bug|problem|issue|mistake)\W*$
    | \b(?:bug|problem|issue|mistake)\ (?:is|was)\ not\ (?:in|on|with|the|about)\b
    | ^\W*(?:it|this)\ (?:is|was)\ not\ (?:the\ \w+|line\ \d+)\W*$
    | \bdid\ not\ forget\b | \bnothing\ (?:(?:is|was)\ )?wrong\ with\b | \bnothing\ to\ do\ with\b""",
    re.VERBOSE,
)


def without_dismissals(text: str) -> str:
    pieces = _CLAUSE_BREAK.split(text)
    return "".join(piece for piece in pieces if not _DISMISSAL.search(spelled_out(piece)))
