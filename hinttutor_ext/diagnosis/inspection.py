"""Finds the rules and edit families by their files, and applies the rules."""

import ast
import importlib
import pkgutil
from collections.abc import Callable, Iterator, Sized
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.code.names import called_name, defined_functions, receiver
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.trials.installed import is_from_a_library

if TYPE_CHECKING:
    from hinttutor_ext.diagnosis.trials.profile import Profile

_ABOUT_A_METHOD = ("discarded_result", "in_place_result")


def collect(package: str, function: str) -> list[Any]:
    """The function of that name from each module of the package that has one, in order of file name."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    modules = [importlib.import_module(f"{package}.{info.name}") for info in found]
    return [getattr(module, function) for module in modules if hasattr(module, function)]


_RULES: list[Callable[[Listing], Iterator[Finding]]] = collect("hinttutor_ext.diagnosis.rules", "find")


def findings_in(listing: Listing, profile: "Profile | None" = None) -> list[Finding]:
    """What the rules report, less what the run disproves."""
    return [one for one in _reported(listing) if not (profile and _is_disproved(listing, one, profile))]


@lru_cache(maxsize=8)
def _reported(listing: Listing) -> list[Finding]:
    return [finding for rule in _RULES for finding in rule(listing)]


def _is_disproved(listing: Listing, finding: Finding, profile: "Profile") -> bool:
    """The rules know a method by its name, and another class may use that name for another job."""
    owner, function = receiver(finding.node), listing.function(finding.node)
    if finding.pattern not in _ABOUT_A_METHOD or not isinstance(owner, ast.Name):
        return False
    seen = profile.types.get((function.name if function else "<module>", owner.id), set())
    seen = seen - {type(None)}  # That is what `x = x.sort()` leaves in it.
    is_own_method = called_name(finding.node) in defined_functions(listing)
    is_known = (issubclass(kind, Sized) or is_from_a_library(kind) for kind in seen)
    return bool(seen) and not is_own_method and not any(is_known)
