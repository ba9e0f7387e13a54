"""Finds what would make a graded notebook score differently on a machine that lacks the tutor."""

import re
from collections.abc import Iterator

from hinttutor_ext.exercises.notebooks.document import Notebook
from hinttutor_ext.exercises.notebooks.importing import is_graded
from hinttutor_ext.exercises.source.header import read_tutor_cell

_NEEDS_THE_PACKAGE = re.compile(
    r"(?P<indent>\s*)(%\s*(re)?load_ext\s+hinttutor_ext|%\s*tutor\b|(import|from)\s+hinttutor_ext"
    r"|get_ipython\(\).*['\"](hinttutor_ext|tutor)['\"])"
)
_OTTER_SEED = re.compile(r"^\s*seed\s*:", re.MULTILINE)
_STAND_IN = re.compile(r"^except\b(?s:.*)(register_\w*magic|input_transformers)", re.MULTILINE)


def grading_risks(notebook: Notebook) -> Iterator[str]:
    has_stand_in = False
    is_seeded = any(cell.kind == "raw" and _OTTER_SEED.search(cell.text) for cell in notebook.cells)
    for cell in notebook.code_cells if is_graded(notebook) else ():
        if read_tutor_cell(cell.text) and not has_stand_in:
            yield f"cell {cell.number}: without the package, `%%tutor` keeps the whole cell from running"
        elif is_seeded and read_tutor_cell(cell.text):
            yield f"cell {cell.number}: otter leaves its `seed` out of a cell that starts with `%%tutor`"
        elif line := _unguarded_line(cell.text):
            yield f"cell {cell.number}: without the package, `{line}` stops the cell with an error"
        has_stand_in = has_stand_in or ("tutor" in cell.text and bool(_STAND_IN.search(cell.text)))


def _unguarded_line(text: str) -> str | None:
    """One under a `try` or an `if` is taken to be guarded."""
    found = (_NEEDS_THE_PACKAGE.match(line) for line in text.split("\n"))
    return next((one.string.strip() for one in found if one and not one["indent"]), None)
