"""Reads otter's questions: the blocks of a source notebook, or the `grader.check` calls of a released one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hinttutor_ext.exercises.graders.otter_cells import SOLUTION_MARK, answer_of, as_test, given_code
from hinttutor_ext.exercises.graders.otter_tests import CHECK_CALL, released_cases
from hinttutor_ext.exercises.graders.parts import GivenCode, Part, Skipped, TaskText, Test
from hinttutor_ext.exercises.graders.regions import is_unanswered
from hinttutor_ext.notebook.files import Notebook, NotebookCell, NotebookError
from hinttutor_ext.notebook.statements import binds_of, statements_of
from hinttutor_ext.notebook.text import as_python, tokens

_BOUNDARY = re.compile(r"\s*#\s+(begin|end)\s+(question|prompt|solution|tests)\b", re.IGNORECASE)
_FENCE = re.compile(r"^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$", re.MULTILINE | re.DOTALL)
_IGNORED = re.compile(r"##\s*ignore\s*##|#\s*ignore", re.IGNORECASE)
_NAME = re.compile(r"""^name\s*:\s*["']?(.+?)["']?\s*(#.*)?$""", re.MULTILINE)
_GRADER = re.compile(r"\botter\b|\bgrader\.")


def is_for_otter(notebook: Notebook) -> bool:
    uses_otter = "otter" in notebook.metadata or any("otter" in cell.text for cell in notebook.code_cells)
    return _is_source(notebook) or (
        uses_otter and any(CHECK_CALL.search(c.text) for c in notebook.code_cells)
    )


def otter_parts(notebook: Notebook, folder: Path | None) -> Iterator[Part]:
    return _source_parts(notebook) if _is_source(notebook) else _release_parts(notebook, folder)


def _is_source(notebook: Notebook) -> bool:
    return any(cell.kind == "raw" and _BOUNDARY.match(cell.text) for cell in _unfenced(notebook))


def _unfenced(notebook: Notebook) -> Iterator[NotebookCell]:
    """Where raw cells are not to be had, otter takes fenced blocks in Markdown for them."""
    for cell in notebook.cells:
        pieces = _FENCE.split(cell.text) if cell.kind == "markdown" else [cell.text]
        for position, text in enumerate(pieces):
            if text.strip() and not _IGNORED.match(text):
                yield replace(cell, kind="raw" if position % 2 else cell.kind, text=text)


def _source_parts(notebook: Notebook) -> Iterator[Part]:
    name, block, solution = "", "", list[NotebookCell]()
    for cell in _unfenced(notebook):
        if cell.kind == "raw" and (boundary := _BOUNDARY.match(cell.text)):
            edge, kind = boundary[1].lower(), boundary[2].lower()
            if block == "solution":
                in_words = Skipped(name, "it is answered in words, and marked by hand")
                yield answer_of(name, solution) if solution else in_words
            if kind == "question":
                name = named[1] if (named := _NAME.search(cell.text)) else ""
            block, solution = kind if edge == "begin" else "", []
        elif block == "solution":
            solution += [cell] * (cell.kind == "code")
        elif block == "tests":
            yield from [as_test(name, cell)] if cell.kind == "code" else ()
        else:
            yield from _plain_part(cell)
    if block:
        raise NotebookError(f"the last `# BEGIN {block.upper()}` has no `# END {block.upper()}`")


def _release_parts(notebook: Notebook, folder: Path | None) -> Iterator[Part]:
    pending: list[NotebookCell] = []
    for cell in notebook.cells:
        questions = CHECK_CALL.findall(cell.text) if cell.kind == "code" else []
        for question in questions:
            try:
                cases, skipped = released_cases(notebook, folder, question), []
            except NotebookError as error:
                cases, skipped = [], [Skipped(question, str(error))]
            yield from _released_question(question, pending, {w for case in cases for w in tokens(case.code)})
            yield from (Test(cell.number, c.code, c.hidden, question, stands_alone=True) for c in cases)
            yield from skipped
            pending = []
        pending += [] if questions else [cell]
    for cell in filter(_is_answer, pending):
        yield Skipped(f"cell {cell.number}", "no `grader.check` follows it")


def _released_question(name: str, cells: list[NotebookCell], tested: set[str]) -> Iterator[Part]:
    """The cells since the check before. With no mark, the answer is the last to define a tested name."""
    code = [cell for cell in cells if cell.kind == "code" and not _GRADER.search(cell.text)]
    ends = [cell.number for cell in cells if "<!-- END QUESTION -->" in cell.text]
    # An answer before such an end belongs to a question that is marked by hand.
    own = [cell for cell in code if cell.number > max(ends, default=0)] or code
    defining = [cell for cell in own if binds_of(statements_of(as_python(cell.text))) & tested]
    answers = list(filter(_is_answer, own)) or defining[-1:] or own[-1:]
    for cell in cells:
        if cell in answers[-1:]:
            yield answer_of(name, answers)
        elif cell not in answers and _is_answer(cell):
            yield Skipped(f"cell {cell.number}", "it is marked by hand")
        elif cell not in answers:
            yield from _plain_part(cell)


def _is_answer(cell: NotebookCell) -> bool:
    is_tagged = "otter_answer_cell" in str(cell.metadata.get("tags"))
    has_blank = "..." in cell.text and is_unanswered(cell.text)
    return cell.kind == "code" and (is_tagged or has_blank or bool(SOLUTION_MARK.search(cell.text)))


def _plain_part(cell: NotebookCell) -> Iterator[Part]:
    if cell.kind == "markdown":
        yield TaskText(re.sub(r"<!--.*?-->", "", cell.text, flags=re.DOTALL))
    elif cell.kind == "code" and SOLUTION_MARK.search(cell.text):
        yield answer_of("", [cell])
    elif cell.kind == "code":
        yield GivenCode(given_code(cell))
