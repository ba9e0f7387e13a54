"""One version of the program, run against tests one at a time."""

import io
import pickle
import random
import sys
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile
from types import CodeType
from typing import NamedTuple

from hinttutor_ext.diagnosis.trials.checkpoints import Checkpoints, Start
from hinttutor_ext.diagnosis.trials.leftovers import LARGE_BYTES, Leftovers, data_in
from hinttutor_ext.diagnosis.trials.plan import Item, Test
from hinttutor_ext.diagnosis.trials.program import Program
from hinttutor_ext.diagnosis.trials.steps import Observer, StepCounter
from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.probes import RECORDER, Recorder
from hinttutor_ext.exercises.readings import UNSET, Reading, Stopped
from hinttutor_ext.exercises.running import Namespace, code_of, compile_cell, execute, headline, run_check
from hinttutor_ext.exercises.submission import RESULTS, Submission, key_of
from hinttutor_ext.notebook.names import names_in
from hinttutor_ext.runner import copies


class Conditions(NamedTuple):
    seed: int | None = None
    """For `random` and NumPy, where the code may use them."""
    is_screening: bool = False
    """Quicker, but blind to what earlier asserts leave behind, so no good for a proof."""
    checkpoints: Checkpoints | None = None
    unchanged: int = 0
    """How many blocks at the start the program shares with the candidates that are screened beside it."""
    largest: int = 0
    """The bytes of the largest value in the runs so far."""
    has_libraries: bool = True


