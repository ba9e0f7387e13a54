"""Applies every static rule."""

from collections.abc import Callable, Iterator

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.discovery import collect
from hinttutor_ext.diagnosis.findings import Finding

_RULES: list[Callable[[Listing], Iterator[Finding]]] = collect("hinttutor_ext.diagnosis.rules", "find")


def apply_rules(listing: Listing) -> list[Finding]:
    return [finding for rule in _RULES for finding in rule(listing)]
