"""The parts of a display as HTML. Every text is escaped here."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files

from hinttutor_ext.kernel.display.blocks import (
    Bar,
    Block,
    Code,
    Group,
    Heading,
    Link,
    Quote,
    Say,
    Section,
    Table,
)


@cache
def style() -> str:
    return f"<style>{(files(__package__) / 'panel.css').read_text(encoding='utf-8')}</style>"


def as_page(blocks: Iterable[Block]) -> str:
    """For a display with no widgets. The last two classes keep MathJax away from dollar signs."""
    return f'{style()}<div class="hinttutor tex2jax_ignore mathjax_ignore">{as_html(blocks)}</div>'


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
