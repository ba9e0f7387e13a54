"""Finds where the student's run first differs from the fixed one, and tells only the student's side."""

import ast
from itertools import zip_longest

from hinttutor_ext.diagnosis.code.listing import Listing, last_line
from hinttutor_ext.diagnosis.code.names import reads
from hinttutor_ext.diagnosis.evidence.recording import Moment, Recording
from hinttutor_ext.diagnosis.records import Departure


def find_departure(
    listing: Listing, own: Recording, fixed: Recording, origins: dict[int, int]
) -> Departure | None:
    """Its line counts in the whole program. `origins` maps the fix's lines to the student's."""
    theirs = [moment for moment in fixed.moments if moment.line in origins]
    previous: Moment | None = None
    for mine, other in zip_longest(own.moments, theirs):
        if mine is None or other is None or mine.line != origins[other.line]:
            # The paths have parted, so the line before chose wrongly.
            is_unfinished = (mine is None and own.is_cut) or (other is None and fixed.is_cut)
            return None if is_unfinished else _describe(listing, own, previous or mine)
        if _differs(mine, other) and not _only_passes_on(listing, own, mine):
            return _describe(listing, own, mine)
        previous = mine
    return _describe(listing, own, previous) if previous and not own.is_cut else None


def _differs(mine: Moment, other: Moment) -> bool:
    shared = mine.after.keys() & other.after.keys()
    is_changed = any(mine.after[name] != other.after[name] for name in shared)
    return is_changed or mine.raised != other.raised or mine.returned != other.returned


def _only_passes_on(listing: Listing, own: Recording, moment: Moment) -> bool:
    """Whether the line calls more of the student's code, in which case the cause lies deeper."""
    position = own.moments.index(moment)
    return any(later.frame > moment.frame for later in own.moments[position + 1 : position + 2])


def _describe(listing: Listing, own: Recording, moment: Moment | None) -> Departure | None:
    statement = listing.statement_at(moment.line) if moment else None
    if moment is None or statement is None:
        return None
    head = getattr(statement, "test", None) or getattr(statement, "iter", None) or statement
    names = reads(head) + ([listing.of(statement.target)] if isinstance(statement, ast.AugAssign) else [])
    names += [listing.of(node) for node in ast.walk(head) if isinstance(node, ast.Attribute)]
    before = tuple((name, value) for name, value in moment.before.items() if name in names)
    upto = own.moments[: own.moments.index(moment) + 1]
    visit = sum(earlier.line == moment.line for earlier in upto)
    return Departure(
        moment.line, visit, before, None if moment.raised else _result(listing, statement, moment)
    )


def _result(listing: Listing, statement: ast.stmt, moment: Moment) -> tuple[str, str] | None:
    if isinstance(statement, ast.If | ast.While):
        if statement.body[0].lineno == statement.lineno or statement.test.lineno != last_line(statement.test):
            return None
        return listing.of(statement.test), str(moment.next_line == statement.body[0].lineno)
    if isinstance(statement, ast.Return) and statement.value and moment.returned:
        return listing.of(statement.value), moment.returned
    return next(
        ((name, value) for name, value in moment.after.items() if moment.before.get(name) != value), None
    )
