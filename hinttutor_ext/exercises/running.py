"""Runs one `Check` in a namespace that the student's code has already filled."""

import ast
import doctest
import io
import re
import sys
import traceback
from contextlib import redirect_stdout
from functools import lru_cache
from inspect import CO_COROUTINE
from types import CodeType
from typing import Any

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import PRINTED
from hinttutor_ext.exercises.probes import RECORDER, Recorder, probe_asserts
from hinttutor_ext.exercises.readings import Reading, Text

CHECK_FILE = "<check>"

Namespace = dict[str, Any]


def compile_cell(source: str | ast.Module, filename: str) -> CodeType:
    """Compile as a notebook does, with top-level `await` allowed."""
    code: CodeType = compile(source, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return code


def execute(code: CodeType, namespace: Namespace) -> None:
    result = eval(code, namespace)
    if code.co_flags & CO_COROUTINE:
        import asyncio  # Slow to import, and most code needs none of it.

        asyncio.run(result)


def run_check(check: Check, namespace: Namespace, printed: str = "") -> Reading:
    """`printed` is the output of the student's code. Only a `BaseException` such as `Stopped` escapes."""
    if check.kind == "doctest":
        return _run_example(_example(check.source), namespace)
    if check.kind == "output":
        return _compare_output(check, printed)
    return _run_script(check.source, namespace)


def headline(check: Check) -> Reading:
    """What is known of a check before it runs."""
    if check.kind == "doctest":
        example = _example(check.source)
        return Reading(example.source.strip(), expected=Text(example.want.strip() or "no output"))
    if check.kind == "output":
        return Reading(PRINTED, expected=Text(check.source.strip()))
    return Reading(check.source.strip().removeprefix("assert "))


def code_of(check: Check) -> str:
    """The Python that a check runs."""
    if check.kind == "doctest":
        return _example(check.source).source
    return check.source if check.kind == "script" else ""


@lru_cache(maxsize=4096)
def _script(source: str) -> CodeType:
    if "assert" not in source:
        return compile_cell(source, CHECK_FILE)
    module = ast.parse(source)
    module.body = [probe_asserts(statement) for statement in module.body]
    return compile_cell(module, CHECK_FILE)


def _run_script(source: str, namespace: Namespace) -> Reading:
    """The script's first failing assert stands for it, or else its last one."""
    recorder = namespace[RECORDER] = Recorder()
    try:
        execute(_script(source), namespace)
    except Exception as error:
        recorder.readings.append(Reading(source.strip(), failure=error))
    readings = recorder.readings or [Reading(source.strip())]
    first = next((reading for reading in readings if not reading.passed), readings[-1])
    first.others_passed = sum(reading.passed for reading in readings) / len(readings)
    return first


@lru_cache(maxsize=4096)
def _example(source: str) -> doctest.Example:
    return doctest.DocTestParser().get_examples(source)[0]


@lru_cache(maxsize=4096)
def _interactive(source: str) -> CodeType:
    code: CodeType = compile(source, CHECK_FILE, "single", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return code


def _run_example(example: doctest.Example, namespace: Namespace) -> Reading:
    reading = Reading(example.source.strip(), expected=Text(example.want.strip() or "no output"))
    flags = sum(flag for flag, is_on in example.options.items() if is_on)
    output, notebook_hook = io.StringIO(), sys.displayhook
    sys.displayhook = lambda value: None if value is None else print(repr(value))
    try:
        with redirect_stdout(output):
            execute(_interactive(example.source), namespace)
    except Exception as error:
        reading.failure = None if _is_wanted(error, example, flags) else error
        return reading
    finally:
        sys.displayhook = notebook_hook
    got = output.getvalue()
    reading.got = Text(got.strip() or "None")
    if not doctest.OutputChecker().check_output(example.want, got and got.removesuffix("\n") + "\n", flags):
        reading.failure = AssertionError(f"{reading.call}: expected {reading.expected}, got {reading.got}")
    return reading


def _is_wanted(error: Exception, example: doctest.Example, flags: int) -> bool:
    if example.exc_msg is None:
        return False
    if flags & doctest.IGNORE_EXCEPTION_DETAIL:
        return example.exc_msg.partition(":")[0].strip().rpartition(".")[2] == type(error).__name__
    message = traceback.format_exception_only(error)[-1]
    return doctest.OutputChecker().check_output(example.exc_msg, message, flags)


def _compare_output(check: Check, printed: str) -> Reading:
    """Spaces at the ends of lines cannot be seen, so they do not count."""
    expected, got = (
        "\n".join(map(str.rstrip, text.strip().splitlines())) for text in (check.source, printed)
    )
    has_part = check.is_part and re.search(rf"(?<![\w.-]){re.escape(expected)}(?!\w|\.\d)", got)
    failure = None if got == expected or has_part else AssertionError("the printed output differs")
    return Reading(PRINTED, got=Text(got), expected=Text(expected), failure=failure)
