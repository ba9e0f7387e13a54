"""Stores the pattern and place of a diagnosis, and notices when the hinted bug has given way to another."""

from collections.abc import Callable
from difflib import SequenceMatcher

from hinttutor_ext.diagnosis.changes import Change, changes_between
from hinttutor_ext.diagnosis.records import SURE, Diagnosis, Place
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.notebook.text import tokens
from hinttutor_ext.tutor.events import UNCLASSIFIED, Cleared, Diagnosed, Ran
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.runs import submission_of
from hinttutor_ext.tutor.store.log import Store


def record_diagnosis(
    store: Store, clock: Callable[[], float], exercise: Exercise, run: Ran, diagnosis: Diagnosis
) -> None:
    """Stores nothing that is already known, or for a run that the student has since deleted."""
    pattern, basis, place = diagnosis.pattern or UNCLASSIFIED, diagnosis.basis, diagnosis.place
    with store.writing(exercise) as log:
        history = log.history
        known = history.diagnoses.get(run.id)
        if run.id not in history.runs or (
            known and (known.pattern, known.basis, known.place) == (pattern, basis, place)
        ):
            return
        if run.is_doubted and diagnosis.status != "failed":
            if run.id not in history.cleared:
                log.add(Cleared(at=clock(), run=run.id))
            return
        moved_on = has_moved_on(history, run, diagnosis)
        log.add(
            Diagnosed(at=clock(), run=run.id, pattern=pattern, basis=basis, place=place, moved_on=moved_on)
        )


def recall_diagnosis(history: History, run: Ran) -> Diagnosis:
    """The diagnosis of a run from before a restart, which may have cut its search short."""
    if known := history.diagnoses.get(run.id):
        return Diagnosis(
            "failed", known.pattern, known.basis, known.place, outcome=Outcome(run.failures, run.error)
        )
    from hinttutor_ext.diagnosis.unproven import diagnose_without_running

    return diagnose_without_running(submission_of(run))


def has_moved_on(history: History, run: Ran, diagnosis: Diagnosis) -> bool:
    """A new slip beside the old bug is not progress, and neither is a guess that wanders."""
    hint = history.ladder.latest
    hinted = history.diagnoses.get(hint.run) if hint else None
    if (
        not (hinted and hinted.place and diagnosis.place)
        or diagnosis.basis == "guess"
        or hinted.run == run.id
    ):
        return False
    earlier = history.runs[hinted.run]
    may_be_the_same = diagnosis.pattern == hinted.pattern or hinted.basis not in SURE
    if may_be_the_same and run.failures and _results(run) == _results(earlier):
        return False
    before, after = Submission(earlier.cells), Submission(run.cells)
    old_line = _line_in(before, hinted.place)
    new_line = _follow(old_line, before.code, after.code)
    if new_line == _line_in(after, diagnosis.place):
        return False
    if diagnosis.fix and any(new_line in _lines_of(change) for change in diagnosis.fix.changes):
        return False
    was_edited = any(_touches(change, old_line) for change in changes_between(before.code, after.code))
    passes_more = run.checks - run.failed > earlier.checks - earlier.failed and run.version != earlier.version
    return was_edited or (passes_more and diagnosis.basis == "proven")


def _results(run: Ran) -> list[tuple[str, str | None, Raised | None]]:
    return [(check.call, check.got, check.error) for check in run.failures]


def _line_in(submission: Submission, place: Place) -> int:
    return submission.offset(place.cell) + place.line


def _follow(line: int, before: str, after: str) -> int | None:
    """Where a line, or what it was rewritten to, now stands. None if it was deleted."""
    old, new = ([tuple(tokens(text)) for text in code.split("\n")] for code in (before, after))
    for _, first, end, new_first, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if first < line <= end:
            if end - first == new_end - new_first:
                return line - first + new_first
            return max(
                range(new_first + 1, new_end + 1),
                key=lambda number: SequenceMatcher(None, old[line - 1], new[number - 1]).ratio(),
                default=None,
            )
    return None


def _lines_of(change: Change) -> range:
    return range(change.line, change.line + len(change.before))


def _touches(change: Change, line: int) -> bool:
    return line in _lines_of(change) if change.before else change.line in (line, line + 1)
