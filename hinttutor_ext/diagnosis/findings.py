"""What the static rules report. They only report; `selection` chooses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from hinttutor_ext.diagnosis.code.listing import Listing, Located
from hinttutor_ext.diagnosis.discovery import collect


@dataclass(frozen=True)
class Finding:
    pattern: str
    node: Located
    certainty: float
    """How often code like this is really at fault, from 0 to 1."""
    variable: str | None = None


Rule = Callable[[Listing], Iterator[Finding]]


@cache
def rules() -> list[Rule]:
    return collect("hinttutor_ext.diagnosis.rules", "find")


def apply_rules(listing: Listing) -> list[Finding]:
    return [finding for rule in rules() for finding in rule(listing)]
