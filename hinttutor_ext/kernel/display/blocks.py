"""The parts of a display, as plain text and as HTML. Every text in the HTML is escaped here."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from textwrap import indent
from typing import Literal

from hinttutor_ext.exercises.shown import shorten
from hinttutor_ext.notebook.text import tokens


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
class Excerpt:
    """Lines of the student's code with their numbers, which an editor may hide."""

    lines: tuple[tuple[int, str], ...]
    current: int | None = None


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


Block = Heading | Section | Say | Quote | Code | Excerpt | Link | Table | Bar | Group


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
        case Excerpt():
            yield from (f"{number:>3} | {text}" for number, text in block.lines)
        case Link():
            yield f"{block.text}: {block.path}"
        case Table():
            rows = ([cell.replace("\n", "\n  ") for cell in row] for row in block.rows)
            yield from (indent(block.sentence.format(*row).rstrip(), "  ") for row in rows)
        case Bar():
            yield f"{block.label}: {block.text}"
        case Group():
            yield f"{block.title} ({block.note})" if block.note else block.title
            yield from (indent(line, "  ") for inner in block.blocks for line in _lines(inner))


@cache
def style() -> str:
    return f"<style>{(files(__package__) / 'panel.css').read_text(encoding='utf-8')}</style>"


def as_page(blocks: Iterable[Block]) -> str:
    """For a display with no widgets. The last two classes keep MathJax away from dollar signs."""
    return f'{style()}<div class="hinttutor tex2jax_ignore mathjax_ignore">{as_html(blocks)}</div>'


def excerpt_of(source: str, first: int, last: int, current: int | None = None) -> Excerpt:
    """The lines that hold code, without the indentation that they share."""
    numbered = enumerate(source.expandtabs(4).split("\n"), 1)
    lines = [(n, text.rstrip()) for n, text in numbered if first <= n <= last and tokens(text)]
    margin = min((len(text) - len(text.lstrip()) for _, text in lines), default=0)
    return Excerpt(tuple((number, shorten(text[margin:])) for number, text in lines), current)


def as_html(blocks: Iterable[Block]) -> str:
    return "".join(map(_html, blocks))


def _html(block: Block) -> str:
    match block:
        case Heading():
            subject = f'<span class="ht-subject">{escape(block.subject)}</span>' if block.subject else ""
            return (
                f'<p class="ht-heading ht-{block.tone}"><strong>{escape(block.text)}</strong> {subject}</p>'
            )
        case Section():
            return f'<p class="ht-section"><strong>{escape(block.text)}</strong></p>'
        case Say():
            text = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(block.text))
            return f'<p class="ht-aside">{text}</p>' if block.is_aside else f"<p>{text}</p>"
        case Quote():
            return f'<p class="ht-aside">{escape(block.lead)} <q>{escape(block.text)}</q></p>'
        case Code():
            return f'<p class="ht-aside">{escape(block.lead)} <code>{escape(block.text)}</code></p>'
        case Excerpt():
            return _excerpt(block)
        case Link():
            return f'<p><a href="{escape(block.path)}" target="_blank">{escape(block.text)}</a></p>'
        case Table():
            return _table(block)
        case Bar():
            return _bar(block)
        case Group(is_folded=True):
            return f"<details><summary>{escape(block.title)}</summary>{as_html(block.blocks)}</details>"
        case Group():
            note = f'<span class="ht-aside">{escape(block.note)}</span>'
            title = f'<p class="ht-title"><strong>{escape(block.title)}</strong> {note}</p>'
            return f'<div class="ht-card">{title}{as_html(block.blocks)}</div>'


def _excerpt(excerpt: Excerpt) -> str:
    rows = "".join(
        f"<div{' aria-current=step' * (number == excerpt.current)}><span>{number}</span>{escape(text)}</div>"
        for number, text in excerpt.lines
    )
    return f'<div class="ht-excerpt">{rows}</div>'


def _table(table: Table) -> str:
    head = "".join(f'<th scope="col">{escape(column)}</th>' for column in table.columns)
    rows = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in table.rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"


def _bar(bar: Bar) -> str:
    filled = f'<span style="width:{bar.filled / bar.length:.0%}"></span>'
    return (
        f'<p class="ht-spot"><span>{escape(bar.label)}</span>'
        f' <span class="ht-aside">{escape(bar.text)}</span></p>'
        f'<div class="ht-bar" aria-hidden="true" style="width:{bar.length:.0%}">{filled}</div>'
    )