class Session:
    def __init__(
        self, submission: Submission, program: Program, counter: StepCounter, conditions: Conditions
    ) -> None:
        self._submission, self._program, self._counter, self._conditions = (
            submission,
            program,
            counter,
            conditions,
        )
        self._skips_other_asserts = conditions.is_screening and program.is_stateless
        self._codes = program.compiled()
        self._namespace: Namespace = {}
        self._shared: Start | None = None
        """The blocks after each of which a checkpoint is due."""
        self._verdicts: list[Verdict] = []
        self.largest = 0
        """The bytes of the largest value that a test has left behind."""
        self._output = io.StringIO()
        self._chain: tuple[Item, ...] = ()
        self._position = 0
        self._hangs_before = counter.hangs
        self._crash: BaseException | None = None
        self._unfinished: Reading | None = None
        """A check that was stopped before it had set a name. It stands for the rest of its chain."""

    def run(self, test: Test, limit: int | None, observer: Observer | None = None) -> Verdict:
        """Goes on from the test before where it can, so that a cell of many asserts runs once."""
        verdict, steps_before = Verdict(), self._counter.steps
        try:
            if self._counter.hangs > self._hangs_before:
                return Verdict(crash=Stopped())  # The trial's time is up.
            if test.chain is not self._chain and self._may_go_on_to(test):
                self._chain, self._position = test.chain, _blocks_in(test.chain)
            elif test.chain is not self._chain or test.position < self._position:
                self._start(test)
            if self._unfinished:
                return Verdict([self._unfinished])
            if self._crash is None:
                self._counter.run(lambda: self._advance(test, verdict), limit, observer)
        except BaseException as error:  # Also `Stopped`, and the student's `exit()`.
            self._record(error, test, verdict)
        verdict.crash, verdict.steps = self._crash, self._counter.steps - steps_before
        self._verdicts.append(verdict)
        return verdict

    def result(self, test: Test, limit: int, name: str) -> object:
        """The variable that the test sets. `UNSET` where it does not get that far, or the value is large."""
        self.run(test, limit)
        value = self._namespace.pop(name, UNSET)
        return value if data_in(value) <= LARGE_BYTES else UNSET

    def let_go(self) -> None:
        """Free what the tests so far have left behind, if there is large data in it."""
        verdicts, self._verdicts, conditions = self._verdicts, [], self._conditions
        may_hold_data = conditions.has_libraries or self._submission.variables or "numpy" in sys.modules
        if not (verdicts and may_hold_data) or (conditions.is_screening and not conditions.checkpoints):
            return
        leftovers = Leftovers(self._namespace, verdicts)
        self.largest = max(self.largest, leftovers.largest, copies.size_unpickled(self._submission.variables))
        if max(self.largest, conditions.largest) > LARGE_BYTES:
            leftovers.free()

    def _may_go_on_to(self, test: Test) -> bool:
        """Whether screening may try a check where another left off, since the same code has run for both."""
        count, checks = _blocks_in(test.chain), [*self._chain, *test.chain]
        return (
            self._conditions.checkpoints is not None
            and test.check is not None
            and test.chain[:count] == self._chain[: _blocks_in(self._chain)]
            and (self._position >= count or self._crash is not None)
            and not any(isinstance(item, Check) and item.inputs is not None for item in checks)
        )

    def _start(self, test: Test) -> None:
        submission = self._submission
        self.let_go()
        self._chain, self._position, self._crash, self._unfinished = test.chain, 0, None, None
        sys.stdout = self._output = io.StringIO()
        answers = test.check.inputs if test.check and test.check.inputs is not None else submission.inputs
        checkpoints = self._conditions.checkpoints
        self._namespace = checkpoints.namespace if checkpoints else {}
        self._namespace.clear()
        self._namespace.update(blank_namespace(answers))
        self._shared = self._shared_blocks(test) if checkpoints and not answers else None
        if checkpoints and self._shared is not None and (restored := checkpoints.restore(self._shared)):
            self._position, printed = restored
            self._output.write(printed)
            return
        if self._conditions.seed is not None:
            _seed(self._conditions.seed)
        if submission.setup:
            execute(setup_code(submission.setup), self._namespace)
        if submission.variables:  # As in the kernel, the setup replaces nothing of the student's.
            self._namespace.update(pickle.loads(submission.variables))

    def _shared_blocks(self, test: Test) -> Start:
        blocks = self._program.blocks[: min(self._conditions.unchanged, test.position)]
        return tuple(block.text for block in takewhile(lambda block: not block.is_check, blocks))

    def _advance(self, test: Test, verdict: Verdict) -> None:
        checkpoints, shared = self._conditions.checkpoints, self._shared
        while self._position <= test.position:
            if checkpoints and shared is not None and self._position <= len(shared):
                is_on_the_way = self._position < len(shared)
                checkpoints.keep(
                    shared[: self._position], self._output.getvalue(), is_on_the_way=is_on_the_way
                )
            item, is_target = test.chain[self._position], self._position == test.position
            readings = verdict.readings if is_target else []
            if isinstance(item, Check):
                readings.append(run_check(item, self._namespace, self._output.getvalue()))
            elif item is not None:
                self._run_block(item, readings, is_target)
            self._position += 1

    def _run_block(self, index: int, readings: list[Reading], is_target: bool) -> None:
        if self._program.blocks[index].is_check:
            if self._skips_other_asserts and not is_target:
                return
            recorder = self._namespace[RECORDER] = Recorder()
            recorder.readings = readings
        elif (results := self._results_of(index)) is not None:
            self._namespace.update(results)
            self._program.skipped(index, self._namespace)
            return
        execute(self._codes[index], self._namespace)

    def _results_of(self, index: int) -> Namespace | None:
        """What a slow block made in the kernel. It stands only while nothing up to its end is changed."""
        if not (results := self._namespace.get(RESULTS)) or self._submission.observed is None:
            return None
        if any(
            isinstance(item, Check) and (item.kind == "output" or item.inputs is not None)
            for item in self._chain
        ):
            return None
        found: Namespace | None = results.get(
            key_of("".join(b.text for b in self._program.blocks[: index + 1]))
        )
        return found

    def _record(self, error: BaseException, test: Test, verdict: Verdict) -> None:
        """Blame the check if it had started, and otherwise the program."""
        if self._position == test.position and test.check:
            verdict.readings.append(headline(test.check))
            verdict.readings[-1].failure = error
            if isinstance(error, Stopped) and names_in(code_of(test.check)).bound:
                self._unfinished = verdict.readings[-1]
        if verdict.readings and verdict.readings[-1].failure is error:
            self._position += 1
        else:
            self._crash = error


def blank_namespace(answers: tuple[str, ...]) -> Namespace:
    """What a notebook has before any cell has run."""
    return {"__name__": "__main__", "display": _ignore, "get_ipython": _NoShell, "input": _scripted(answers)}


def _blocks_in(items: tuple[Item, ...]) -> int:
    return sum(isinstance(item, int) for item in items)


class _NoShell:
    """Magics and shell escapes do nothing here."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _ignore


def _ignore(*arguments: object, **options: object) -> None:
    pass


def _scripted(answers: tuple[str, ...]) -> Callable[..., str]:
    remaining = list(answers)

    def answer(prompt: object = "") -> str:
        if not remaining:
            raise EOFError("input() was called, and there is no answer to give it")
        return remaining.pop(0)

    return answer


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed)


@lru_cache(maxsize=4)
def setup_code(setup: str) -> CodeType:
    return compile_cell(setup, "<setup>")
