"""Charts for reports and pages. Each is a table, so a screen reader gets its numbers, and needs no script."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from markupsafe import Markup, escape

Tone = Literal["plain", "good", "fair", "poor", "muted", "step1", "step2", "step3", "step4"]


@dataclass(frozen=True)
class Bar:
    label: str
    value: float | None
    """None draws no bar, for a figure that is withheld."""
    of: float
    note: str = ""
    """Shown beside the bar, in place of the bare value."""
    tone: Tone = "plain"


@dataclass(frozen=True)
class Stack:
    label: str
    values: Sequence[int | None] | None
    """One for each series. None is a count, or a whole row, that is withheld."""


@cache
def chart_styles() -> str:
    """Also defines the colours of a page, light and dark, as custom properties."""
    return files(__package__).joinpath("charts.css").read_text(encoding="utf-8")


def bar_chart(caption: str, bars: Iterable[Bar]) -> Markup:
    return _table(caption, Markup(), map(_bar_row, bars))


def stacked_chart(caption: str, legend: Sequence[tuple[str, Tone]], stacks: Iterable[Stack]) -> Markup:
    """Each bar is as long as the others, and shows shares. The counts stand beside it."""
    heads = Markup().join(
        Markup('<th scope="col" class="chart-count"><span class="chart-key {}"></span>{}</th>').format(
            tone, name
        )
        for name, tone in legend
    )
    head = Markup('<thead><tr><td></td><td class="chart-bar"></td>{}</tr></thead>').format(heads)
    return _table(caption, head, (_stack_row(stack, [tone for _, tone in legend]) for stack in stacks))


def _table(caption: str, head: Markup, rows: Iterable[Markup]) -> Markup:
    return Markup('<table class="chart"><caption>{}</caption>{}<tbody>{}</tbody></table>').format(
        caption, head, Markup().join(rows)
    )


def _bar_row(bar: Bar) -> Markup:
    parts = [(bar.value / bar.of, bar.tone)] if bar.value and bar.of else []
    note = bar.note or ("withheld" if bar.value is None else f"{bar.value:g}")
    return _row(bar.label, parts, Markup('<td class="chart-note">{}</td>').format(note))


def _stack_row(stack: Stack, tones: Sequence[Tone]) -> Markup:
    if stack.values is None:
        withheld = Markup('<td class="chart-count chart-note" colspan="{}">withheld</td>').format(len(tones))
        return _row(stack.label, [], withheld)
    total = sum(filter(None, stack.values))
    parts = [(value / total, tone) for value, tone in zip(stack.values, tones, strict=True) if value]
    cell = Markup('<td class="chart-count">{}</td>')
    counts = Markup().join(cell.format("\N{EN DASH}" if value is None else value) for value in stack.values)
    return _row(stack.label, parts, counts)


def _row(label: str, parts: Iterable[tuple[float, Tone]], figures: Markup) -> Markup:
    start, shapes = 0.0, Markup()
    for share, tone in parts:
        shapes += Markup('<rect class="{}" x="{:.1%}" width="{:.1%}" height="100%"/>').format(
            tone, start, share
        )
        start += share
    return Markup(
        '<tr><th scope="row">{}</th><td class="chart-bar"><svg aria-hidden="true">{}</svg></td>{}</tr>'
    ).format(label, shapes, figures)


def with_code(text: str) -> Markup:
    """Escape a text, and set what is between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
