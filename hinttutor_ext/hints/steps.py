"""Tells the steps of a run in words, for the text form of the picture and for the post-mortem."""

import re
from math import isclose

from hinttutor_ext.diagnosis.evidence.run import Moment, Piece, Run, Value
from hinttutor_ext.exercises.shown import in_words, listed_names

_MAX_VALUE_CHARACTERS = 80


def is_on_data(run: Run) -> bool:
    """Whether the run is better seen as a trail of tables and arrays than line by line."""
    has_data = any(run.values[piece.value].sketch.is_data for piece in run.trail)
    return has_data and 2 * sum(moment.depth > 0 for moment in run.moments) <= len(run.moments)


def trail_of(run: Run) -> list[Piece]:
    """The trail, without a last link whose value the next step only gives a name."""
    trail = run.trail
    return [
        piece
        for piece, following in zip(trail, (*trail[1:], None), strict=False)
        if piece.name or not (following and following.name and following.value == piece.value)
    ]


def value_in_words(value: Value) -> str:
    """A table by its size and columns, and any other value as Python shows it."""
    sketch = value.sketch
    if sketch.kind == "table" and sketch.columns:
        return f"{in_words(sketch)} ({listed_names(sketch.columns, sketch.shape[-1])})".replace("`", "")
    if sketch.is_data:
        items = ", ".join(map(rounded, value.items[:3]))
        first = f" ({items}{', ...' * (len(value.items) > 3)})" * bool(items)
        return f"{in_words(sketch)}{first}".replace("`", "")
    return (
        value.text if len(value.text) <= _MAX_VALUE_CHARACTERS else f"{value.text[:_MAX_VALUE_CHARACTERS]}..."
    )


def rounded(text: str) -> str:
    """A long decimal number to four places, with dots where that leaves out more than a rounding error."""
    if not (found := re.fullmatch(r"(-?\d+\.0*\d{4})\d{3,}", text)):
        return text
    short = round(float(text), 4)
    return str(short) if isclose(short, float(text)) else f"{found[1]}..."


def outcome_of_piece(run: Run, piece: Piece) -> str:
    return f"{piece.name or 'this'} is {value_in_words(run.values[piece.value])}"


def outcome_of_moment(run: Run, moment: Moment) -> str:
    """What one line did. Empty if it left no trace."""
    held = run.named(moment.stack[-1].variables)
    parts = [f"{name} = {value_in_words(held[name])}" for name in moment.changed if name in held]
    if moment.chose is not None and moment.code.startswith(("for", "async for")):
        parts = parts or ["next pass" if moment.chose else "the loop ends"]
    elif moment.chose is not None:
        test = re.fullmatch(r"(?:if|elif|while) ?(.{1,40}):", moment.code)
        parts.append(f"{test[1] if test else 'the test'} is {str(moment.chose).lower()}")
    if moment.printed:
        parts.append(f"prints {moment.printed.strip()[:_MAX_VALUE_CHARACTERS]}")
    if moment.returned is not None:
        parts.append(f"{moment.stack[-1].function} gives {value_in_words(run.values[moment.returned])}")
    return ", ".join(parts + ["an error"] * moment.raised)
