"""The record in which the search, the rules and the errors each put forward a cause."""

from dataclasses import dataclass

from hinttutor_ext.diagnosis.records import Basis, Detail


@dataclass(frozen=True)
class Suspect:
    pattern: str
    line: int
    """Counted in `Submission.code`."""
    basis: Basis
    weight: float
    """From 0 to 1; only a proof has 1."""
    expression: str | None = None
    variable: str | None = None
    sought: str | None = None
    """The column, label, file, attribute or keyword that the bug is about."""
    detail: Detail | None = None
    partners: tuple[int, ...] = ()
    """As `Place.partners`."""
