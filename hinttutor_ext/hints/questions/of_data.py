"""What can be asked about tables and arrays: their kind, rows, columns, shape and contents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat, takewhile

from hinttutor_ext.diagnosis.evidence.run import At, Run, Value
from hinttutor_ext.diagnosis.records import DataEvidence
from hinttutor_ext.exercises.shown import MAX_LISTED_NAMES, count_of, listed_names, shown_name
from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.hints.questions.focus import Focus
from hinttutor_ext.hints.questions.observation import (
    ORDINALS,
    Observation,
    is_in_message,
    is_typable,
    kind_in_words,
)
from hinttutor_ext.hints.questions.typed import UNREAD, literal
from hinttutor_ext.hints.steps import rounded
from hinttutor_ext.hints.wording import Facts, quoted


def observe_data(run: Run, focus: Focus, data: DataEvidence) -> Iterator[Observation]:
    """What the variables of a top-level statement are after it, and after its region."""
    end = At(focus.place.cell, focus.place.region.last)
    on_the_line = [piece for piece in run.pieces if piece.at in focus.statement]
    names = [*(piece.name for piece in on_the_line if piece.name), *filter(None, [focus.place.variable])]
    for name in dict.fromkeys(names) if focus.is_past(focus.end) else ():
        if value := _after(run, name, focus.end):
            facts = {"name": quoted(name), "when": "after_the_line"}
            aspects = _aspects(value, (name, "line"), facts, focus, data)
            yield from (replace(found, names_the_line=True) for found in aspects)
        if (value := _after(run, name, end)) and focus.is_past(end):
            yield from _aspects(
                value, (name, "end"), {"name": quoted(name), "when": "after_region"}, focus, data
            )
    for piece in reversed(on_the_line):
        value = run.values[piece.value]
        if not piece.name and value.sketch.is_data and not focus.repeats(piece.code):
            aspects = _aspects(
                value, (piece.code,), {"name": quoted(piece.code), "when": "there"}, focus, data
            )
            if piece.code.isidentifier():
                yield from (found for found in aspects if found.topic == "contents")
            else:
                yield from (replace(found, names_the_line=True) for found in aspects)


def observe_failure(focus: Focus, data: DataEvidence) -> Iterator[Observation]:
    """What the line that raised was working on. This is known even of data that is too large to replay."""
    for code, sketch in data.used if focus.error else ():
        if any(re.search(rf"(?<![\w.]){re.escape(name)}\b", code) for name in focus.names_in_region):
            facts = {"name": quoted(code), "when": "at_the_error"}
            for found in _aspects(Value("", sketch), (code, "error"), facts, focus, data):
                is_no_data = sketch.kind in ("nothing", "function", "class") and focus.is_own(code)
                is_odd = is_no_data or (not sketch.is_data and is_in_message(sketch, focus.error))
                yield replace(found, is_telling=is_odd and found.topic == "kind")


def _after(run: Run, name: str, end: At) -> Value | None:
    """A line that only a fix has belongs to the line before it."""
    pieces = takewhile(lambda piece: piece.at <= end or not piece.at.line, run.pieces)
    values = [piece.value for piece in pieces if piece.name == name]
    return run.values[values[-1]] if values else None


def _aspects(
    value: Value, about: tuple[str, ...], facts: Facts, focus: Focus, data: DataEvidence
) -> Iterator[Observation]:
    sketch = value.sketch

    def found(topic: str, answer: object, shown: str | None, column: str | None = None) -> Observation:
        told = {
            **facts,
            "shown": shown,
            "column": column and f"`{shown_name(column)}`",
            "is_array": sketch.kind == "array",
        }
        return Observation(topic, (*about, *filter(None, [column])), str(answer), told)

    if kind := kind_in_words(sketch):
        yield found("kind", kind, kind)
    if not sketch.is_data:
        if is_typable(value):
            yield found("value", value.text, quoted(value.text))
        return
    if sketch.kind != "array":
        topic, noun = ("rows", "row") if sketch.kind == "table" else ("length", "value")
        yield found(topic, sketch.rows, count_of(sketch.rows or 0, noun))
    if sketch.kind == "table" and sketch.shape[1:] == (len(sketch.columns),):
        yield from (found(*aspect) for aspect in _columns(sketch, data.sought))
    if sketch.type != "Table":  # That of `datascience` has no `shape`.
        yield found("shape", sketch.shape, f"`{sketch.shape}`")
    for column in _columns_in_question(sketch, focus, data.sought) if sketch.rows else ():
        yield from (found(*aspect, column) for aspect in _contents(value, column))
        labels = chain(sketch.labels, repeat(""))
        for ordinal, label, cell in zip(ORDINALS, labels, _cells(value, column), strict=False):
            one = found("cell", cell, quoted(rounded(cell)), column)
            row = {"row": f"`{shown_name(label)}`" if label.isalpha() else None, "ordinal": ordinal}
            # A column's value is asked for by its label, and so is the same wherever a sort puts it.
            which = label if row["row"] and not column else ordinal
            if literal(cell) is not UNREAD:
                yield replace(one, about=(*one.about, which), facts={**one.facts, **row})
    if sketch.labels and not sketch.labels[0].startswith("("):
        label = sketch.labels[0]
        yield found("label", label if label.isdecimal() else repr(label), f"`{shown_name(label)}`")


def _contents(value: Value, column: str | None) -> Iterator[tuple[str, object, str]]:
    sketch = value.sketch
    contents, gaps = sketch.contents_of(column), sketch.missing_in(column)
    is_mixed = len({item[0] in "'\"" for item in value.items if item != "nan"}) > 1  # As a row is.
    if contents and contents not in ("other", "truth values") and not is_mixed:
        yield "contents", contents.removeprefix("whole "), contents
    if sketch.kind == "array" and contents in ("whole numbers", "numbers"):
        yield (
            "fractions",
            contents == "numbers",
            "fractions" if contents == "numbers" else "only whole numbers",
        )
    if sketch.missing:
        yield "gaps", gaps, count_of(gaps, "empty cell")


def _columns(table: Sketch, sought: str | None) -> Iterator[tuple[str, object, str]]:
    """Nobody would type the names of many columns, so those are counted, or one is asked after."""
    noun = "only the column" if len(table.columns) == 1 else "the columns"
    listed = f"{noun} {listed_names(table.columns)}"
    if 0 < len(table.columns) <= MAX_LISTED_NAMES:
        yield "columns", list(table.columns), listed
    elif sought is not None:
        yield "has_column", sought in table.columns, "a column" if sought in table.columns else "no column"
    yield "width", len(table.columns), count_of(len(table.columns), "column")


def _columns_in_question(value: Sketch, focus: Focus, sought: str | None) -> list[str | None]:
    if value.kind != "table":
        return [None]
    code = focus.place.code
    named = [name for name in value.columns if re.search(rf"['\".]{re.escape(name)}(?!\w| \w)", code)]
    return [*dict.fromkeys([sought] * (sought in value.columns) + [*named])]


def _cells(value: Value, column: str | None) -> tuple[str, ...]:
    if column is None:
        return value.items
    position = value.sketch.columns.index(column)
    return tuple(row[position] for row in value.rows if position < len(row))
