"""Finds the answer that a check is about, or says why the tutor cannot help with it."""

from collections.abc import Iterable
from dataclasses import dataclass

from hinttutor_ext.exercises.claims import is_hashed
from hinttutor_ext.exercises.starter import is_placeholder
from hinttutor_ext.kernel.faults import StandsBack
from hinttutor_ext.kernel.watch import signs
from hinttutor_ext.kernel.watch.journal import Entry
from hinttutor_ext.kernel.watch.roles import Roles
from hinttutor_ext.kernel.watch.trials import Trial
from hinttutor_ext.notebook.statements import binds_of, needs_of, statements_of, text_of
from hinttutor_ext.notebook.text import parse

_SECRET = "this answer is hashed or has no working, so a hint could only give it away"


@dataclass(frozen=True)
class Subject:
    name: str
    """As the check calls it."""
    cell: Entry
    defined_as: str = ""
    """As the student does. Empty where the cell is still blank."""


def find_subject(roles: Roles, trial: Trial, taken: Iterable[str]) -> Subject | None:
    """`taken` holds the names that other checks are about. Raises StandsBack, and only for a failure."""
    in_failure = needs_of(statements_of(trial.failed_code))
    if missing := sorted(filter(roles.is_undefined, in_failure)):
        return _find_missing(roles, missing, taken)
    name = roles.subject_among(trial.needs | in_failure)
    if not name or not (cell := roles.source_of(name)):
        return None
    if trial.failed_code and not is_blank(text_of(cell.binding(name))):
        _refuse_unfinished(name, cell)
        answers = [(one, own) for one in in_failure if (own := roles.answer_cell_of(one))]
        is_bare = all(signs.is_bare(statement) for one, own in answers for statement in own.binding(one))
        if (answers and is_bare) or is_hashed(trial.failed_code):
            raise StandsBack(_SECRET)
    return Subject(name, cell, name)


def is_blank(source: str) -> bool:
    module = parse(source)
    return module is not None and is_placeholder(module)


def _find_missing(roles: Roles, missing: list[str], taken: Iterable[str]) -> Subject:
    for name in missing:
        if cell := roles.source_of(name):
            _refuse_unfinished(name, cell)
        if (alike := roles.misspelling_of(name, taken)) and (cell := roles.source_of(alike)):
            return Subject(name, cell, alike)
    answers = (
        e for e in reversed(roles.journal.entries) if not e.is_test and (e.stopped_at or binds_of(e.work))
    )
    if len(missing) == 1 and (cell := next(answers, None)) and cell.stopped_at and is_blank(cell.source):
        return Subject(missing[0], cell)
    raise StandsBack(f"nothing has defined `{missing[0]}` yet. Run the cell that should")


def _refuse_unfinished(name: str, cell: Entry) -> None:
    if not cell.has_finished(cell.binding(name)[-1]):
        raise StandsBack(f"the cell that defines `{name}` failed when it last ran. Mend that one first")
