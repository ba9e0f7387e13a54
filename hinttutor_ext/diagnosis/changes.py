"""The difference between two versions of a program, in lines and in tokens."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import takewhile
from operator import eq

from hinttutor_ext.notebook.text import tokens


@dataclass(frozen=True)
class Change:
    """One run of changed lines. With no `before` it is an insertion, with no `after` a deletion."""

    line: int
    """The first changed line of the old version, or the line that an insertion goes before."""
    before: tuple[str, ...]
    after: tuple[str, ...]
    """Whole lines, with their indentation."""
    numbers: tuple[int, ...] = field(default=(), compare=False)
    """Those of `before`, which has no blank lines or comments. Empty if they just count up from `line`."""

    @property
    def replacements(self) -> list[tuple[list[str], list[str]]]:
        """Each run of tokens taken out, with the run put in its place; either may be empty."""
        return _replacements("\n".join(self.before), "\n".join(self.after))


@lru_cache(maxsize=32)
def _replacements(before: str, after: str) -> list[tuple[list[str], list[str]]]:
    old, new = tokens(before), tokens(after)
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(old[i1:i2], new[j1:j2]) for tag, i1, i2, j1, j2 in opcodes if tag != "equal"]


@lru_cache(maxsize=8)
def changes_between(before: str, after: str) -> tuple[Change, ...]:
    """The runs of changed lines. Blank lines, comments and spaces within a line are no change."""
    old, new = _code_lines(before), _code_lines(after)
    past_the_end = old[-1][0] + 1 if old else 1
    return tuple(
        Change(
            line=old[i1][0] if i1 < len(old) else past_the_end,
            before=tuple(text for _, text in old[i1:i2]),
            after=tuple(text for _, text in new[j1:j2]),
            numbers=tuple(number for number, _ in old[i1:i2]),
        )
        for tag, i1, i2, j1, j2 in _aligned([_key(t) for _, t in old], [_key(t) for _, t in new])
        if tag != "equal"
    )


def line_origins(before: str, after: str) -> dict[int, int]:
    """For each line of `after` that was kept or rewritten, the line of `before` that it comes from."""
    old, new = _code_lines(before), _code_lines(after)
    return {
        new_number: old_number
        for _, i1, i2, j1, j2 in _aligned([t.strip() for _, t in old], [t.strip() for _, t in new])
        for (old_number, _), (new_number, _) in zip(old[i1:i2], new[j1:j2], strict=False)
    }


def _aligned(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[str, int, int, int, int]]:
    """difflib's opcodes. It is quadratic where lines repeat, so the common ends are set aside first."""
    head = sum(1 for _ in takewhile(bool, map(eq, old, new)))
    tail = sum(1 for _ in takewhile(bool, map(eq, old[head:][::-1], new[head:][::-1])))
    old_end, new_end = len(old) - tail, len(new) - tail
    middle = SequenceMatcher(None, old[head:old_end], new[head:new_end], autojunk=False).get_opcodes()
    return [
        ("equal", 0, head, 0, head),
        *((tag, i1 + head, i2 + head, j1 + head, j2 + head) for tag, i1, i2, j1, j2 in middle),
        ("equal", old_end, len(old), new_end, len(new)),
    ]


def _code_lines(code: str) -> list[tuple[int, str]]:
    return [(number, text.rstrip()) for number, text in enumerate(code.split("\n"), 1) if tokens(text)]


def _key(line: str) -> tuple[str, ...]:
    return (line[: len(line) - len(line.lstrip())], *tokens(line))


def changed_lines(changes: Iterable[Change]) -> set[int]:
    """The lines that the changes touch. An insertion counts for those on both sides of it."""
    return {
        line
        for change in changes
        for line in change.numbers
        or range(change.line - (not change.before), change.line + max(len(change.before), 1))
    }
