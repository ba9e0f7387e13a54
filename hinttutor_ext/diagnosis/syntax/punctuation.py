"""Colons, brackets, quotes and commas that are missing or surplus."""

import keyword
import re
import string
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import BUILTINS
from hinttutor_ext.diagnosis.places import code_of
from hinttutor_ext.diagnosis.syntax.repair import Repair

_MAX_GAPS = 60
_OPENS_BLOCK = re.compile(r"\s*(if|elif|else|for|while|def|class|try|except|finally|with|async)\b")


def punctuation(lines: list[str], number: int) -> Iterator[Repair]:
    line, gaps = lines[number - 1], _gaps(lines[number - 1])
    if not gaps:
        return

    def put(position: int, mark: str) -> dict[int, str]:
        return {number: line[:position] + mark + line[position:]}

    if _OPENS_BLOCK.match(line):
        yield Repair(0.8, number, "This line opens a block, so it must end with a colon.", put(gaps[-1], ":"))
    yield from _bare_calls(lines, number)
    for rank, gap in enumerate(gaps[::-1]):
        for pair in ("()", "[]", "{}"):
            if line.count(pair[0]) > line.count(pair[1]):
                yield Repair(
                    1.2 + 0.02 * rank,
                    number,
                    f"A `{pair[0]}` on this line is never closed.",
                    put(gap, pair[1]),
                )
            elif line.count(pair[0]) < line.count(pair[1]) and line[gap - 1] == pair[1]:
                surplus = {number: line[: gap - 1] + line[gap:]}
                yield Repair(
                    1.4 + 0.02 * rank, number, f"A `{pair[1]}` on this line closes nothing.", surplus
                )
                for other in ")]}":
                    unlike = {number: line[: gap - 1] + other + line[gap:]}
                    yield Repair(
                        1.1, number, "A bracket on this line is closed by one of another kind.", unlike
                    )
        for quote in "'\"":
            if line.count(quote) % 2:
                yield Repair(
                    1.2 + 0.02 * rank,
                    number,
                    "A piece of text on this line lacks its closing quote.",
                    put(gap, quote),
                )
        yield Repair(2.4, number, "Two items on this line have no comma between them.", put(gap, ","))
        yield Repair(2.9, number, "Two values on this line have no operator between them.", put(gap, " +"))
        yield Repair(3, number, "Two values on this line have no operator between them.", put(gap, " *"))
        if line[gap - 1] in string.punctuation:
            yield Repair(
                3.2,
                number,
                f"The `{line[gap - 1]}` on this line does not belong there.",
                {number: line[: gap - 1] + line[gap:]},
            )


def _bare_calls(lines: list[str], number: int) -> Iterator[Repair]:
    """`len items`: the argument may end at any later gap."""
    line, functions = lines[number - 1], BUILTINS | set(re.findall(r"\bdef (\w+)", "\n".join(lines)))
    for call in re.finditer(r"\b([A-Za-z_]\w*) +(?=([A-Za-z_]\w*|[\d'\"]))", line):
        is_callable = call[1] in functions or line[: call.start()].endswith(".")
        if is_callable and not keyword.iskeyword(call[1]) and not keyword.iskeyword(call[2]):
            ends = [
                end for end in _gaps(line) if end > call.end() and line[end : end + 1] not in tuple("([.")
            ]
            for rank, end in enumerate(ends[:8]):
                text = f"{line[: call.end(1)]}({line[call.end() : end]}){line[end:]}"
                yield Repair(
                    1.6 + 0.05 * rank,
                    number,
                    f"What `{call[1]}` is given must be in parentheses.",
                    {number: text},
                )


def _gaps(line: str) -> list[int]:
    """The end of each token, up to the comment."""
    end = len(line) - len(line.lstrip()) + len(code_of(line))
    return [token.end() for token in re.finditer(r"\d+|\w+|\S", line[:end])][-_MAX_GAPS:]
