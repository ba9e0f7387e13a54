"""How a student's sentence bears on a change to their code: its cause, its place, or something else."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from hinttutor_ext.diagnosis.changes import Change, tokens
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import template_of
from hinttutor_ext.hints.edits import PUNCTUATION, changed_lines, read_edit
from hinttutor_ext.hints.lexicon import spoken
from hinttutor_ext.hints.prose import Prose, named_lines, without_line_numbers

_EVERYWHERE = PUNCTUATION | {"=", "def", "in", "0", "1", "self"}
"""Tokens so common that to mention one points at no line."""


@dataclass(frozen=True)
class Relevance:
    cause: bool
    """It describes a fault of this pattern, or one that this kind of edit mends."""
    symptom: bool
    operand: bool
    """It mentions something that the change takes out or puts in."""
    place: bool
    """It mentions a changed line, by number or by what is on it."""
    elsewhere: tuple[int, ...]
    """The unchanged lines that it points at, counted in `Submission.code`."""

    @property
    def is_anchored(self) -> bool:
        return self.operand or self.place


def relevance(
    text: str, submission: Submission, changes: tuple[Change, ...], pattern: str | None
) -> Relevance:
    prose, template, edit = Prose(without_line_numbers(text)), template_of(pattern), read_edit(changes)
    lines = dict(enumerate(submission.code.split("\n"), 1))
    changed = changed_lines(changes)
    here = {token for number in changed for token in tokens(lines.get(number, ""))}
    numbered = _numbered(text, submission, min(changed, default=1))
    pointed_at = [
        number
        for number, line in lines.items()
        if not re.match(r"\s*(?:def|import|from|assert)\b", line)
        and _mentions_code(prose, set(tokens(line)) - here - edit.added)
    ]
    return Relevance(
        cause=prose.mentions_any((*template.described_as, *(p for words in edit.words for p in words.fault))),
        symptom=prose.mentions_any(template.symptoms),
        operand=_mentions_code(prose, edit.added | edit.removed),
        place=bool(changed.intersection(numbered)) or _mentions_code(prose, here),
        elsewhere=tuple(
            number for number in numbered or pointed_at if number in lines and number not in changed
        ),
    )


def _numbered(text: str, submission: Submission, near: int) -> list[int]:
    """The student counts lines in the cell that they are looking at."""
    cell, _ = submission.locate(near)
    in_cell = range(1, submission.cells[cell].line_count + 1)
    return [submission.offset(cell) + n for n in in_cell if any(n in lines for lines in named_lines(text))]


def _mentions_code(prose: Prose, code: Iterable[str]) -> bool:
    return any(prose.mentions_any(spoken(token)) for token in set(code) - _EVERYWHERE)
