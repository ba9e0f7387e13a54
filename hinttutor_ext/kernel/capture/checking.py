"""Runs what is not the cell's own code: doctests, stated checks, an exercise file's checks and setup."""

import ast
import asyncio
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import Any

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.readings import Reading
from hinttutor_ext.exercises.running import compile_cell, execute, headline, run_check
from hinttutor_ext.kernel.capture.asserts import freeze
from hinttutor_ext.kernel.capture.inputs import scripted_inputs
from hinttutor_ext.notebook.names import names_in
from hinttutor_ext.notebook.statements import is_inline_check

RERUN_FILE = "<your cell>"
WHOLE_CELL = ""
"""The call of a reading whose failure came from the cell, before the check could start."""


def run_checks(
    checks: Iterable[Check], namespace: dict[str, Any], source: str = "", inputs: tuple[str, ...] = ()
) -> list[Reading]:
    """A check that scripts `input()` or reads what is printed runs the cell's `source` again first."""
    readings: list[Reading] = []
    for chain in _chains(checks):
        answers = inputs if chain[0].inputs is None else chain[0].inputs
        is_scripted, output = bool(inputs) or chain[0].inputs is not None, io.StringIO()
        pending = list(chain)
        try:
            with (
                _bindings_undone(namespace),
                redirect_stdout(output),
                _outside_the_event_loop(),
                scripted_inputs(answers, echo=False) if is_scripted else nullcontext(),
            ):
                if is_scripted or chain[0].kind == "output":
                    _run_again(source, namespace, answers)
                while pending:
                    readings.append(freeze(run_check(pending[0], namespace, output.getvalue())))
                    del pending[0]
        except BaseException as error:
            readings.append(Reading(WHOLE_CELL) if isinstance(error, Exception) else headline(pending[0]))
            readings[-1].failure = error
            break  # The cell itself failed, or the time limit, an interrupt or `exit()` came.
    return readings


def run_setup(setup: str, namespace: dict[str, Any]) -> None:
    """It fills in what the notebook lacks, and replaces nothing of the student's."""
    if names_in(setup).bound <= namespace.keys():
        return
    before = dict(namespace)
    try:
        with redirect_stdout(io.StringIO()), _outside_the_event_loop():
            execute(compile_cell(setup, "<setup>"), namespace)
    finally:
        namespace.update(before)


def _chains(checks: Iterable[Check]) -> list[list[Check]]:
    chains: list[list[Check]] = []
    for check in checks:
        if check.continues and chains:
            chains[-1].append(check)
        else:
            chains.append([check])
    return chains


def _run_again(source: str, namespace: dict[str, Any], answers: tuple[str, ...]) -> None:
    module = ast.parse(source)
    module.body = [statement for statement in module.body if not is_inline_check(statement)]
    try:
        execute(compile_cell(module, RERUN_FILE), namespace)
    except Exception as error:
        error.add_note(f"A check ran your cell again, with these answers to input(): {list(answers)}")
        raise


@contextmanager
def _bindings_undone(namespace: dict[str, Any]) -> Iterator[None]:
    """A copy would not do: a check may replace a global to see whether the student's function uses it."""
    before = dict(namespace)
    try:
        yield
    finally:
        for name in namespace.keys() - before.keys():
            del namespace[name]
        namespace.update(before)


@contextmanager
def _outside_the_event_loop() -> Iterator[None]:
    """An example that awaits needs a loop of its own, which asyncio refuses while the kernel's is running."""
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)
        if loop:
            asyncio.set_event_loop(loop)
