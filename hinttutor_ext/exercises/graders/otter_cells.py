"""The solutions and tests within the cells of an otter source notebook."""

import ast
import re

from hinttutor_ext.exercises.graders.parts import Answer, Skipped, Test
from hinttutor_ext.exercises.graders.regions import is_unanswered, without_markers, without_region
from hinttutor_ext.exercises.graders.scripts import doctest_as_script, is_predicate
from hinttutor_ext.notebook.files import NotebookCell
from hinttutor_ext.notebook.text import as_python, parse

SOLUTION_MARK = re.compile(r"# ?(BEGIN |END )?SOLUTION")

_TARGET = r"[\w.]+(?:\[[^\]\n]*\])*"
_SOLUTION_LINE = re.compile(
    rf"^(?P<kept>[ \t]*(?:{_TARGET}(?:, *{_TARGET})* *=(?!=) ?)?).*# ?SOLUTION.*", re.MULTILINE
)
_WITHHELD_LINE = re.compile(r"^.*# (SOLUTION NO PROMPT|SEED|IGNORE)[ \t]*$\n?", re.MULTILINE)
_TEST_CONFIG = re.compile(r"\A.*#\s*BEGIN\s*TEST\s*CONFIG(?s:.*?)#\s*END\s*TEST\s*CONFIG.*", re.IGNORECASE)
_HIDDEN = re.compile(r"\A\s*#.*\bhidden\b|^\s*hidden\s*:\s*(true|yes|on)\b", re.IGNORECASE | re.MULTILINE)


def answer_of(name: str, cells: list[NotebookCell]) -> Answer:
    starters, references = zip(*map(_split, cells), strict=True)
    reference = "".join(references) if any(references) and all(map(_is_settled, cells)) else ""
    return Answer(tuple(cell.number for cell in cells), name, "\n".join(starters), reference)


def as_test(question: str, cell: NotebookCell) -> Test | Skipped:
    """A test cell passes if it shows again what it showed when the instructor ran it."""
    module = parse(as_python(_TEST_CONFIG.sub("", cell.text)))
    if module is None or not module.body:
        return Skipped(f"cell {cell.number}", "this test is empty, or is not Python")
    last, output = module.body[-1], cell.output.strip("\n")
    if not output and isinstance(last, ast.Expr) and is_predicate(last.value):
        output = "True"  # The outputs were cleared, and no test is meant to be false.
    prompts = [">>> " + ast.unparse(node).replace("\n", "\n... ") for node in module.body]
    wanted = [line if line.strip() else "<BLANKLINE>" for line in output.splitlines()]
    code = doctest_as_script("\n".join([*prompts, *wanted, ""]))
    return Test(cell.number, code, bool(_HIDDEN.search(cell.text)), question, stands_alone=True)


def given_code(cell: NotebookCell) -> str:
    return as_python(_WITHHELD_LINE.sub("", without_region(cell, cell.text, "IGNORE")))


def _is_settled(cell: NotebookCell) -> bool:
    return bool(SOLUTION_MARK.search(cell.text)) or not is_unanswered(cell.text)


def _split(cell: NotebookCell) -> tuple[str, str]:
    """The starter and the reference."""
    text = without_region(cell, cell.text, "IGNORE")
    if not SOLUTION_MARK.search(text):
        return (text, "") if is_unanswered(text) else ("...", as_python(text))
    starter = without_markers(cell, without_region(cell, text, "SOLUTION", "..."), "PROMPT")
    starter = _SOLUTION_LINE.sub(r"\g<kept>...", _WITHHELD_LINE.sub("", starter))
    reference = without_markers(cell, without_region(cell, text, "PROMPT"), "SOLUTION")
    return starter, as_python(re.sub(r"[ \t]*# ?SOLUTION.*", "", reference))
