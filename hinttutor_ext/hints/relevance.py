"""How a student's sentence bears on a change to their code: its cause, its place, or something else."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from hinttutor_ext.diagnosis.changes import Change, changed_lines
from hinttutor_ext.diagnosis.records import Place
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import patterns, template_of
from hinttutor_ext.hints.edits import PUNCTUATION, read_edit
from hinttutor_ext.hints.lexicon import english, spoken
from hinttutor_ext.hints.prose import Prose, named_lines, spelled_out, without_line_numbers
from hinttutor_ext.notebook.text import tokens

MIN_REASONING_WORDS = 9
MIN_CLAIM_WORDS = 4

_LINKS = ("because|since|so|but|when|which|therefore|cause|mean", "instead of", "rather than")
_VAGUE = ("something|somewhere|somehow", "be wrong|broken|off|bad", "problem|bug|issue|trouble", "not work")
_NARRATION = re.compile(r"\bi (?:just )?(?:changed|fixed|tried)\b", re.IGNORECASE)
"""Its verb may well be the name of a variable too."""
_EVERYWHERE = PUNCTUATION | {"=", "def", "in", "0", "1", "self"}
"""Tokens so common that to mention one points at no line."""

_CLAUSE_BREAK = re.compile(r"((?:[,;.!?]\s|\bbut\b)\s*)")
_DISMISSAL = re.compile(
    r"""\b(?:is|are|was|were|looks?|seems?|works?)\ (?:all\ )?(?:fine|ok|okay|correct)\W*$
    | \b(?:is|was)\ not\ (?:the|an?)\ (?:[\w-]+\ ){0,3}(?:error|bug|problem|issue|mistake)\W*$
    | \b(?:bug|problem|issue|mistake)\ (?:is|was)\ not\ (?:in|on|with|the|about)\b
    | ^\W*(?:it|this)\ (?:is|was)\ not\ (?:the\ \w+|line\ \d+)\W*$
    | \bdid\ not\ forget\b | \bnothing\ (?:(?:is|was)\ )?wrong\ with\b | \bnothing\ to\ do\ with\b""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Relevance:
    cause: bool
    """It describes a fault of this pattern, or one that this kind of edit mends."""
    symptom: bool
    reasons: bool
    """It is long enough to hold a cause and its effect, and links two statements."""
    claims: bool
    """It says what something does, and not only that something is wrong."""
    removed: bool
    added: bool
    """It mentions something that the change takes out, or puts in."""
    place: bool
    """It mentions a changed line, by number or by what is on it, or the loop around one."""
    elsewhere: tuple[int, ...]
    """The unchanged lines that it blames, counted in `Submission.code`."""


def relevance(
    text: str,
    submission: Submission,
    changes: tuple[Change, ...],
    pattern: str | None,
    place: Place | None,
    observed: int | None = None,
) -> Relevance:
    """`observed` is the line of a cause for which there are no changes, counted in `Submission.code`."""
    text = _NARRATION.sub("", without_dismissals(text))
    prose, template, edit = Prose(without_line_numbers(text)), template_of(pattern), read_edit(changes)
    lines = dict(enumerate(submission.code.split("\n"), 1))
    changed = changed_lines(changes) | ({observed} if observed else set())
    here = {token for number in changed for token in tokens(lines.get(number, ""))}
    if place and place.region.kind == "loop":
        here |= {"for", "while"}
    numbered = _numbered(text, submission, min(changed, default=1))
    faults = (phrase for words in edit.words for phrase in words.fault)
    return Relevance(
        cause=prose.mentions_any((*template.described_as, *faults)),
        symptom=prose.mentions_any(template.symptoms),
        reasons=len(set(prose.words)) >= MIN_REASONING_WORDS and prose.mentions_any(_LINKS),
        claims=len(prose.words) >= MIN_CLAIM_WORDS and not prose.mentions_any(_VAGUE),
        removed=_mentions_code(prose, edit.removed),
        added=_mentions_code(prose, edit.added),
        place=bool(changed.intersection(numbered)) or _mentions_code(prose, here),
        elsewhere=tuple(
            line for line in numbered or _blamed(prose, lines, here | edit.added) if line not in changed
        ),
    )


def _numbered(text: str, submission: Submission, near: int) -> list[int]:
    """The lines that the text gives by number, which the student counts in the cell before them."""
    cell, _ = submission.locate(near)
    named, in_cell = named_lines(text), range(1, submission.cells[cell].line_count + 1)
    return [submission.offset(cell) + line for line in in_cell if any(line in lines for lines in named)]


def _blamed(prose: Prose, lines: dict[int, str], here: set[str]) -> list[int]:
    """The lines that it blames by a name. A variable counts only with a theory, as it may be the symptom."""
    has_theory = any(prose.mentions_any(template_of(pattern).described_as) for pattern in patterns())
    blamed = []
    for number, line in lines.items():
        code = " ".join(tokens(line))
        names = set() if re.match("def |class |assert ", code) else set(re.findall(r"(\w+) \(", code))
        names.update(re.findall(r"^(\w+) =(?!=)", code) if has_theory else ())
        is_other_loop = re.match("for |while ", code) and not here & {"for", "while"}
        if prose.mentions_any(names - here - english().function_words) or (
            is_other_loop and prose.mentions("loop")
        ):
            blamed.append(number)
    return blamed


def _mentions_code(prose: Prose, code: Iterable[str]) -> bool:
    return any(prose.mentions_any(spoken(token)) for token in set(code) - _EVERYWHERE)


def without_dismissals(text: str) -> str:
    pieces = _CLAUSE_BREAK.split(text)
    return "".join(piece for piece in pieces if not _DISMISSAL.search(spelled_out(piece)))
