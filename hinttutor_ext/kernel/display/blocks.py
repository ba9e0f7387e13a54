"""The parts of a display, and their plain text. The HTML is made from the same parts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from textwrap import indent
from typing import Literal


@dataclass(frozen=True)
class Heading:
    text: str
    subject: str = ""
    tone: Literal["failing", "passing", "neutral"] = "neutral"


@dataclass(frozen=True)
class Section:
    text: str


@dataclass(frozen=True)
class Say:
    """The tutor's words, in which backticks mark code."""

    text: str
    is_aside: bool = False


@dataclass(frozen=True)
class Quote:
    """The student's words, which are shown exactly as typed."""

    lead: str
    text: str


@dataclass(frozen=True)
class Code:
    lead: str
    text: str


@dataclass(frozen=True)
class Link:
    text: str
    path: str


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    sentence: str
    """A format string that reads one row out as text."""


@dataclass(frozen=True)
class Bar:
    label: str
    text: str
    length: float
    filled: float
    """Both are shares of the longest bar."""


@dataclass(frozen=True)
class Group:
    title: str
    blocks: tuple["Block", ...]
    is_folded: bool = False
    note: str = ""


Block = Heading | Section | Say | Quote | Code | Link | Table | Bar | Group


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(line for block in blocks for line in _lines(block))


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading():
            yield f"{block.subject}: {block.text}" if block.subject else block.text
        case Section() | Say():
            yield block.text
        case Quote() | Code():
            yield f"{block.lead} {block.text}"
        case Link():
            yield f"{block.text}: {block.path}"
        case Table():
            yield from (indent(block.sentence.format(*row).rstrip(), "  ") for row in block.rows)
        case Bar():
            yield f"{block.label}: {block.text}"
        case Group():
            yield f"{block.title} ({block.note})" if block.note else block.title
            yield from (indent(line, "  ") for inner in block.blocks for line in _lines(inner))
