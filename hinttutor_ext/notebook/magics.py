"""The text of a cell: `%%tutor` as students type it, and the plain Python behind its magics."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from textwrap import dedent
from tokenize import TokenInfo
from typing import Self

from IPython.core.inputtransformer2 import (
    TRANSFORM_LOOP_LIMIT,
    EscapedCommand,
    TransformerManager,
    classic_prompt,
    ipython_prompt,
)

from hinttutor_ext.notebook.text import parse, split_lines

_HEADER = re.compile(r"[\s\ufeff\u200b]*%%\s*tutor(?![\w?])(?P<name>[^#]*)", re.IGNORECASE)
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_MAGICS_THAT_RUN_PYTHON = ("time", "capture", "prun")

_COMMAND = re.compile(r"\s*%(?P<second>%?)\s*tutor(?=\s|$)", re.IGNORECASE)

_TIMED = re.compile(r"(?P<target>[\w\s,]+=\s*)?%time\s+(?P<code>.+)")


@dataclass(frozen=True)
class TutorCell:
    name: str
    lines: tuple[str, ...]
    """Line for line as in the editor, with the header and other cell magics as comments."""
    magics: tuple[str, ...] = ()
    """The lines of the cell magics under the header."""
    foreign: str = ""
    """The cell for IPython to run, where a magic such as `%%bash` makes it something other than Python."""

    @property
    def has_code(self) -> bool:
        return _next_statement(self.lines, 0) < len(self.lines)


def read_tutor_cell(text: str) -> TutorCell | None:
    if "%%" not in text:
        return None
    lines = split_lines(text.removesuffix("\n").removesuffix("\r"))
    start = _next_statement(lines, 0)
    if start == len(lines) or not (header := _HEADER.match(lines[start])):
        return None
    name, magics, end = " ".join(header["name"].split()).strip("'\""), [], start + 1
    while (following := _next_statement(lines, end)) < len(lines) and (
        magic := _CELL_MAGIC.match(lines[following])
    ):
        magics.append(lines[following].strip())
        end = following + 1
        if magic[1] not in _MAGICS_THAT_RUN_PYTHON:
            return TutorCell(name, (), tuple(magics), foreign="\n".join([*magics, *lines[end:]]))
    # IPython would drop blank lines at the top, and every line number with them.
    comments = [f"# {line.strip().lstrip('# ')}".rstrip() for line in lines[:end]]
    body = ipython_prompt(dedent("\n".join(lines[end:])).split("\n")) if lines[end:] else []
    return TutorCell(name, (*comments, *body), tuple(magics))


def _next_statement(lines: Sequence[str], start: int) -> int:
    statements = (
        n for n in range(start, len(lines)) if lines[n].strip().lstrip("\ufeff")[:1] not in ("", "#")
    )
    return next(statements, len(lines))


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
        try:
            changed, translated = manager.do_one_token_transform(lines)
        except (
            SyntaxError
        ):  # The tokenizer gives up on a dedent to no level, and later Pythons on mixed tabs.
            break
        if not changed:
            break
        first = next(number for number, line in enumerate(translated) if line != lines[number])
        continued = len(lines) - len(translated)
        lines[first : first + continued + 1] = [choose(lines[first], translated[first]), *["\n"] * continued]
    return lines


class TutorCommand(EscapedCommand):
    """Passes a `%tutor` line on as typed. IPython would read a final `?` as a request for help.

    A `%%tutor` line gets here only from below other code, and is passed on with a `%` before its words.
    """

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
        words = _COMMAND.sub(r"\g<second>", line, count=1).strip()
        call = f"{line[: self.start_col]}get_ipython().run_line_magic('tutor', {words!r})\n"
        return [*lines[: self.start_line], call, *lines[self.start_line + 1 :]]


def plain_python(typed: Sequence[str]) -> str:
    """Prompts go, `%time` leaves its statement, and other magics and shell commands become `pass`."""
    source = dedent("\n".join(typed)).removesuffix("\n") + "\n"
    if parse(source):
        return source
    lines = classic_prompt([line + "\n" for line in source.split("\n")[:-1]])
    return "".join(replace_magics(lines, _stand_in))


def _stand_in(line: str, translated: str) -> str:
    indentation = line.removesuffix(line.lstrip())
    timed = _TIMED.match(line.strip())
    return indentation + (f"{timed['target'] or ''}{timed['code']}" if timed else "pass") + "\n"


def as_python(text: str) -> str:
    """A cell without its magics, line for line."""
    tutor_cell = read_tutor_cell(text)
    lines = list(tutor_cell.lines if tutor_cell else split_lines(text))
    if lines and re.match(r"%%(time|capture|prun)\b", lines[0]):
        lines[0] = f"# {lines[0]}"
    return plain_python(lines)
