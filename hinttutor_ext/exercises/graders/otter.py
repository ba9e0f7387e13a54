"""Reads otter's questions: the blocks of a source notebook, or the `grader.check` calls of a released one.

Released tests are in the notebook's metadata or its `tests` folder. Their files are never run.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from hinttutor_ext.exercises.files.spec import as_code
from hinttutor_ext.exercises.graders.parts import (
    GivenCode,
    GradedAnswer,
    GraderTest,
    Part,
    Skipped,
    TaskText,
    is_unanswered,
    without_markers,
    without_region,
)
from hinttutor_ext.exercises.graders.scripts import doctest_as_script, is_predicate
from hinttutor_ext.notebook.files import Notebook, NotebookCell, NotebookError
from hinttutor_ext.notebook.magics import as_python
from hinttutor_ext.notebook.statements import binds_of, statements_of
from hinttutor_ext.notebook.text import parse, tokens

CHECK_CALL = re.compile(r"""^\s*\w+\.check\(\s*["']([^"'/\\\n]+)["']""", re.MULTILINE)
_TESTS_DIR = re.compile(r"""Notebook\(.*tests_dir\s*=\s*["'](.+?)["']""")

_BOUNDARY = re.compile(r"\s*#\s+(begin|end)\s+(question|prompt|solution|tests)\b", re.IGNORECASE)
_FENCE = re.compile(r"^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$", re.MULTILINE | re.DOTALL)
_IGNORED = re.compile(r"##\s*ignore\s*##|#\s*ignore", re.IGNORECASE)
_NAME = re.compile(r"""^name\s*:\s*["']?(.+?)["']?\s*(#.*)?$""", re.MULTILINE)
_GRADER = re.compile(r"\botter\b|\bgrader\.")

_SOLUTION_MARK = re.compile(r"# ?(BEGIN |END )?SOLUTION")

_TARGET = r"[\w.]+(?:\[[^\]\n]*\])*"
_SOLUTION_LINE = re.compile(
    rf"^(?P<kept>[ \t]*(?:{_TARGET}(?:, *{_TARGET})* *=(?!=) ?)?).*# ?SOLUTION.*", re.MULTILINE
)
_WITHHELD_LINE = re.compile(r"^.*# (SOLUTION NO PROMPT|SEED|IGNORE)[ \t]*$\n?", re.MULTILINE)
_TEST_CONFIG = re.compile(r"\A.*#\s*BEGIN\s*TEST\s*CONFIG(?s:.*?)#\s*END\s*TEST\s*CONFIG.*", re.IGNORECASE)
_HIDDEN = re.compile(r"\A\s*#.*\bhidden\b|^\s*hidden\s*:\s*(true|yes|on)\b", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class OtterCase:
    code: str
    hidden: bool = False


@dataclass(frozen=True)
class _Suite:
    cases: tuple[OtterCase, ...] = ()


@dataclass(frozen=True)
class _OkTest:
    suites: tuple[_Suite, ...]


def released_cases(notebook: Notebook, folder: Path | None, question: str) -> list[OtterCase]:
    """The cases behind `grader.check(question)`. Raises NotebookError."""
    try:
        stored = _stored_test(notebook, folder, question)
        return list(_cases_of_file(stored) if isinstance(stored, str) else _ok_cases(stored))
    except FileNotFoundError:
        raise NotebookError(
            "its tests are neither in the notebook nor in a `tests` folder beside it"
        ) from None
    except (OSError, ValueError, TypeError, SyntaxError, msgspec.ValidationError) as error:
        raise NotebookError(f"its tests cannot be read: {error}") from None


def _stored_test(notebook: Notebook, folder: Path | None, question: str) -> object:
    match notebook.metadata:
        case {"otter": {"tests": dict(tests)}} if question in tests:
            return tests[question]
    if folder is None:
        raise FileNotFoundError
    named = (found[1] for cell in notebook.code_cells if (found := _TESTS_DIR.search(cell.text)))
    return (folder / next(named, "tests") / f"{question}.py").read_text("utf-8-sig")


def _ok_cases(stored: object) -> Iterator[OtterCase]:
    for suite in msgspec.convert(stored, _OkTest).suites:
        yield from (OtterCase(doctest_as_script(as_code(case.code)), case.hidden) for case in suite.cases)


def _cases_of_file(source: str) -> Iterator[OtterCase]:
    for node in ast.parse(source).body:
        match node:
            case ast.Assign(targets=[ast.Name(id="test")], value=value):
                yield from _ok_cases(ast.literal_eval(value))
            case ast.FunctionDef(decorator_list=[ast.Call(func=ast.Name(id="test_case")) as marker]):
                yield _function_case(node, marker)


def _function_case(function: ast.FunctionDef, marker: ast.Call) -> OtterCase:
    """Call a test function as otter does: with the global of each parameter's name, and all as `env`."""
    hidden = any(word.arg == "hidden" and ast.literal_eval(word.value) for word in marker.keywords)
    function.decorator_list = []
    arguments = ", ".join("globals()" if one.arg == "env" else one.arg for one in function.args.args)
    return OtterCase(f"{ast.unparse(function)}\n{function.name}({arguments})\n", hidden)


def is_for_otter(notebook: Notebook) -> bool:
    uses_otter = "otter" in notebook.metadata or any("otter" in cell.text for cell in notebook.code_cells)
    has_checks = any(CHECK_CALL.search(cell.text) for cell in notebook.code_cells)
    return _is_source(notebook) or (uses_otter and has_checks)


def otter_parts(notebook: Notebook, folder: Path | None) -> Iterator[Part]:
    return _source_parts(notebook) if _is_source(notebook) else _release_parts(notebook, folder)


def _is_source(notebook: Notebook) -> bool:
    return any(cell.kind == "raw" and _BOUNDARY.match(cell.text) for cell in _unfenced(notebook))


def _unfenced(notebook: Notebook) -> Iterator[NotebookCell]:
    """Yield the cells, with each fenced `otter` block in Markdown as the raw cell that it stands for."""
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
                yield _answer_of(name, solution) if solution else in_words
            if kind == "question":
                name = named[1] if (named := _NAME.search(cell.text)) else ""
            block, solution = kind if edge == "begin" else "", []
        elif block == "solution":
            solution += [cell] * (cell.kind == "code")
        elif block == "tests":
            yield from [_as_test(name, cell)] if cell.kind == "code" else ()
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
            yield from (GraderTest(cell.number, c.code, c.hidden, question, stands_alone=True) for c in cases)
            yield from skipped
            pending = []
        pending += [] if questions else [cell]
    for cell in filter(_is_answer, pending):
        yield Skipped(f"cell {cell.number}", "no `grader.check` follows it")


def _released_question(name: str, cells: list[NotebookCell], tested: set[str]) -> Iterator[Part]:
    """Read the cells since the check before. An unmarked answer is the last to define a tested name."""
    code = [cell for cell in cells if cell.kind == "code" and not _GRADER.search(cell.text)]
    ends = [cell.number for cell in cells if "<!-- END QUESTION -->" in cell.text]
    # An answer before such an end belongs to a question that is marked by hand.
    own = [cell for cell in code if cell.number > max(ends, default=0)] or code
    defining = [cell for cell in own if binds_of(statements_of(as_python(cell.text))) & tested]
    answers = list(filter(_is_answer, own)) or defining[-1:] or own[-1:]
    for cell in cells:
        if cell in answers[-1:]:
            yield _answer_of(name, answers)
        elif cell not in answers and _is_answer(cell):
            yield Skipped(f"cell {cell.number}", "it is marked by hand")
        elif cell not in answers:
            yield from _plain_part(cell)


def _is_answer(cell: NotebookCell) -> bool:
    is_tagged = "otter_answer_cell" in str(cell.metadata.get("tags"))
    has_blank = "..." in cell.text and is_unanswered(cell.text)
    return cell.kind == "code" and (is_tagged or has_blank or bool(_SOLUTION_MARK.search(cell.text)))


def _plain_part(cell: NotebookCell) -> Iterator[Part]:
    if cell.kind == "markdown":
        yield TaskText(re.sub(r"<!--.*?-->", "", cell.text, flags=re.DOTALL))
    elif cell.kind == "code" and _SOLUTION_MARK.search(cell.text):
        yield _answer_of("", [cell])
    elif cell.kind == "code":
        yield GivenCode(as_python(_WITHHELD_LINE.sub("", without_region(cell, cell.text, "IGNORE"))))


def _answer_of(name: str, cells: list[NotebookCell]) -> GradedAnswer:
    starters, references = zip(*map(_split, cells), strict=True)
    reference = "".join(references) if any(references) and all(map(_is_settled, cells)) else ""
    return GradedAnswer(tuple(cell.number for cell in cells), name, "\n".join(starters), reference)


def _as_test(question: str, cell: NotebookCell) -> GraderTest | Skipped:
    """Make a test of a cell: it passes if it shows again what it showed when the instructor ran it."""
    module = parse(as_python(_TEST_CONFIG.sub("", cell.text)))
    if module is None or not module.body:
        return Skipped(f"cell {cell.number}", "this test is empty, or is not Python")
    last, output = module.body[-1], cell.output.strip("\n")
    if not output and isinstance(last, ast.Expr) and is_predicate(last.value):
        output = "True"  # The outputs were cleared, and no test is meant to be false.
    prompts = [">>> " + ast.unparse(node).replace("\n", "\n... ") for node in module.body]
    wanted = [line if line.strip() else "<BLANKLINE>" for line in output.splitlines()]
    code = doctest_as_script("\n".join([*prompts, *wanted, ""]))
    return GraderTest(cell.number, code, bool(_HIDDEN.search(cell.text)), question, stands_alone=True)


def _is_settled(cell: NotebookCell) -> bool:
    return bool(_SOLUTION_MARK.search(cell.text)) or not is_unanswered(cell.text)


def _split(cell: NotebookCell) -> tuple[str, str]:
    """The starter and the reference."""
    text = without_region(cell, cell.text, "IGNORE")
    if not _SOLUTION_MARK.search(text):
        return (text, "") if is_unanswered(text) else ("...", as_python(text))
    starter = without_markers(cell, without_region(cell, text, "SOLUTION", "..."), "PROMPT")
    starter = _SOLUTION_LINE.sub(r"\g<kept>...", _WITHHELD_LINE.sub("", starter))
    reference = without_markers(cell, without_region(cell, text, "PROMPT"), "SOLUTION")
    return starter, as_python(re.sub(r"[ \t]*# ?SOLUTION.*", "", reference))
