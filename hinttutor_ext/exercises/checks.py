"""Checks, and how to find those that a cell holds."""

import ast
import doctest
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Check:
    """A check that runs after the student's code, in a fresh run of it.

    A `script` passes if it raises nothing. A `doctest` is one example, prompt and wanted output
    included. For `output`, the source is what the student's code itself must print.
    """

    source: str
    kind: Literal["script", "doctest", "output"] = "script"
    inputs: tuple[str, ...] | None = None
    """Answers to `input()`, where they differ from the submission's."""
    hidden: bool = False
    continues: bool = False
    """Runs in the state that the check before it left, as the examples of one docstring do."""
    is_part: bool = False
    """For `output`: the code may print other things as well."""
    is_call: bool = False
    """For a `script`: it asserts nothing, and only tries the code out."""
    is_stated: bool = False
    """The student put it in words, as the one value that they expect."""


def doctest_checks(text: str, *, hidden: bool = False) -> list[Check]:
    """One check for each example in `text`. Raises ValueError where doctest cannot read it."""
    examples = [e for e in doctest.DocTestParser().get_examples(text) if not e.options.get(doctest.SKIP)]
    return [
        Check(_as_typed(example), "doctest", hidden=hidden, continues=position > 0)
        for position, example in enumerate(examples)
    ]


def docstring_checks(module: ast.Module) -> list[Check]:
    """The doctests of a cell, of its functions and classes, and of their methods."""
    checks = doctest_checks(ast.get_docstring(module) or "")
    pending = list(module.body)
    while pending:
        node = pending.pop(0)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            checks += doctest_checks(ast.get_docstring(node) or "")
        if isinstance(node, ast.ClassDef):
            pending[:0] = node.body
    return checks


def chains_of(checks: Iterable[Check]) -> list[list[Check]]:
    """Each chain starts afresh, and its checks run one after another."""
    chains: list[list[Check]] = []
    for check in checks:
        if check.continues and chains:
            chains[-1].append(check)
        else:
            chains.append([check])
    return chains


def _as_typed(example: doctest.Example) -> str:
    return ">>> " + "\n... ".join(example.source.splitlines()) + "\n" + example.want
