"""Finds what the student edited between a failing run and the one that passed.

The two slices differ by more than that: an edit can bring other statements into a slice, or take them out.
"""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from hinttutor_ext.diagnosis.changes import Change, changes_between
from hinttutor_ext.diagnosis.code.listing import last_line
from hinttutor_ext.diagnosis.code.names import bindings, changed_names
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.listening.terms import listing_of
from hinttutor_ext.notebook.text import tokens


def own_changes(before: Submission, after: Submission) -> tuple[Change, ...]:
    """Their lines are those of `before.code`."""
    earlier, later = ({cell.id: cell for cell in one.cells if cell.id} for one in (before, after))
    edits = tuple(
        _shifted(edit, before.offset(index))
        for index, cell in enumerate(before.cells)
        if cell.id in later and cell is earlier[cell.id]
        for edit in _edits(cell, later[cell.id])
    )
    unedited = tuple(earlier.get(cell.id, cell) for cell in after.cells)
    return edits or _between_slices(before, replace(after, cells=unedited))


def _edits(old: Cell, new: Cell) -> Iterator[Change]:
    """The changes to one cell that touch a line which either run used."""
    used = {line.rstrip() for cell in (old, new) for line in cell.source.split("\n")}
    for change in changes_between(old.whole or old.source, new.whole or new.source):
        if used.isdisjoint(change.before + change.after):
            continue
        if len(change.before) == len(change.after):
            rows = zip(change.numbers, change.before, change.after, strict=True)
            numbers, was, now = zip(*(row for row in rows if not used.isdisjoint(row)), strict=True)
            yield Change(numbers[0], was, now, numbers)
        else:
            yield replace(change, line=min(change.line, old.line_count))


def _shifted(change: Change, lines: int) -> Change:
    return replace(change, line=change.line + lines, numbers=tuple(n + lines for n in change.numbers))


def _between_slices(before: Submission, after: Submission) -> tuple[Change, ...]:
    """For cells that have no id, or that only one of the runs used."""
    old_text, new_text = before.with_cells_not_run, after.with_cells_not_run
    changes = changes_between(old_text, new_text)
    edits = [change for change in changes if change.before and change.after]
    old = {token for edit in edits for line in edit.before for token in tokens(line)}
    new = {token for edit in edits for line in edit.after for token in tokens(line)}
    was_skipped = any(not cell.is_run for cell in before.cells)
    from_the_top = set(before.from_the_top.split("\n"))

    def own_part(change: Change) -> Change | None:
        if change in edits or (change.before or change.after)[0][0].isspace():
            return change
        if was_skipped or (change.after and from_the_top.issuperset(change.after)):
            return None
        if change.before:
            return change if _without_suppliers(change.before, old_text, new_text, old - new) else None
        added = _without_suppliers(change.after, new_text, old_text, new - old)
        return replace(change, after=added) if added else None

    return tuple(filter(None, map(own_part, changes)))


def _without_suppliers(lines: tuple[str, ...], text: str, other: str, edited: set[str]) -> tuple[str, ...]:
    """These lines of `text`, without the statements that supply it with names that `other` has no use for."""
    listing, suppliers = listing_of("\n".join(lines)), set[int]()
    in_text, in_other = Counter(tokens(text)), set(tokens(other)) - edited
    for statement in listing.tree.body:
        bound = changed_names(statement).union(bindings(ast.Module([statement], [])))
        in_the_rest = in_text - Counter(tokens(listing.of(statement)))
        if bound.isdisjoint(in_other) and not bound.isdisjoint(in_the_rest):
            suppliers.update(range(statement.lineno, last_line(statement) + 1))
    return tuple(line for number, line in enumerate(lines, 1) if number not in suppliers)
