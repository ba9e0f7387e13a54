"""Otter's released tests, from a notebook's metadata or its `tests` folder. Their files are never run."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from hinttutor_ext.exercises.files.spec import as_code
from hinttutor_ext.exercises.graders.scripts import doctest_as_script
from hinttutor_ext.notebook.files import Notebook, NotebookError

CHECK_CALL = re.compile(r"""^\s*\w+\.check\(\s*["']([^"'/\\\n]+)["']""", re.MULTILINE)
_TESTS_DIR = re.compile(r"""Notebook\(.*tests_dir\s*=\s*["'](.+?)["']""")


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
    """Otter fills each parameter with the global of its name, and `env` with all of them."""
    hidden = any(word.arg == "hidden" and ast.literal_eval(word.value) for word in marker.keywords)
    function.decorator_list = []
    arguments = ", ".join("globals()" if one.arg == "env" else one.arg for one in function.args.args)
    return OtterCase(f"{ast.unparse(function)}\n{function.name}({arguments})\n", hidden)
