"""The difference between two versions of a program, in lines and in tokens."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

_TOKEN = re.compile(r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d+\.\d+|\w+|[-+*/%<>=!]=|\*\*=?|//=?|\S""")


@dataclass(frozen=True)
class Change:
    """One run of changed lines. With no `before` it is an insertion, with no `after` a deletion."""

    line: int
    """The first changed line of the old version, or the line that an insertion goes before."""
    before: tuple[str, ...]
    after: tuple[str, ...]
    """Whole lines, with their indentation."""

    @property
    def replacements(self) -> list[tuple[list[str], list[str]]]:
        """Each run of tokens taken out, with the run put in its place; either may be empty."""
        old, new = tokens("\n".join(self.before)), tokens("\n".join(self.after))
        opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        return [(old[i1:i2], new[j1:j2]) for tag, i1, i2, j1, j2 in opcodes if tag != "equal"]


def tokens(code: str) -> list[str]:
    """Tokens without comments. Unlike `tokenize`, this also reads fragments and broken code."""
    return [token for token in _TOKEN.findall(code) if not token.startswith("#")]


def changes_between(before: str, after: str) -> tuple[Change, ...]:
    """Blank lines, comments and spaces within a line are no change."""
    old, new = _code_lines(before), _code_lines(after)
    matcher = SequenceMatcher(None, [_key(t) for _, t in old], [_key(t) for _, t in new], autojunk=False)
    past_the_end = old[-1][0] + 1 if old else 1
    return tuple(
        Change(
            line=old[i1][0] if i1 < len(old) else past_the_end,
            before=tuple(text for _, text in old[i1:i2]),
            after=tuple(text for _, text in new[j1:j2]),
        )
        for tag, i1, i2, j1, j2 in matcher.get_opcodes()
        if tag != "equal"
    )


def _code_lines(code: str) -> list[tuple[int, str]]:
    return [(number, text.rstrip()) for number, text in enumerate(code.split("\n"), 1) if tokens(text)]


def _key(line: str) -> tuple[str, ...]:
    return (line[: len(line) - len(line.lstrip())], *tokens(line))
