"""Runs the checks that are not the cell's own code, and changes none of the student's files or objects."""

import asyncio
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from hinttutor_ext.exercises.checks import Check, chains_of
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.outcome import NotRun, Outcome
from hinttutor_ext.exercises.readings import Reading
from hinttutor_ext.exercises.running import compile_cell, execute, headline, run_check
from hinttutor_ext.kernel.answers.program import Program
from hinttutor_ext.kernel.capture.asserts import freeze
from hinttutor_ext.kernel.capture.inputs import scripted_inputs
from hinttutor_ext.kernel.capture.time_limit import TimeLimit, interruptible
from hinttutor_ext.kernel.capture.variables import changes_undone
from hinttutor_ext.notebook.names import names_in
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.runner.files.redirects import WRITING

_FILE_EVENTS = frozenset(
    {"open", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate", "sqlite3.connect"}
)
_refused: ContextVar[list[Path] | None] = ContextVar("refused", default=None)
"""While a check runs in the kernel, the files that it has tried to change."""

_WORKERS_LIMITS = ("PermissionError", "MemoryError")


@dataclass(frozen=True)
class Checker:
    """A check runs in the kernel, unless it has to run the cell again or write a file: then in the worker."""

    program: Program
    spec: ExerciseSpec
    runner: Runner
    seconds: float

    def run(self, checks: list[Check]) -> tuple[Outcome, BaseException | None]:
        """How the checks went, and the first failure."""
        readings: list[Reading] = []
        elsewhere: list[list[Check]] = []
        with TimeLimit(self.seconds if checks else 0, self.program.namespace).running(), interruptible():
            for chain in chains_of(checks):
                runs_the_cell = chain[0].kind == "output" or chain[0].inputs is not None
                if runs_the_cell or not (found := self._in_kernel(chain)):
                    elsewhere.append(chain)
                    continue
                readings += found
                if not isinstance(found[-1].failure, Exception | None):
                    elsewhere.clear()
                    break  # The time limit, an interrupt or `exit()` came.
        outcome = Outcome(tuple(reading.result(self.program.find_line) for reading in readings))
        failure = next((reading.failure for reading in readings if reading.failure), None)
        for chain in elsewhere:
            if not outcome.error:
                outcome += (ran := self._in_worker(chain))
                failure = failure or _as_exception(ran, chain[0])
        return outcome, failure

    def _in_kernel(self, chain: list[Check]) -> list[Reading]:
        """The readings of a chain of checks. There are none if it tried to change a file."""
        namespace, scripted = self.program.namespace, self.spec.sheet.inputs
        readings: list[Reading] = []
        with (
            changes_undone(namespace, self.program.variables),
            _writes_refused() as refused,
            _apart_from_the_cell(),
            scripted_inputs(scripted[len(self.program.inputs) :], echo=False) if scripted else nullcontext(),
        ):
            for name in self.program.left_over:
                del namespace[name]
            try:
                run_setup(self.spec.setup, namespace, dict(self.program.journal.supplied))
                for check in chain:
                    readings.append(freeze(run_check(check, namespace)))
            except BaseException as error:
                readings.append(replace(headline(chain[len(readings)]), failure=error))
        return [] if refused else readings

    def _in_worker(self, chain: list[Check]) -> Outcome:
        from hinttutor_ext.diagnosis.entry import run_checks  # Slow to import, and most checks do without.

        if (
            chain[0].is_part
            and chain[0].inputs is None
            and self.program.inputs
            and not self.spec.sheet.inputs
        ):
            return Outcome(not_run=(NotRun(headline(chain[0]).call, "other_inputs"),))
        submission = replace(self.program.submission(self.spec, (), with_values=True), checks=tuple(chain))
        outcome = run_checks(self.runner, submission, Path.cwd(), only_given=True)
        if isinstance(outcome, Outcome):
            error = outcome.first_error
            is_the_workers = error and (error.kind in _WORKERS_LIMITS or not self.program.is_whole)
            # With the same answers the cell has just run to its end, so a crash is not the student's either.
            if not (is_the_workers or (outcome.error and chain[0].inputs is None)):
                return outcome
        return Outcome(not_run=tuple(NotRun(headline(check).call, "needs_the_notebook") for check in chain))


def run_setup(setup: str, namespace: dict[str, Any], supplied: dict[str, str]) -> None:
    """Fill in what the notebook lacks or another setup `supplied`, and replace nothing of the student's."""
    due = {
        name for name in names_in(setup).bound if name not in namespace or supplied.get(name, setup) != setup
    }
    if not due:
        return
    before = {name: value for name, value in namespace.items() if name not in due}
    try:
        with _apart_from_the_cell():
            execute(compile_cell(setup, "<setup>"), namespace)
    finally:
        namespace.update(before)
    supplied.update(dict.fromkeys(due, setup))


def _as_exception(outcome: Outcome, check: Check) -> AssertionError | None:
    if not outcome.failed:
        return None
    error, inputs = outcome.first_error, f", with these answers to input(): {list(check.inputs or ())}"
    wrong = (
        f"{failure.call}: expected {failure.expected}, got {failure.got}" for failure in outcome.failures
    )
    failure = AssertionError(f"{error.kind}: {error.message}" if error else next(wrong))
    failure.add_note(f"A check ran a copy of your cell{inputs * bool(check.inputs)}")
    return failure


@contextmanager
def _writes_refused() -> Iterator[list[Path]]:
    _add_audit_hook()
    refused: list[Path] = []
    earlier = _refused.set(refused)
    try:
        yield refused
    finally:
        _refused.reset(earlier)


@cache
def _add_audit_hook() -> None:
    """A hook cannot be removed, so outside a check this one does next to nothing."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _FILE_EVENTS or (refused := _refused.get()) is None:
            return
        if arguments[0] in (os.devnull, ":memory:") or isinstance(arguments[0], int):
            return
        path = Path(os.fsdecode(arguments[0])).absolute()
        parts = path.relative_to(Path.cwd()).parts if path.is_relative_to(Path.cwd()) else path.parts
        is_a_cache = any(part == "__pycache__" or (part[0] == "." and part != "..") for part in parts)
        if not is_a_cache and (event != "open" or arguments[2] & WRITING):
            refused.append(path)
            raise PermissionError(f"a check cannot change {path}")

    sys.addaudithook(hook)


@contextmanager
def _apart_from_the_cell() -> Iterator[None]:
    """Hides what is printed. An example that awaits gets a loop of its own, which asyncio would refuse."""
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        with redirect_stdout(io.StringIO()):
            yield
    finally:
        asyncio._set_running_loop(loop)
        if loop:
            asyncio.set_event_loop(loop)
