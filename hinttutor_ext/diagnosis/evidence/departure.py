"""Finds where the student's run parts from the fixed one."""

import ast
from itertools import zip_longest

from hinttutor_ext.diagnosis.code.listing import Listing, last_line
from hinttutor_ext.diagnosis.code.names import reads
from hinttutor_ext.diagnosis.evidence.recording import Recording, Visit
from hinttutor_ext.diagnosis.records import Departure


def find_departure(
    listing: Listing, own: Recording, fixed: Recording, origins: dict[int, int]
) -> Departure | None:
    """Where the student's run first differs from the fixed one, told from the student's side only.

    Its line counts in the whole program. `origins` maps the fix's lines to the student's.
    """
    theirs = [visit for visit in fixed.visits if visit.line in origins]
    previous: Visit | None = None
    for mine, other in zip_longest(own.visits, theirs):
        if mine is None or other is None or mine.line != origins[other.line]:
            # The paths have parted, so the line before chose wrongly.
            is_unfinished = (mine is None and own.run.is_cut) or (other is None and fixed.run.is_cut)
            return None if is_unfinished else _describe(listing, own, previous or mine)
        if _differs(mine, other) and not _only_passes_on(listing, own, mine):
            return _describe(listing, own, mine)
        previous = mine
    return _describe(listing, own, previous) if previous and not own.run.is_cut else None


def _differs(mine: Visit, other: Visit) -> bool:
    shared = mine.after.keys() & other.after.keys()
    is_changed = any(mine.after[name] != other.after[name] for name in shared)
    return is_changed or mine.raised != other.raised or mine.returned != other.returned


def _only_passes_on(listing: Listing, own: Recording, visit: Visit) -> bool:
    """Whether the line calls more of the student's code, in which case the cause lies deeper."""
    position = own.visits.index(visit)
    return any(later.frame > visit.frame for later in own.visits[position + 1 : position + 2])


def _describe(listing: Listing, own: Recording, visit: Visit | None) -> Departure | None:
    statement = listing.statement_at(visit.line) if visit else None
    if visit is None or statement is None:
        return None
    head = getattr(statement, "test", None) or getattr(statement, "iter", None) or statement
    names = reads(head) + ([listing.of(statement.target)] if isinstance(statement, ast.AugAssign) else [])
    names += [listing.of(node) for node in ast.walk(head) if isinstance(node, ast.Attribute)]
    before = tuple((name, value) for name, value in visit.before.items() if name in names)
    upto = own.visits[: own.visits.index(visit) + 1]
    count = sum(earlier.line == visit.line for earlier in upto)
    result = None if visit.raised else _result(listing, statement, visit)
    return Departure(visit.line, count, before, result)


def _result(listing: Listing, statement: ast.stmt, visit: Visit) -> tuple[str, str] | None:
    if isinstance(statement, ast.If | ast.While):
        if statement.body[0].lineno == statement.lineno or statement.test.lineno != last_line(statement.test):
            return None
        return listing.of(statement.test), str(visit.next_line == statement.body[0].lineno)
    if isinstance(statement, ast.Return) and statement.value and visit.returned:
        return listing.of(statement.value), visit.returned
    changes = ((name, value) for name, value in visit.after.items() if visit.before.get(name) != value)
    return next(changes, None)
