"""Tells code that only the student's own machine can run."""

import ast
import os
from collections.abc import Iterator

from hinttutor_ext.tutor.records import Work

_LISTS_FILES = {"glob", "iglob", "rglob", "iterdir", "listdir", "scandir", "walk"}


def is_live(work: Work) -> bool:
    """Whether it reads the notebook's variables, or names a file or module of the notebook's folder."""
    submission = work.submission
    if submission.variables:
        return True
    sources = submission.code, submission.setup, *(c.source for c in submission.checks if c.kind == "script")
    paths = (path for source in sources for path in _paths_in(source))
    # Unlike `Path.exists`, this takes any text.
    return work.folder is not None and any(os.path.exists(work.folder / path) for path in paths)  # noqa: PTH110


def _paths_in(source: str) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=str(text)) if text.strip("./\\ "):
                yield text
            case ast.alias(name=module) | ast.ImportFrom(module=str(module)):
                yield from (module.partition(".")[0] + suffix for suffix in ("", ".py"))
            case ast.Attribute(attr=name) | ast.Name(id=name) if name in _LISTS_FILES:
                yield "."
