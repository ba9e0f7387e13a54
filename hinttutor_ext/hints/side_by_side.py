"""Sets the run from before a fix beside the one after it, from where they part."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise, takewhile, zip_longest

from hinttutor_ext.diagnosis.evidence.run import Moment, Run, Value
from hinttutor_ext.exercises.shown import count_of, in_words, listed_names
from hinttutor_ext.hints.steps import outcome_of_moment, outcome_of_piece, rounded, value_in_words

MAX_STEPS = 5
_LOOK_AHEAD = 3


def steps_side_by_side(old: Run, new: Run) -> tuple[tuple[str, str], ...]:
    """The last step that the runs share, the first in which they differ, and how each ends."""
    pairs = list(_paired(_steps(old), _steps(new)))
    differing = [n for n, (was, now) in enumerate(pairs) if _effect(old, was) != _effect(new, now)]
    if not differing:
        return ()
    rows = [(_told(old, was), _told(new, now)) for was, now in pairs]
    shared = [row for row in rows[: differing[0]] if " object>" not in row[0]]  # That tells no value.
    rows = [*shared[-1:], *(rows[n] for n in differing)]
    if not any(run.was_stopped or run.is_cut for run in (old, new)) and len(rows) <= MAX_STEPS + 1:
        return tuple(rows)
    left, right = (_ending(run, [row[side] for row in rows]) for side, run in enumerate((old, new)))
    return (*rows[: MAX_STEPS - 1], *zip_longest(left, right, fillvalue=""))


def _paired(old: list[Moment], new: list[Moment]) -> Iterator[tuple[Moment | None, Moment | None]]:
    """Steps of the same line stand side by side, although one run has steps that the other lacks."""
    was, now = ([moment.code for moment in steps] for steps in (old, new))
    added, removed = (
        [code for code in dict.fromkeys(a) if code not in b] for a, b in ((now, was), (was, now))
    )
    edited = dict(zip(added, removed, strict=False))
    now = [edited.get(code, code) for code in now]  # An edited line stands for the one that it was.
    i = j = 0
    while i < len(old) and j < len(new):
        only_old, only_new = was[i] not in now[j : j + _LOOK_AHEAD], now[j] not in was[i : i + _LOOK_AHEAD]
        takes_old, takes_new = only_old or not only_new, only_new or not only_old
        yield old[i] if takes_old else None, new[j] if takes_new else None
        i, j = i + takes_old, j + takes_new
    yield from zip_longest(old[i:], new[j:])


def _told(run: Run, moment: Moment | None) -> str:
    return outcome_of_moment(run, moment) if moment else ""


def _steps(run: Run) -> list[Moment]:
    """An error is told once, although each caller passes it on."""
    moments = (
        m for before, m in pairwise((None, *run.moments)) if m and not (m.raised and before and before.raised)
    )
    return [moment for moment in moments if outcome_of_moment(run, moment)]


def _effect(run: Run, moment: Moment | None) -> str | None:
    """A test that was only reworded has the same effect."""
    return outcome_of_moment(run, replace(moment, code="")) if moment else None


def _ending(run: Run, steps: list[str]) -> list[str]:
    """What stands for the steps of one side that there is no room for."""
    if run.was_stopped or run.is_cut:
        return ["... and does not end" if run.was_stopped else "... and so on"]
    left_out = list(filter(None, steps[MAX_STEPS - 1 :]))
    return ["...", left_out[-1]] if len(left_out) > 2 else left_out


def data_side_by_side(old: Run, new: Run) -> tuple[tuple[str, str], ...]:
    """Each variable that ends up differently, told by what differs. Both runs end where the old one did."""
    end = next((moment.at for moment in old.moments[-1:] if moment.raised), None)
    reached = list(takewhile(lambda piece: not end or piece.at < end, new.pieces))
    was = {piece.name: old.values[piece.value] for piece in old.pieces if piece.name}
    now = {piece.name: new.values[piece.value] for piece in reached if piece.name in was}
    told = ((name, _beside(was[name], value), _beside(value, was[name])) for name, value in now.items())
    rows = [(f"{name} is {one}", f"{name} is {other}") for name, one, other in told if one != other]
    rows = rows if len(rows) <= MAX_STEPS else [*rows[: MAX_STEPS - 1], rows[-1]]
    made = (outcome_of_piece(new, piece) for piece in new.pieces if piece.name and piece.at == end)
    return (*rows, *[("an error", next(made, "no error"))] * bool(end))


def _beside(value: Value, other: Value) -> str:
    """The value in words, with the first thing that tells it from the other."""
    mine, theirs = value.sketch, other.sketch
    if not mine.is_data:
        return value_in_words(value)
    if mine.kind != "table" and value_in_words(value) != value_in_words(other):
        return value_in_words(value)
    detail = next(_details(value, other), None) if mine.kind == theirs.kind else None
    return (f"{in_words(mine)}, with {detail}" if detail else f"{in_words(mine)}").replace("`", "")


def _details(value: Value, other: Value) -> Iterator[str]:
    mine, theirs = value.sketch, other.sketch
    if own := [column for column in mine.columns if column not in theirs.columns]:
        yield listed_names(own)
    if mine.shape != theirs.shape:
        return
    for column in mine.columns:
        if mine.contents_of(column) != theirs.contents_of(column):
            yield f"{mine.contents_of(column)} under {column}".replace("other under", "other values under")
    are_alike = mine.labels == theirs.labels  # Otherwise a label would not say where the row stands.
    labels = mine.labels if mine.labels and are_alike else (f"{n} from the top" for n in count(1))
    for label, row, other_row in zip(labels, value.rows, other.rows, strict=False):
        for column, cell, other_cell in zip(mine.columns, row, other_row, strict=False):
            if cell != other_cell:
                yield f"{rounded(cell)} under {column} in row {label}"
    if mine.missing != theirs.missing:
        yield count_of(mine.missing_in(), "missing value")
    if mine.labels != theirs.labels:
        yield f"rows labelled {listed_names(mine.labels, mine.rows)}"
