"""Runs versions of one submission on the bench, and keeps account of the work done."""

import linecache
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from hinttutor_ext.diagnosis.code.listing import Listing, last_line
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.clock import skipped_sleep
from hinttutor_ext.diagnosis.trials.meter import Meter
from hinttutor_ext.diagnosis.trials.plan import Test, plan_tests
from hinttutor_ext.diagnosis.trials.program import STUDENT_FILE, Program
from hinttutor_ext.diagnosis.trials.session import Conditions, Session
from hinttutor_ext.diagnosis.trials.verdict import StudentLines
from hinttutor_ext.exercises.checks import is_inline_check
from hinttutor_ext.exercises.readings import Stopped
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.bench import Bench

Result = TypeVar("Result")

_CHANCE = re.compile(r"random|\.sample\(|\btime\b|datetime|uuid|secrets|\bid\(")


class Version:
    """A version of the program that parses, ready to run."""

    def __init__(self, text: str, submission: Submission) -> None:
        self.listing = Listing(text)
        self.program = Program.of(self.listing)
        self.tests: list[Test] = plan_tests(self.program, self.listing.tree, submission.checks)
        checks = filter(is_inline_check, self.listing.tree.body)
        self.lines = StudentLines({n for check in checks for n in range(check.lineno, last_line(check) + 1)})


class Harness:
    def __init__(self, submission: Submission, bench: Bench) -> None:
        self.submission, self.bench = submission, bench
        self._meter = Meter()
        self._other_work = 0
        everything = "\n".join([submission.setup, submission.code, *(c.source for c in submission.checks)])
        self.may_use_chance = bool(_CHANCE.search(everything))
        self._may_sleep = "sleep" in everything
        self._may_read_source = (
            "inspect" in everything or "getsource" in everything or bool(submission.variables)
        )

    @property
    def spent(self) -> int:
        """All that has been spent so far, in steps."""
        meter = self._meter
        return meter.steps + 2 * meter.library_calls + work.HANG * meter.hangs + self._other_work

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
        hasty: bool = False,
    ) -> Result | None:
        """None where the program does not compile, or hangs in a way that steps cannot count."""
        conditions = Conditions(seed if self.may_use_chance else None, hasty)
        self.charge(work.TRIAL + work.BLOCK * len(program.blocks))
        self.charge(len(self.submission.variables) // work.UNPICKLED_BYTES_IN_A_STEP)
        try:
            session = Session(self.submission, program, self._meter, conditions)
        except (SyntaxError, ValueError):
            return None
        if self._may_read_source:
            linecache.cache[STUDENT_FILE] = (0, None, program.text.splitlines(keepends=True), STUDENT_FILE)

        def run() -> Result:
            with skipped_sleep() if self._may_sleep else nullcontext():
                return use(session)

        real_output = sys.stdout
        try:
            return self.bench.trial(run, seconds)
        except Stopped:
            self.charge(work.HANG)
            return None
        finally:
            sys.stdout = real_output
