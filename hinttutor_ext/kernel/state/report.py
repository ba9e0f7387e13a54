"""Adds to a failing submission what only the kernel knows: its tables, and how its cells were run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from hinttutor_ext.exercises.files.spec import names_asked_by
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.sketches import is_data, sketch
from hinttutor_ext.exercises.submission import Cell, Lapse, Submission
from hinttutor_ext.kernel.answers.program import label_of, part_of
from hinttutor_ext.kernel.answers.roles import Roles
from hinttutor_ext.kernel.state.names import outdated, replaced, why_missing
from hinttutor_ext.kernel.state.order import Comparison
from hinttutor_ext.kernel.state.suspicion import Failure, Suspicion, has_failed_on
from hinttutor_ext.notebook.statements import Statement, binds_of, needs_of, statements_of, text_of
from hinttutor_ext.notebook.text import parse, tokens

_MOST_LAPSES = 8
_MOST_SKETCHES = 4
_MOST_CHARACTERS = 30_000
_MISSING = re.compile(r"name '(\w+)' is not defined")


def with_state(submission: Submission, roles: Roles, *, is_tested: bool) -> Submission:
    """The current cell `is_tested` work elsewhere, and so in the submission's checks and not in its cells."""
    outcome = submission.observed
    if outcome is None or not outcome.failed or parse(submission.code) is None:
        return submission
    failure = Failure(_failing_code(submission, outcome, roles), outcome.first_error)
    names = [name for name in dict.fromkeys(tokens(failure.code)) if is_data(roles.namespace.get(name))]
    sketches = tuple((name, sketch(roles.namespace[name])) for name in names[:_MOST_SKETCHES])
    submission, asked = replace(submission, sketches=sketches), names_asked_by(submission.checks)
    lacking = _MISSING.findall(failure.error.message if failure.error else "")
    found = [*filter(None, (why_missing(name, roles) for name in lacking)), *replaced(failure, roles)]
    if any(one.certainty == "seen" for one in found):
        return _with_lapses(submission, [one for one in found if one.certainty == "seen"][:1], [], roles)
    statements = statements_of(submission.code)
    comparison = Comparison(roles, failure, [] if is_tested else _own_statements(roles), asked)
    found += [*outdated(asked | needs_of(statements) | binds_of(statements), roles), *comparison.suspicions()]
    if not found:
        return submission
    is_short = len(text_of(comparison.from_the_top)) <= _MOST_CHARACTERS
    return _with_lapses(submission, found[:_MOST_LAPSES], comparison.from_the_top if is_short else [], roles)


def _failing_code(submission: Submission, outcome: Outcome, roles: Roles) -> str:
    """The statement that raised, or only its line if it is a block; the cell's own; and the failed checks."""
    error, current = outcome.first_error, roles.current
    parts = []
    if error and error.line:
        around = [s for s in statements_of(submission.code) if error.line - 1 in s.lines]
        is_simple = around and not any(hasattr(node, "body") for node in around[0].nodes)
        parts += [around[0].text] if is_simple else submission.code.split("\n")[error.line - 1 : error.line]
    stopped = (s for s in current.statements if has_failed_on(current, s))
    parts += [s.text for s in stopped if not (parts and any(hasattr(node, "body") for node in s.nodes))]
    return "\n".join([*parts, *(check.call for check in outcome.failures[:1] if not check.hidden)])


def _own_statements(roles: Roles) -> list[Statement]:
    """Those of the current cell, as far as its run came. A call that checks is among the checks."""
    cell = roles.current
    reached = (s for s in cell.statements if cell.has_finished(s) or has_failed_on(cell, s))
    return [statement for statement in reached if statement.is_check or statement not in cell.checks]


def _with_lapses(
    submission: Submission, found: list[Suspicion], from_the_top: list[Statement], roles: Roles
) -> Submission:
    """A line that the submission lacks is put before its cells, in a cell that is only there to be shown."""
    shown = list(dict.fromkeys(_cell_of(one, submission, roles) for one in found))
    added = tuple(cell for cell in shown if cell and not cell.is_run)
    cells, shift = (*added, *submission.cells), sum(cell.line_count for cell in added)
    starts = dict(
        zip(from_the_top, accumulate((len(s.lines) for s in from_the_top), initial=0), strict=False)
    )

    def lapses() -> Iterator[Lapse]:
        for one in found:
            cell, about = _cell_of(one, submission, roles), one.about
            yield Lapse(
                one.reason,
                one.name,
                one.certainty,
                is_as_saved=roles.page.source == "saved",
                cell=cells.index(cell) if cell else None,
                line=one.line,
                span=(starts[about], starts[about] + len(about.lines)) if about and about in starts else None,
            )

    return replace(
        submission,
        cells=cells,
        observed=submission.observed and _shifted(submission.observed, shift),
        lapses=tuple(lapses()),
        from_the_top=text_of(from_the_top),
    )


def _cell_of(found: Suspicion, submission: Submission, roles: Roles) -> Cell | None:
    if found.cell is None:
        return None
    kept = {statement for statement in found.cell.statements if found.line - 1 in statement.lines}
    source = found.cell.only(kept)
    lines, is_current = source.split("\n"), found.cell is roles.current
    for cell in reversed(submission.cells):
        own = cell.source.split("\n")
        is_like = len(own) == len(lines) and is_current != bool(cell.label)
        if is_like and all(line in ("", same) for line, same in zip(lines, own, strict=True)):
            return cell
    about = {found.about} if found.about else kept
    name = "" if all(statement.is_import for statement in about) else found.name
    return part_of(found.cell, source, "" if is_current else label_of(name, about), is_run=False)


def _shifted(outcome: Outcome, lines: int) -> Outcome:
    def shift(error: Raised | None) -> Raised | None:
        return replace(error, line=error.line + lines) if error and error.line else error

    checks = tuple(replace(check, error=shift(check.error)) for check in outcome.checks)
    return replace(outcome, checks=checks, error=shift(outcome.error))
