"""Sets the student's old code beside their new code, and the old run beside the new."""

from dataclasses import replace
from itertools import count, pairwise, zip_longest

from hinttutor_ext.diagnosis.changes import Change, changed_lines, changes_between, line_origins
from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.evidence.run import At, Comparison, Run, Value
from hinttutor_ext.diagnosis.places import place_of
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.exercises.outcome import CheckResult
from hinttutor_ext.exercises.shown import in_words, listed_names
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.questions.asking import question_on_old_code
from hinttutor_ext.hints.records import Question, Review
from hinttutor_ext.hints.steps import is_on_data, outcome_of_moment, value_in_words

MAX_CHANGES, MAX_CHANGED_LINES, MAX_STEPS = 3, 6, 5


def review_of(before: Submission, after: Submission, runs: Comparison | None, cause: str) -> Review:
    changes = tuple(
        (_place(before, change.line), *_excerpts(change))
        for change in changes_between(before.code, after.code)[:MAX_CHANGES]
    )
    if runs is None:
        return Review(changes, cause=cause)
    return Review(changes, runs.old.call, _side_by_side(runs), cause)


def follow_up(
    before: Submission, after: Submission, diagnosis: Diagnosis, runs: Comparison | None
) -> Question | None:
    """A question with an answer about the old code, at the place that the student changed."""
    changes, place = changes_between(before.code, after.code), diagnosis.place
    old = runs.old if runs else diagnosis.evidence.run
    if not changes or diagnosis.status != "failed":
        return None
    if not place or before.offset(place.cell) + place.line not in changed_lines(changes):
        line = min(changes[0].line, before.code.count("\n"))
        place = place_of(before, Suspect("unclassified", line, "rule", 1), Listing(before.code))
        diagnosis = replace(diagnosis, place=place, pattern=None, fix=None)
    if runs is None:  # The search's own fix then stands in for the student's.
        return question_on_old_code(
            before, diagnosis, old or Run(), diagnosis.fix.run if diagnosis.fix else None
        )
    check = diagnosis.evidence.check
    if check and check.call != runs.old.call:  # The two runs are on another input than the hints were.
        check = next(
            (c for c in diagnosis.outcome.failures if c.call == runs.old.call),
            CheckResult(runs.old.call, False),
        )
        diagnosis = replace(diagnosis, evidence=replace(diagnosis.evidence, check=check, departure=None))
    return question_on_old_code(before, diagnosis, runs.old, _in_old_lines(runs.new, before, after))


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


def _place(submission: Submission, program_line: int) -> str:
    cell, line = submission.locate(program_line)
    label = submission.cells[cell].label.replace("`", "")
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


def _side_by_side(runs: Comparison) -> tuple[tuple[str, str], ...]:
    """From the last step that the runs share, and then how each ends."""
    if is_on_data(runs.old) or is_on_data(runs.new):
        return _data_side_by_side(runs)
    old, new = _steps(runs.old), _steps(runs.new)
    same = next((n for n, pair in enumerate(zip_longest(old, new)) if pair[0] != pair[1]), None)
    if same is None:
        return ()
    start = max(same - 1, 0)
    return tuple(
        zip_longest(_abridged(old[start:], runs.old), _abridged(new[start:], runs.new), fillvalue="")
    )


def _data_side_by_side(runs: Comparison) -> tuple[tuple[str, str], ...]:
    """Each variable that ends up differently, told by what differs."""
    old, new = ({p.name: run.values[p.value] for p in run.trail if p.name} for run in (runs.old, runs.new))
    rows = [
        (_beside(name, old.get(name), value), _beside(name, value, old.get(name)))
        for name, value in new.items()
    ]
    differing = [row for row in rows if row[0] != row[1]]
    has_failed = any(moment.raised for moment in runs.old.moments[-1:])
    kept = differing if len(differing) <= MAX_STEPS else [*differing[: MAX_STEPS - 1], differing[-1]]
    return (*kept, *[("an error", "no error")] * has_failed)


def _beside(name: str, value: Value | None, other: Value | None) -> str:
    if value is None:
        return f"{name} is not set"
    mine, theirs = value.sketch, other.sketch if other else value.sketch
    if mine.kind != "table":
        return f"{name} is {value_in_words(value)}"
    told = f"{name} is {in_words(mine)}"
    if theirs.kind == "table" and (
        own := [column for column in mine.columns if column not in theirs.columns]
    ):
        return f"{told}, with {listed_names(own)}".replace("`", "")
    if other and mine.shape == theirs.shape and (cells := _first_difference(value, other)):
        return f"{told}, with {cells}"
    return told


def _first_difference(table: Value, other: Value) -> str | None:
    for label, row, other_row in zip(table.sketch.labels or count(), table.rows, other.rows, strict=False):
        for column, cell, other_cell in zip(table.sketch.columns, row, other_row, strict=False):
            if cell != other_cell:
                return f"{cell} under {column} in row {label}"
    return None


def _steps(run: Run) -> list[str]:
    """An error is told once, although each caller passes it on."""
    moments = [
        m for before, m in pairwise((None, *run.moments)) if m and not (m.raised and before and before.raised)
    ]
    return list(filter(None, (outcome_of_moment(run, moment) for moment in moments)))


def _abridged(steps: list[str], run: Run) -> list[str]:
    if run.was_stopped or run.is_cut:
        return [*steps[: MAX_STEPS - 1], "... and does not end" if run.was_stopped else "... and so on"]
    return steps if len(steps) <= MAX_STEPS + 1 else [*steps[: MAX_STEPS - 1], "...", steps[-1]]
