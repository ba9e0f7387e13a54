"""Lines that are indented too far, too little, or with tabs among spaces."""

import re
from collections.abc import Iterator

from hinttutor_ext.diagnosis.places import code_of
from hinttutor_ext.diagnosis.syntax.repair import Repair

_MIXED = "The indentation here mixes tabs and spaces. They look alike, but Python tells them apart."
_CAUSES = (
    (
        "expected an indented block",
        "The line above opens a block, so this line must be indented further than it.",
    ),
    ("unexpected indent", "This line is indented further than the one above, which opens no block."),
    ("unindent does not match", "This line's indentation lines up with none of the blocks above it."),
    ("outside function", "This line is not indented far enough to be inside the function."),
    ("outside loop|not properly in loop", "This line is not inside a loop."),
    ("", "This line's indentation does not match the statement that it belongs to."),
)


def indents(lines: list[str], at: int, error: SyntaxError) -> Iterator[Repair]:
    if len({character for line in lines if line.strip() for character in _indent(line)} & {" ", "\t"}) > 1:
        for width in (4, 8, 2):
            spaced = {
                n: _indent(line).expandtabs(width) + line.lstrip(" \t") for n, line in enumerate(lines, 1)
            }
            yield Repair(0.3, at, _MIXED, spaced)
    cause = next(text for wording, text in _CAUSES if re.search(wording, error.msg))
    cost = 2.7 if cause == _CAUSES[-1][1] else 0.9
    own, above = _indent(lines[at - 1]), [line for line in lines[: at - 1] if code_of(line)]
    levels = [_indent(line) for line in above[::-1]]
    step = min(filter(None, levels), key=len, default="    ")
    for level in sorted(
        dict.fromkeys([*(level + step for level in levels[:1]), *levels]),
        key=lambda x: abs(len(x) - len(own)),
    ):
        for last in _block_ends(lines, at) if level != own else ():
            moved = {
                n: level + lines[n - 1].removeprefix(own) for n in range(at, last + 1) if lines[n - 1].strip()
            }
            yield Repair(cost + 0.1 * (last > at), at, cause, moved)


def _block_ends(lines: list[str], at: int) -> list[int]:
    """The line alone, with what is nested in it, and with the rest of its block."""
    own, ends = len(_indent(lines[at - 1])), [at]
    for deepest_other in (own, own - 1):
        later = (n for n in range(at + 1, len(lines) + 1) if code_of(lines[n - 1]))
        ends.append(next((n - 1 for n in later if len(_indent(lines[n - 1])) <= deepest_other), len(lines)))
    return list(dict.fromkeys(ends))


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]
