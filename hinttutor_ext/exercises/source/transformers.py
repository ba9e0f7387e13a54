"""What the tutor changes in a cell's text before IPython runs it."""

import re
from collections.abc import Callable
from tokenize import TokenInfo
from typing import Self

from IPython.core.inputtransformer2 import TRANSFORM_LOOP_LIMIT, EscapedCommand, TransformerManager

from hinttutor_ext.exercises.source.header import read_tutor_cell

_COMMAND = re.compile(r"\s*%\s*tutor(?=\s|$)", re.IGNORECASE)


def hide_header(lines: list[str]) -> list[str]:
    """With `%%tutor` as a comment, the cell runs as any other, and no magic's frames are around it."""
    cell = read_tutor_cell("".join(lines))
    if cell is None:
        return lines
    if cell.foreign:
        return f"{cell.foreign}\n".splitlines(keepends=True)
    body = [f"{line}\n" for line in cell.lines]
    if any(line.endswith("\\") for line in cell.lines):  # IPython joins a continued magic into one line.
        body = replace_magics(body, lambda typed, translated: translated)
    return [f"{magic}\n" for magic in cell.magics] + body


def replace_magics(lines: list[str], choose: Callable[[str, str], str]) -> list[str]:
    """`choose` gets each magic as typed and as IPython translates it. All lines keep their numbers."""
    manager, lines = TransformerManager(), list(lines)
    manager.token_transformers.append(TutorCommand)
    for _ in range(TRANSFORM_LOOP_LIMIT):
        changed, translated = manager.do_one_token_transform(lines)
        if not changed:
            break
        first = next(number for number, line in enumerate(translated) if line != lines[number])
        continued = len(lines) - len(translated)
        lines[first : first + continued + 1] = [choose(lines[first], translated[first]), *["\n"] * continued]
    return lines


class TutorCommand(EscapedCommand):
    """Passes a `%tutor` line on as typed. IPython would read a final `?` as a request for help."""

    priority = 0

    @classmethod
    def find(cls, tokens_by_line: list[list[TokenInfo]]) -> Self | None:
        for tokens in tokens_by_line:
            first = next((token for token in tokens if token.string.strip()), None)
            if first and first.string == "%" and _COMMAND.match(first.line):
                return cls(first.start)
        return None

    def transform(self, lines: list[str]) -> list[str]:
        line = lines[self.start_line]
        words = _COMMAND.sub("", line, count=1).strip()
        call = f"{line[: self.start_col]}get_ipython().run_line_magic('tutor', {words!r})\n"
        return [*lines[: self.start_line], call, *lines[self.start_line + 1 :]]
