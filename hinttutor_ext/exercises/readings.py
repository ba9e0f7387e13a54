"""The live values that a check saw, and their conversion to a `CheckResult`."""

from collections.abc import Callable
from dataclasses import dataclass
from traceback import walk_tb
from typing import Final

from hinttutor_ext.exercises.outcome import ENDLESS, CheckResult, Raised
from hinttutor_ext.exercises.shown import shorten, show, show_error

LineFinder = Callable[[str, int], int | None]
"""Maps a frame's file name and line to a line of `Submission.code`; None outside the student's code."""

UNSET: Final = object()


class Stopped(BaseException):
    """A limit ended the run. It is no `Exception`, so that the student's handlers let it through."""


class Text(str):
    """Printed output or a description: shown as it stands, without quotes."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


@dataclass
class Reading:
    call: str
    relation: str = ""
    """Words before the expected value, such as "about " or "more than "."""
    got: object = UNSET
    expected: object = UNSET
    failure: BaseException | None = None
    others_passed: float = 0.0
    """In a script of several asserts, the share of them that passed."""

    @property
    def passed(self) -> bool:
        return self.failure is None

    def result(self, find_line: LineFinder, *, hidden: bool = False) -> CheckResult:
        judged = isinstance(self.failure, AssertionError) and self.got is not UNSET
        return CheckResult(
            call=shorten(self.call),
            passed=self.passed,
            expected=None if self.expected is UNSET else self.relation + show(self.expected),
            got=None if self.got is UNSET else show(self.got),
            error=None if self.failure is None or judged else describe_error(self.failure, find_line),
            hidden=hidden,
        )


def describe_error(error: BaseException, find_line: LineFinder) -> Raised:
    lines = [find_line(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    innermost = next((line for line in reversed(lines) if line is not None), None)
    if isinstance(error, Stopped | KeyboardInterrupt):
        return Raised(ENDLESS, "it did not finish", innermost)
    return Raised(type(error).__name__, show_error(error), innermost)
