"""Runs versions of one submission in trials, and keeps account of the work done."""

import io
import linecache
import re
import selectors
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import takewhile
from operator import is_
from typing import Any, TypeVar

from hinttutor_ext.diagnosis.code.listing import Listing, last_line
from hinttutor_ext.diagnosis.library import libraries
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.checkpoints import Checkpoints
from hinttutor_ext.diagnosis.trials.drawing import without_drawing
from hinttutor_ext.diagnosis.trials.installed import libraries_imported
from hinttutor_ext.diagnosis.trials.leftovers import LARGE_BYTES
from hinttutor_ext.diagnosis.trials.plan import Test, plan_tests
from hinttutor_ext.diagnosis.trials.program import STUDENT_FILE, Program
from hinttutor_ext.diagnosis.trials.session import Conditions, Session
from hinttutor_ext.diagnosis.trials.steps import StepCounter
from hinttutor_ext.diagnosis.trials.verdict import StudentLines
from hinttutor_ext.exercises.readings import Stopped
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.notebook.statements import is_inline_check
from hinttutor_ext.runner import copies
from hinttutor_ext.runner.confinement.limits import hold_memory, memory_needed
from hinttutor_ext.runner.trials import Trials

Result = TypeVar("Result")

_DEAR_SECONDS = 0.5
_LEAST_MEMORY = 192_000_000
_MEMORY_AFTER_A_BLOW_UP = 24_000_000
_WORK_BETWEEN_HOLDS = 200_000
_COPIES_IN_A_TRIAL = 2.7
_SPECIAL = re.compile(r"\b(async|await|__future__)\b")
_CHANCE = re.compile(r"random|\.sample\(|shuffle|_split\(|\btime\b|datetime|uuid|secrets|\bid\(")


class Version:
    """A version of the program that parses, ready to run."""

    def __init__(self, text: str, submission: Submission) -> None:
        self.listing = Listing(text)
        self.program = Program.of(self.listing)
        self.tests: list[Test] = plan_tests(self.program, self.listing.tree, submission.checks)
        checks = filter(is_inline_check, self.listing.tree.body)
        self.lines = StudentLines({n for check in checks for n in range(check.lineno, last_line(check) + 1)})


