"""Reads `%%tutor` as students type it, before IPython can misread it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import dedent

from IPython.core.inputtransformer2 import ipython_prompt

_HEADER = re.compile(r"[\s\ufeff\u200b]*%%\s*tutor(?![\w?])(?P<name>[^#]*)", re.IGNORECASE)
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_MAGICS_THAT_RUN_PYTHON = ("time", "capture", "prun")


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


def split_lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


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
