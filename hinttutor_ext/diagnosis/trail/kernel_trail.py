"""Finds the step that lost what a crash needed in the kernel's own notes, for tables too large to replay."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hinttutor_ext.diagnosis.places import place_in
from hinttutor_ext.diagnosis.records import SURE, Basis, DataEvidence, Diagnosis, Evidence
from hinttutor_ext.exercises.outcome import Raised
from hinttutor_ext.exercises.submission import DataChange, Submission
from hinttutor_ext.notebook.text import tokens

_FROM_NO_ROWS = ("IndexError", "KeyError", "ValueError", "ZeroDivisionError")
_ABOUT_A_COLUMN = re.compile(r"^(KeyError|UndefinedVariable|AttributeError)|column")
_FILTERS = re.compile(r"[<>]|[=!]=|\b(query|isin|between|contains|where)\(")


def with_history(submission: Submission, found: Diagnosis) -> Diagnosis:
    """The diagnosis, or a better one where the cause lies in a step that no replay has seen."""
    error = submission.observed and submission.observed.first_error
    is_open = found.status == "failed" and found.basis != "proven" and found.cause is None
    if not (is_open and error and error.line):
        return found
    for change in _leading_to(submission, error.line):
        if not (loss := _loss_in(change, error, submission)):
            continue
        if change.cell.is_run and found.basis in SURE:
            return found
        pattern, lines, sought = loss
        is_sure = len(lines) == 1 and pattern != "row_filter"
        basis: Basis = "observed" if is_sure else "rule"
        place = place_in(submission, submission.cells.index(change.cell), lines[-1], change.name)
        # The outlines are those of the whole cell, and so the line's only if it is the cell's one step.
        around = (change.before, (change.name, change.after)) if len(change.lines) == 1 else ((), None)
        evidence = Evidence(found.evidence.check, data=DataEvidence(submission.sketches, sought, *around))
        return replace(found, pattern=pattern, basis=basis, place=place, evidence=evidence, fix=None)
    return found


def _leading_to(submission: Submission, line: int) -> Iterator[DataChange]:
    """The changes that made the variables of the failing line, the latest first."""
    names = set(tokens(submission.code.split("\n")[line - 1]))
    for change in submission.changes:
        if change.name in names:
            names = names - {change.name} | {name for name, _ in change.before}
            yield change


def _loss_in(
    change: DataChange, error: Raised, submission: Submission
) -> tuple[str, list[int], str | None] | None:
    """The pattern, the lines that may be at fault, and the column that was sought."""
    source, after = change.cell.source.split("\n"), change.after
    starts = list(change.lines)
    texts = {
        n: "\n".join(source[n - 1 : end])
        for n, end in zip(starts, [*(m - 1 for m in starts[1:]), None], strict=True)
    }
    if after.kind == "nothing" and "NoneType" in error.message:
        lines = [line for line, text in texts.items() if "inplace" in text]
        return ("in_place_result", lines, None) if lines else None
    if after.kind != "table":
        return None
    if _ABOUT_A_COLUMN.search(f"{error.kind}: {error.message}"):
        at_the_crash = {column for _, table in submission.sketches for column in table.columns}
        had = (column for _, table in change.before for column in table.columns)
        is_whole = after.shape[1:] == (len(after.columns),)
        for column in had if is_whole else ():
            if column not in (*after.columns, *at_the_crash) and repr(column) in error.message:
                naming = [line for line, text in texts.items() if column in text]
                return (
                    "lost_column",
                    naming if len(naming) == 1 and "drop" in texts[naming[0]] else starts,
                    column,
                )
    if after.rows == 0 and error.kind in _FROM_NO_ROWS and all(table.rows for _, table in change.before):
        lines = [line for line, text in texts.items() if _FILTERS.search(text)]
        is_still_empty = any(table.rows == 0 for _, table in submission.sketches)
        return ("row_filter", lines, None) if lines and is_still_empty else None
    return None