class Harness:
    def __init__(self, submission: Submission, trials: Trials) -> None:
        self.submission, self.trials = submission, trials
        self.counter = StepCounter()
        self._other_work = 0
        self._library_call, self._trial = work.LIBRARY_CALL, work.TRIAL
        self._checkpoints: Checkpoints | None = None
        self._largest = 0
        self._needed: int | None = None
        """The bytes that the student's own code takes, from when the screening starts."""
        self._next_hold = 0
        self._last_seconds = 0.0
        self.screens_figures = True
        """Whether candidates draw while they are screened. In a proof they always do."""
        everything = "\n".join([submission.setup, submission.code, *(c.source for c in submission.checks)])
        self.may_use_chance = bool(_CHANCE.search(everything))
        self._has_libraries = bool(libraries_imported(f"{submission.setup}\n{submission.code}"))
        self._may_sleep = "sleep" in everything
        self._is_special = bool(submission.inputs or _SPECIAL.search(everything))
        self._may_read_source = bool(submission.variables or re.search("inspect|getsource", everything))

    @property
    def spent(self) -> int:
        """All that has been spent so far, in steps."""
        counter = self.counter
        in_libraries = self._library_call * counter.library_calls
        in_blow_ups = work.HANG * counter.hangs + work.OVERFLOW * counter.overflows
        return counter.steps + in_libraries + in_blow_ups + self._other_work

    @property
    def expects_data(self) -> bool:
        return self._checkpoints is not None

    @property
    def is_plain(self) -> bool:
        """Whether a run needs nothing set up but its namespace, as in `quick_trial`."""
        needs = self.expects_data, self.has_large_data, self.may_use_chance, self._may_sleep
        return not (any(needs) or self._may_read_source or self._is_special)

    @property
    def has_large_data(self) -> bool:
        return self._largest > LARGE_BYTES

    @property
    def is_dear(self) -> bool:
        """Whether a run from the top takes so long that it is repeated as seldom as can be."""
        return self.has_large_data or (self.expects_data and self._last_seconds > _DEAR_SECONDS)

    def expect_data(self, size: int) -> None:
        """Price the work of libraries that compute on this many bytes, and screen from checkpoints."""
        self._library_call = work.DATA_LIBRARY_CALL
        self._checkpoints = self._checkpoints or Checkpoints()
        self._trial = work.TRIAL + (0 if self.has_large_data else size) // work.DATA_BYTES_IN_A_STEP

    def charge(self, steps: int) -> None:
        self._other_work += steps

    def version(self, text: str) -> Version | None:
        self.charge(work.PARSED_CHARACTER * len(text))
        try:
            return Version(text, self.submission)
        except (SyntaxError, ValueError, RecursionError):
            return None

    def trial(
        self,
        program: Program,
        use: Callable[[Session], Result],
        seconds: float,
        seed: int = 0,
        screened_from: Program | None = None,
    ) -> Result | None:
        """Run the program once, confined. None if it does not compile, or hangs where steps cannot count.

        A candidate that is `screened_from` its parent takes short cuts, which a proof must not.
        """
        conditions = Conditions(
            seed if self.may_use_chance else None, largest=self._largest, has_libraries=self._has_libraries
        )
        if screened_from:
            unchanged = len(list(takewhile(bool, map(is_, program.blocks, screened_from.blocks))))
            conditions = conditions._replace(
                is_screening=True, checkpoints=self._checkpoints, unchanged=unchanged
            )
            program = program if self.screens_figures else without_drawing(program)
            self._hold_memory()
        self.charge(self._trial + work.BLOCK * len(program.blocks))
        self.charge(copies.size_unpickled(self.submission.variables) // work.UNPICKLED_BYTES_IN_A_STEP)
        try:
            session = Session(self.submission, program, self.counter, conditions)
        except (SyntaxError, ValueError):
            return None
        if self._may_read_source:
            linecache.cache[STUDENT_FILE] = (0, None, program.text.splitlines(keepends=True), STUDENT_FILE)

        def run() -> Result:
            for library in libraries():
                library.prepare()
            with skipped_sleep() if self._may_sleep else nullcontext():
                return use(session)

        real_output, started, spent = sys.stdout, time.process_time(), self.spent
        try:
            return self.trials.run(run, seconds)
        except Stopped:
            self.charge(work.HANG)
            return None
        finally:
            sys.stdout = real_output
            session.let_go()
            self._largest = max(self._largest, session.largest)
            self._charge_for_time(time.process_time() - started, self.spent - spent)
            if not screened_from:
                self._last_seconds = time.process_time() - started

    def quick_trial(self, run: Callable[[], Result], seconds: float) -> Result | None:
        """Screen a candidate of a plain program, which `run` executes itself. None if it hangs."""
        self._hold_memory()
        if (self.counter.hangs or self.counter.overflows) and self._other_work > self._next_hold:
            # Where one candidate has blown up, others will. The hold moves up as the search itself grows.
            hold_memory(max(_MEMORY_AFTER_A_BLOW_UP, self._needed or 0))
            self._next_hold = self._other_work + _WORK_BETWEEN_HOLDS
        real_output, sys.stdout = sys.stdout, io.StringIO()
        try:
            return self.trials.run(run, seconds)
        except Stopped:
            self.charge(work.HANG)
            return None
        finally:
            sys.stdout = real_output

    def _charge_for_time(self, seconds: float, charged: int) -> None:
        """Steps say too little of work on a large table, or of a long call such as training a model."""
        uncounted = int(seconds * work.STEPS_IN_A_SECOND) - charged
        if uncounted > 0 and (self.has_large_data or (self.expects_data and uncounted > work.LONG_CALL)):
            self.charge(uncounted)

    def _hold_memory(self) -> None:
        """A wrong edit may multiply a table's rows or double a list without end, and must not get far."""
        if self._needed is None:
            self._needed = max(memory_needed(), int(_COPIES_IN_A_TRIAL * self._largest))
            hold_memory(max(_LEAST_MEMORY, self._needed))


@contextmanager
def skipped_sleep() -> Iterator[None]:
    skipped = 0.0
    real_select = selectors.DefaultSelector.select

    def sleep(seconds: float) -> None:
        nonlocal skipped
        skipped += seconds

    def select(selector: selectors.DefaultSelector, timeout: float | None = None) -> Any:
        sleep(timeout or 0)
        return real_select(selector, None if timeout is None else 0)

    def ahead(clock: Callable[[], float]) -> Callable[[], float]:
        return lambda: clock() + skipped

    stand_ins: list[tuple[object, str, object]] = [
        (time, "sleep", sleep),
        (selectors.DefaultSelector, "select", select),
        *((time, name, ahead(getattr(time, name))) for name in ("time", "monotonic", "perf_counter")),
    ]
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in stand_ins]
    try:
        for owner, name, stand_in in stand_ins:
            setattr(owner, name, stand_in)
        yield
    finally:
        for owner, name, original in originals:
            setattr(owner, name, original)
