"""Finds the rules and edit families by their files, and applies the rules."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.findings import Finding


def collect(package: str, function: str) -> list[Any]:
    """The function of that name from each module of the package that has one, in order of file name."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    modules = [importlib.import_module(f"{package}.{info.name}") for info in found]
    return [getattr(module, function) for module in modules if hasattr(module, function)]


_RULES: list[Callable[[Listing], Iterator[Finding]]] = collect("hinttutor_ext.diagnosis.rules", "find")


def apply_rules(listing: Listing) -> list[Finding]:
    return [finding for rule in _RULES for finding in rule(listing)]
