"""The student's own run, one step at a time: as a small picture, and as a table for text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape

from hinttutor_ext.diagnosis.evidence.run import At, Frame, Moment, Piece, Run, Value
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.hints.steps import (
    is_on_data,
    outcome_of_moment,
    outcome_of_piece,
    trail_of,
    value_in_words,
)
from hinttutor_ext.kernel.display.blocks import Block, Group, Say, Table, as_html, excerpt_of
from hinttutor_ext.tutor.records import ExerciseStatus

STEPS_AS_TEXT = 40
_LINES_AROUND = 3
_GOES_ON = Say("The run goes on past this point.", is_aside=True)


@dataclass(frozen=True)
class Picture:
    """It shows the line that has just run, and nothing else is marked: it knows of no bug."""

    run: Run
    cells: tuple[Cell, ...]

    @classmethod
    def of(cls, status: ExerciseStatus) -> "Picture | None":
        picture = cls(status.own_run, status.run.cells) if status.own_run and status.run else None
        return picture if picture and picture.steps else None

    @cached_property
    def steps(self) -> list[Moment] | list[Piece]:
        return trail_of(self.run) if is_on_data(self.run) else list(self.run.moments)

    @property
    def title(self) -> str:
        if is_on_data(self.run):
            return "Step through your data"
        is_call = self.run.call.endswith(")") and len(self.run.call) < 50 and "\n" not in self.run.call
        return f"Step through {self.run.call if is_call else 'your run'}"

    @property
    def goes_on(self) -> bool:
        return self.run.is_cut and not is_on_data(self.run)

    def row(self, number: int) -> tuple[str, str, str]:
        """Where a step is, its code, and what it did."""
        step = self.steps[number]
        if isinstance(step, Moment):
            return self._place(step.at), step.code, outcome_of_moment(self.run, step)
        code = step.code if step.name else step.link or step.code
        return self._place(step.at), code, outcome_of_piece(self.run, step)

    def html(self, number: int) -> str:
        step, (place, code, outcome) = self.steps[number], self.row(number)
        source, line = self.cells[step.at.cell].source, step.at.line
        excerpt = excerpt_of(source, line - _LINES_AROUND, line + _LINES_AROUND, line)
        if isinstance(step, Moment):
            state = "".join(self._frames(step))
        else:
            state, outcome = self._data(step, number), outcome.partition(" (")[0]
            outcome = outcome if step.name else f"after {code}, {outcome}"
        caption = escape(f"Step {number + 1} of {len(self.steps)}, {place}{': ' * bool(outcome)}{outcome}")
        ending = [_GOES_ON] * (self.goes_on and number == len(self.steps) - 1)
        return (
            f'<p class="ht-aside" aria-live="polite">{caption}</p>'
            f'<div class="ht-picture">{as_html([excerpt])}<div>{state}</div></div>{as_html(ending)}'
        )

    def _place(self, at: At) -> str:
        label = self.cells[at.cell].label.replace("`", "")
        return f"line {at.line} of {label}" if label else f"line {at.line}"

    def _frames(self, moment: Moment) -> Iterator[str]:
        """The outermost call first. An object is drawn once, and its other names point to it."""
        drawn: dict[int, tuple[str, Frame]] = {}
        if hidden := moment.depth - sum(frame.function is not None for frame in moment.stack):
            yield f'<p class="ht-aside">{hidden:,} earlier call{"s" * (hidden > 1)}</p>'
        for frame in moment.stack:
            changed = moment.changed if frame is moment.stack[-1] else ()
            rows = "".join(self._variables(frame, changed, drawn))
            if rows or frame.function:
                title = escape(frame.call or frame.function or "Your notebook")
                yield f'<div class="ht-frame"><p>{title}</p><dl>{rows}</dl></div>'

    def _variables(
        self, frame: Frame, changed: tuple[str, ...], drawn: dict[int, tuple[str, Frame]]
    ) -> Iterator[str]:
        for name, value in self.run.named(frame.variables).items():
            if value.identity in drawn:
                first, home = drawn[value.identity]
                where = (
                    f" <em>in</em> {escape(home.function)}" if home.function else " <em>in your notebook</em>"
                )
                shown = f"<em>the same object as</em> {escape(first)}{where * (home is not frame)}"
            else:
                shown = _boxes(value)
            if value.identity is not None:
                drawn.setdefault(value.identity, (name, frame))
            mark = " <em>(changed)</em>" * (name in changed)
            row = f"<dt>{escape(name)}</dt><dd>{shown}{mark}</dd>"
            yield f"<div{' class=ht-changed' * bool(mark)}>{row}</div>"

    def _data(self, piece: Piece, number: int) -> str:
        value = self.run.values[piece.value]
        earlier = [
            step for step in self.steps[:number] if isinstance(step, Piece) and step.name == piece.name
        ]
        was = self.run.values[earlier[-1].value].sketch if piece.name and earlier else None
        change = ""
        if was and was.is_data and was.shape != value.sketch.shape:
            change = as_html([Say(f"Before this step its shape was `{was.shape}`.", is_aside=True)])
        return (_grid(value) if value.rows or value.sketch.kind == "table" else _boxes(value)) + change


def run_as_table(status: ExerciseStatus) -> list[Block]:
    if not (picture := Picture.of(status)):
        return []
    rows = tuple(map(picture.row, range(min(len(picture.steps), STEPS_AS_TEXT))))
    table = Table(("Where", "Code", "What it did"), rows, "{}: {}    {}")
    ending = [_GOES_ON] * (picture.goes_on or len(picture.steps) > STEPS_AS_TEXT)
    return [Group(picture.title, (table, *ending), is_folded=True)]


def _boxes(value: Value) -> str:
    """Each item over its position, key or label. Any other value is plain text."""
    sketch = value.sketch
    if not value.items or sketch.type in ("set", "frozenset"):
        return escape(value_in_words(value))
    places = value.keys or sketch.labels or tuple(map(str, range(len(value.items))))
    pairs = list(zip(places, value.items, strict=False))
    boxes = "".join(f"<span>{escape(item)}<small>{escape(place)}</small></span>" for place, item in pairs)
    rest = (sketch.rows or 0) - len(pairs)
    return f'<span class="ht-boxes">{boxes}</span>' + f" <em>and {rest:,} more</em>" * (rest > 0)


def _grid(value: Value) -> str:
    """The top left corner of a table or an array, with its column names and row labels."""
    sketch = value.sketch
    width = len(value.rows[0]) if value.rows else len(sketch.columns)
    columns = sketch.columns[:width] or tuple(map(str, range(width)))
    labels = sketch.labels or tuple(map(str, range(len(value.rows))))
    rows = tuple((label, *row) for label, row in zip(labels, value.rows, strict=False))
    rest = ", ".join(sketch.columns[width:])
    more = f'<p class="ht-aside">Further columns: {escape(rest)}</p>' * bool(rest)
    table = as_html([Table(("row", *columns), rows, "")])
    return f'<div class="ht-grid" tabindex="0" role="group" aria-label="The first rows">{table}</div>{more}'
