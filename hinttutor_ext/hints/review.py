"""What a student gets after a fix: their change, the two runs, and a question on the old one."""

from dataclasses import replace

from hinttutor_ext.diagnosis.changes import Change, changed_lines, line_origins
from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.evidence.run import At, Comparison, Run
from hinttutor_ext.diagnosis.places import place_of
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.exercises.outcome import CheckResult
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.own_changes import own_changes
from hinttutor_ext.hints.postmortem import cause_in_own_code
from hinttutor_ext.hints.questions.asking import question_on_old_code
from hinttutor_ext.hints.records import Question, Review
from hinttutor_ext.hints.side_by_side import data_side_by_side, steps_side_by_side
from hinttutor_ext.hints.steps import is_on_data
from hinttutor_ext.notebook.text import tokens

MAX_CHANGES, MAX_CHANGED_LINES = 3, 6


def review_of(before: Submission, after: Submission, diagnosis: Diagnosis, runs: Comparison | None) -> Review:
    cause = cause_in_own_code(before, after, diagnosis, runs)
    edits = own_changes(before, after)
    changes = tuple((_place(before, one), *_excerpts(one)) for one in _joined(edits, before)[:MAX_CHANGES])
    if runs is None:
        return Review(changes, cause=cause)
    old, new = runs.old, _in_old_lines(runs.new, before, after)
    if is_on_data(old) or is_on_data(new):
        return Review(changes, old.call, data_side_by_side(old, new), cause)
    # A line that only one slice has would seem to be where the runs part.
    shared = {line.strip() for line in before.code.split("\n")} & {
        one.strip() for one in after.code.split("\n")
    }
    shared.update(line.strip() for change in edits for line in change.before + change.after)
    old, new = (_on_lines(run, shared, of) for run, of in ((old, before), (runs.new, after)))
    return Review(changes, old.call, steps_side_by_side(old, new), cause)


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
    """A question about the old code, at the place that the student changed. Those `asked` come last."""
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
        return "new to this result"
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
