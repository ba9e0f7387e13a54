"""What one file of `libraries/` can say about its library, and all that they say together."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from hinttutor_ext.diagnosis.costs import GRADE, Costing
from hinttutor_ext.diagnosis.inspection import collect

if TYPE_CHECKING:
    from hinttutor_ext.diagnosis.context import Edit
    from hinttutor_ext.diagnosis.data_context import DataContext
    from hinttutor_ext.diagnosis.findings import Finding
    from hinttutor_ext.diagnosis.trail.lineage import Lineage

Given = TypeVar("Given")
Found = TypeVar("Found")


class Step(NamedTuple):
    """A step that is often left out, such as `{}.dropna()`."""

    shape: str
    pattern: str
    cost: Costing
    suits: Callable[[Any], object]
    """Whether it would do anything for this live value."""


class Option(NamedTuple):
    """A keyword that is often wrong or left out."""

    pattern: str | None
    """None for one that means different things to different calls."""
    values: tuple[str, ...] = ()
    """Code for those that a function's own signature and docstring do not list."""
    cost: Costing = GRADE.common


@dataclass(frozen=True)
class Library:
    """Each part is optional. It never imports the library unless the student's code has."""

    packages: tuple[str, ...]
    nicknames: Mapping[str, str] = field(default_factory=dict)
    """The names that its modules go by, such as `pd`."""
    symptoms: tuple[tuple[str, str], ...] = ()
    """A regular expression for `Error: message`, with the pattern that it suggests."""
    relatives: tuple[tuple[str, str], ...] = ()
    """A pattern, with names that are taken for one another."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """The pattern of a slip in a call, by a regular expression for the call's name."""
    options: Mapping[str, Option] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    propose: Callable[["DataContext"], Iterable["Edit"]] = lambda _: ()
    find_slips: Callable[["Lineage"], Iterable["Finding"]] = lambda _: ()
    """Mistakes that raise nothing."""
    prepare: Callable[[], None] = lambda: None
    """Called before each trial."""
    holds_state: Callable[[], bool] = lambda: False
    """Whether the run so far has left more behind than its variables."""


def gathered(finders: Iterable[Callable[[Given], Iterable[Found]]], given: Given) -> Iterator[Found]:
    """All that the finders yield. A live object may raise at any question, which ends only that finder."""
    for find in finders:
        with suppress(Exception):
            yield from find(given)


@cache
def libraries() -> list[Library]:
    return collect("hinttutor_ext.diagnosis.libraries", "LIBRARY")


def library_of(package: str) -> Library:
    """One that has no file is a library of which nothing special is known."""
    return next((library for library in libraries() if package in library.packages), Library((package,)))


def nicknames() -> dict[str, str]:
    return {name: module for library in libraries() for name, module in library.nicknames.items()}


def symptom_patterns(kind: str, message: str) -> Iterator[str]:
    symptoms = (symptom for library in libraries() for symptom in library.symptoms)
    return (pattern for wording, pattern in symptoms if re.search(wording, f"{kind}: {message}"))


def meaning_of(node: ast.AST) -> str | None:
    """The pattern that a slip in this call most likely is, such as `wrong_join` for a `merge`."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            meanings = (meaning for library in libraries() for meaning in library.meanings.items())
            return next((pattern for names, pattern in meanings if re.fullmatch(names, name)), None)
    return None
