"""Sets the student's old code beside their new code, and the old run beside the new."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise, takewhile, zip_longest

from hinttutor_ext.diagnosis.changes import Change, changed_lines, line_origins
from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.evidence.run import At, Comparison, Moment, Run, Value
from hinttutor_ext.diagnosis.places import place_of
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.exercises.outcome import CheckResult
from hinttutor_ext.exercises.shown import count_of, in_words, listed_names
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.own_changes import own_changes
from hinttutor_ext.hints.postmortem import cause_in_own_code
from hinttutor_ext.hints.questions.asking import question_on_old_code
from hinttutor_ext.hints.records import Question, Review
from hinttutor_ext.hints.steps import is_on_data, outcome_of_moment, outcome_of_piece, rounded, value_in_words
from hinttutor_ext.notebook.text import tokens

MAX_CHANGES, MAX_CHANGED_LINES, MAX_STEPS = 3, 6, 5
_LOOK_AHEAD = 3


def review_of(before: Submission, after: Submission, diagnosis: Diagnosis, runs: Comparison | None) -> Review:
    cause = cause_in_own_code(before, after, diagnosis, runs)
    edits = own_changes(before, after)
    changes = tuple((_place(before, one), *_excerpts(one)) for one in _joined(edits, before)[:MAX_CHANGES])
    if runs is None:
        return Review(changes, cause=cause)
    old, new = runs.old, _in_old_lines(runs.new, before, after)
    if is_on_data(old) or is_on_data(new):
        return Review(changes, old.call, _data_side_by_side(old, new), cause)
    # A line that only one slice has would seem to be where the runs part.
    shared = {line.strip() for line in before.code.split("\n")} & {
        one.strip() for one in after.code.split("\n")
    }
    shared.update(line.strip() for change in edits for line in change.before + change.after)
    old, new = (_on_lines(run, shared, of) for run, of in ((old, before), (runs.new, after)))
    return Review(changes, old.call, _steps_side_by_side(old, new), cause)


def _on_lines(run: Run, lines: set[str], submission: Submission) -> Run:
    code = submission.code.split("\n")
    kept = (m for m in run.moments if code[submission.offset(m.at.cell) + m.at.line - 1].strip() in lines)
    return replace(run, moments=tuple(kept))


def follow_up(
    before: Submission,
    after: Submission,
    diagnosis: Diagnosis,
    runs: Comparison | None,
    asked: frozenset[str] = frozenset(),
) -> Question | None:
    """A question about the old code, at the place that the student changed. It is none of those `asked`."""
    changes, place = own_changes(before, after), diagnosis.place
    old = runs.old if runs else diagnosis.evidence.run
    if not changes or diagnosis.status != "failed":
        return None
    if not place or before.offset(place.cell) + place.line not in changed_lines(changes):
        line = min(changes[0].line, before.code.count("\n"))
        place = place_of(before, Suspect("unclassified", line, "rule", 1), Listing(before.code))
        diagnosis = replace(diagnosis, place=place, pattern=None, fix=None)
    if runs is None:  # The search's own fix then stands in for the student's.
        mended = diagnosis.fix.run if diagnosis.fix else None
        return question_on_old_code(before, diagnosis, old or Run(), mended, asked)
    check = diagnosis.evidence.check
    if check and check.call != runs.old.call:  # The two runs are on another input than the hints were.
        check = next(
            (c for c in diagnosis.outcome.failures if c.call == runs.old.call),
            CheckResult(runs.old.call, False),
        )
        diagnosis = replace(diagnosis, evidence=replace(diagnosis.evidence, check=check, departure=None))
    return question_on_old_code(before, diagnosis, runs.old, _in_old_lines(runs.new, before, after), asked)


def _in_old_lines(run: Run, before: Submission, after: Submission) -> Run:
    origins = line_origins(before.code, after.code)

    def old(at: At) -> At:
        line = origins.get(after.offset(at.cell) + at.line)
        return At(*before.locate(line)) if line else At(0, 0)

    return replace(
        run,
        moments=tuple(replace(moment, at=old(moment.at)) for moment in run.moments),
        loops=tuple(replace(loop, at=old(loop.at)) for loop in run.loops),
        pieces=tuple(replace(piece, at=old(piece.at)) for piece in run.pieces),
        visits=tuple((old(at), count) for at, count in run.visits),
    )


def _joined(changes: tuple[Change, ...], before: Submission) -> tuple[Change, ...]:
    """A short move is shown as one change, with the lines that it passes."""
    if len(changes) != 2 or all(change.before and change.after for change in changes):
        return changes
    first, second = changes
    (index, start), (other, stop) = map(
        before.locate, (max((first.line - 1, *first.numbers)) + 1, second.line)
    )
    cell = before.cells[index]
    passed = tuple(filter(tokens, (cell.whole or cell.source).split("\n")[start - 1 : stop - 1]))
    whole = Change(first.line, first.before + passed + second.before, first.after + passed + second.after)
    is_short = index == other == before.locate(first.line)[0] and len(whole.before) <= MAX_CHANGED_LINES
    return (whole,) if is_short else changes


def _place(submission: Submission, change: Change) -> str:
    """An added line has no place in the old code, and may even be in a new cell."""
    cell, line = submission.locate(change.line)
    label = submission.cells[cell].label.replace("`", "")
    if not change.before:
        return "in the new run only"
    return f"line {line} of {label}" if label else f"line {line}"


def _excerpts(change: Change) -> tuple[str, str]:
    """Without the indentation that both share. The rest of it may be all that has changed."""
    margin = min(len(line) - len(line.lstrip()) for line in (*change.before, *change.after))
    old, new = (
        "\n".join(
            [line[margin:] for line in lines[:MAX_CHANGED_LINES]] + ["..."] * (len(lines) > MAX_CHANGED_LINES)
        )
        for lines in (change.before, change.after)
    )
    return old, new


def _steps_side_by_side(old: Run, new: Run) -> tuple[tuple[str, str], ...]:
    """The last step that the runs share, the first in which they differ, and how each ends."""
    pairs = list(_paired(_steps(old), _steps(new)))
    differing = [n for n, (was, now) in enumerate(pairs) if _effect(old, was) != _effect(new, now)]
    if not differing:
        return ()
    turns = [differing[0] - 1] * bool(differing[0]) + differing
    rows = [(_told(old, pairs[n][0]), _told(new, pairs[n][1])) for n in turns]
    rows = rows[1:] if " object>" in rows[0][0] and rows[1:] else rows
    if not any(run.was_stopped or run.is_cut for run in (old, new)) and len(rows) <= MAX_STEPS + 1:
        return tuple(rows)
    endings = zip(
        *(_ending(run, [row[side] for row in rows]) for side, run in enumerate((old, new))), strict=True
    )
    return (*rows[: MAX_STEPS - 1], *filter(any, endings))


def _paired(old: list[Moment], new: list[Moment]) -> Iterator[tuple[Moment | None, Moment | None]]:
    """Steps of the same line stand side by side, although one run has steps that the other lacks."""
    was, now = ([moment.code for moment in steps] for steps in (old, new))
    same = dict(
        zip(
            sorted(set(now) - set(was), key=now.index),
            sorted(set(was) - set(now), key=was.index),
            strict=False,
        )
    )
    now = [same.get(code, code) for code in now]  # An edited line stands for the one that it was.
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


def _ending(run: Run, steps: list[str]) -> tuple[str, str]:
    """What stands for the steps of one side that there is no room for."""
    if run.was_stopped or run.is_cut:
        return "... and does not end" if run.was_stopped else "... and so on", ""
    left_out = list(filter(None, steps[MAX_STEPS - 1 :]))
    return ("...", left_out[-1]) if len(left_out) > 2 else (*left_out, "", "")[:2]  # type: ignore[return-value]


def _data_side_by_side(old: Run, new: Run) -> tuple[tuple[str, str], ...]:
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
