"""Notices when the bug that was hinted at is gone and another shows."""

from difflib import SequenceMatcher

from hinttutor_ext.diagnosis.changes import Change, changes_between, tokens
from hinttutor_ext.diagnosis.records import Diagnosis, Place
from hinttutor_ext.exercises.outcome import Raised
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.tutor.events import Ran
from hinttutor_ext.tutor.history import History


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
    if diagnosis.pattern == hinted.pattern and run.failures and _results(run) == _results(earlier):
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
