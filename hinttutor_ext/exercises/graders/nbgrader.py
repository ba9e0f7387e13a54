"""Reads nbgrader's marks, in a source notebook or a released one."""

import re
from collections.abc import Iterator

from hinttutor_ext.exercises.graders.parts import (
    GivenCode,
    GradedAnswer,
    GraderTest,
    Part,
    Skipped,
    TaskText,
    has_region,
    is_unanswered,
    only_region,
    without_markers,
    without_region,
)
from hinttutor_ext.exercises.graders.scripts import are_independent
from hinttutor_ext.notebook.files import Notebook, NotebookCell
from hinttutor_ext.notebook.magics import as_python

_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_HIDDEN = "HIDDEN TESTS"
_AUTOTEST = re.compile(r"^\s*###\s*(HASHED\s+)?AUTOTEST", re.MULTILINE)


def is_for_nbgrader(notebook: Notebook) -> bool:
    return any(cell.mark("solution") or cell.mark("grade") for cell in notebook.cells)


def nbgrader_parts(notebook: Notebook) -> Iterator[Part]:
    for cell in notebook.cells:
        if cell.kind != "code":
            yield _text_part(cell)
        elif cell.mark("solution") or has_region(cell.text, "SOLUTION"):
            yield _answer(cell)
        elif cell.mark("grade") or has_region(cell.text, _HIDDEN):
            yield from _tests(cell)
        else:
            yield GivenCode(as_python(cell.text))


def _text_part(cell: NotebookCell) -> Part:
    if cell.mark("solution") or cell.mark("task"):
        return Skipped(f"cell {cell.number}", "it is answered in words, and marked by hand")
    text = cell.text
    for region in ("SOLUTION", "MARK SCHEME", _HIDDEN):
        text = without_region(cell, text, region)
    return TaskText(text)


def _answer(cell: NotebookCell) -> GradedAnswer:
    given = str(cell.mark("grade_id") or "")
    name = "" if re.fullmatch(r"cell-[0-9a-f]+", given) else given
    text = without_region(cell, cell.text, _HIDDEN)
    if has_region(text, "SOLUTION"):
        starter = without_region(cell, text, "SOLUTION", _STUB)
        return GradedAnswer((cell.number,), name, starter, as_python(without_markers(cell, text, "SOLUTION")))
    if is_unanswered(text):
        return GradedAnswer((cell.number,), name, text)
    return GradedAnswer((cell.number,), name, _STUB, as_python(text))


def _tests(cell: NotebookCell) -> Iterator[Part]:
    if _AUTOTEST.search(cell.text):
        yield Skipped(
            f"cell {cell.number}", "nbgrader makes its AUTOTEST lines into tests. Import the release"
        )
    yield GraderTest(cell.number, as_python(without_region(cell, cell.text, _HIDDEN)))
    if has_region(cell.text, _HIDDEN):
        # A hidden region may count on all that the cell has done before it.
        whole = as_python(without_markers(cell, cell.text, _HIDDEN))
        code = as_python(only_region(cell, cell.text, _HIDDEN)) if are_independent(whole) else whole
        yield GraderTest(cell.number, code, hidden=True)
