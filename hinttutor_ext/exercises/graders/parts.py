"""What a course notebook is made of, whichever grader it was written for.

Both graders mark what students do not get as regions between `BEGIN X` and `END X` lines.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from hinttutor_ext.exercises.starter import is_placeholder
from hinttutor_ext.notebook.files import NotebookCell, NotebookError
from hinttutor_ext.notebook.magics import as_python
from hinttutor_ext.notebook.text import parse

_NBGRADER_STUB = re.compile(r"#.*\n\s*raise NotImplementedError")


@dataclass(frozen=True)
class TaskText:
    text: str


@dataclass(frozen=True)
class GivenCode:
    """Code that students get, and that is neither an answer nor a test."""

    code: str


@dataclass(frozen=True)
class GradedAnswer:
    cells: tuple[int, ...]
    name: str
    """Empty where the notebook gives it none."""
    starter: str
    reference: str = ""


@dataclass(frozen=True)
class GraderTest:
    """A script, or a doctest."""

    cell: int
    code: str
    hidden: bool = False
    answer_name: str = ""
    """Set where the notebook says which answer it is for."""
    stands_alone: bool = False
    """The grader lets no other test see what it defines."""


@dataclass(frozen=True)
class Skipped:
    what: str
    why: str

    def __str__(self) -> str:
        return f"{self.what}: {self.why}"


Part = TaskText | GivenCode | GradedAnswer | GraderTest | Skipped


def has_region(text: str, name: str) -> bool:
    return f"BEGIN {name}" in text or f"END {name}" in text


def without_region(cell: NotebookCell, text: str, name: str, stub: str = "") -> str:
    """Put `stub` in each region's place, or nothing if its first line says `NO PROMPT`."""
    kept: list[str] = []
    for line, place in _placed(cell, text, name):
        if place == "outside":
            kept.append(line)
        elif place == "begin" and "NO PROMPT" not in line:
            kept += [line.removesuffix(line.lstrip()) + part for part in stub.splitlines()]
    return "\n".join(kept)


def without_markers(cell: NotebookCell, text: str, name: str) -> str:
    return "\n".join(line for line, place in _placed(cell, text, name) if place in ("outside", "inside"))


def only_region(cell: NotebookCell, text: str, name: str) -> str:
    return "\n".join(line for line, place in _placed(cell, text, name) if place == "inside")


def is_unanswered(text: str) -> bool:
    """Whether a cell with no marked solution is safe to give to students: it still has its blanks."""
    module = parse(as_python(text))
    if module is None:
        return bool(re.search(r"\.\.\.|___|YOUR CODE HERE", text))
    has_blank = any(isinstance(node, ast.Constant) and node.value is ... for node in _outside_indexes(module))
    return has_blank or is_placeholder(module) or bool(_NBGRADER_STUB.search(text) and "YOUR CODE" in text)


def _outside_indexes(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a tree without its indexes: `image[..., 0]` is no blank."""
    yield node
    for child in [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node):
        yield from _outside_indexes(child)


def _placed(cell: NotebookCell, text: str, name: str) -> Iterator[tuple[str, str]]:
    """Say where each line is. A lone marker is refused: a guess could hand out what the region holds."""
    is_inside = False
    for line in text.split("\n"):
        begins, ends = f"BEGIN {name}" in line, f"END {name}" in line
        if (begins and is_inside) or (ends and not is_inside):
            raise NotebookError(f"cell {cell.number}: `{line.strip()}` has no partner")
        yield line, "begin" if begins else "end" if ends else "inside" if is_inside else "outside"
        is_inside = begins or (is_inside and not ends)
    if is_inside:
        raise NotebookError(f"cell {cell.number}: `BEGIN {name}` has no `END {name}`")
