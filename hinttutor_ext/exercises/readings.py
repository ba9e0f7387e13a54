"""The live values that a check saw, and their conversion to a `CheckResult`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from traceback import walk_tb
from typing import Final

from hinttutor_ext.exercises.claims import ABOUT, read_library_assert
from hinttutor_ext.exercises.differences import difference_between, is_only_numpy_form
from hinttutor_ext.exercises.outcome import ENDLESS, PRINTED, CheckResult, Raised
from hinttutor_ext.exercises.shown import Text as Text
from hinttutor_ext.exercises.shown import shorten, show, show_error, without_numpy_types

LineFinder = Callable[[str, int], int | None]
"""Maps a frame's file name and line to a line of `Submission.code`; None outside the student's code."""

UNSET: Final = object()

_MAX_SUBJECT_CHARACTERS = 70


class Stopped(BaseException):
    """A limit ended the run. It is no `Exception`, so that the student's handlers let it through."""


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
    subject: str | None = None
    """Set where a library's assert failed: the code of what it was about, or else empty."""
    difference: str | None = None
    """Set once the live values have been let go."""

    def __post_init__(self) -> None:
        if isinstance(self.failure, AssertionError) and self.got is UNSET and self.expected is UNSET:
            self._read_library_assert(self.failure)

    @property
    def passed(self) -> bool:
        return self.failure is None

    def freeze(self) -> "Reading":
        """Keep text for the values: later lines may change them, and a large one must not be kept alive."""
        self.difference = self._difference()
        self.got, self.expected = (v if v is UNSET else Text(show(v)) for v in (self.got, self.expected))
        return self

    def result(self, find_line: LineFinder, *, hidden: bool = False) -> CheckResult:
        # A library's message may say more than the values do, and a grader's report has nothing else.
        judged = isinstance(self.failure, AssertionError) and self.got is not UNSET and self.subject is None
        got, expected = (None if value is UNSET else show(value) for value in (self.got, self.expected))
        if isinstance(self.got, Text) and self.call != PRINTED and not is_only_numpy_form(got, expected):
            got, expected = (text and without_numpy_types(text) for text in (got, expected))
        return CheckResult(
            call=shorten(self.call),
            passed=self.passed,
            expected=None if expected is None else self.relation + expected,
            got=got,
            error=None if self.failure is None or judged else describe_error(self.failure, find_line),
            hidden=hidden,
            difference=None if hidden else self.difference or self._difference(),
        )

    def _difference(self) -> str | None:
        if self.passed or self.got is UNSET or self.expected is UNSET or self.relation not in ("", ABOUT):
            return None
        code = self.call if self.subject is None else self.subject
        is_short = 0 < len(code) <= _MAX_SUBJECT_CHARACTERS and not set(code) & set("`\n")
        subject = code if code == PRINTED else f"`{code}`" if is_short else "the result"
        found = difference_between(self.got, self.expected, is_rough=self.relation == ABOUT)
        return found and f"{subject} {found}"

    def _read_library_assert(self, failure: AssertionError) -> None:
        """Take the values from the frame of `assert_frame_equal` or the like: the call needs no rewrite."""
        for frame, _ in walk_tb(failure.__traceback__):
            code = frame.f_code
            if "testing" not in str(frame.f_globals.get("__name__")) or code.co_argcount < 2:
                continue
            if found := read_library_assert(self.call, code.co_name):
                subject, is_second = found
                one, other = (frame.f_locals.get(name, UNSET) for name in code.co_varnames[:2])
                self.got, self.expected = (other, one) if is_second else (one, other)
                self.subject = subject or ""
                self.relation = ABOUT if re.search("close|almost|approx", code.co_name) else ""
                return


def describe_error(error: BaseException, find_line: LineFinder) -> Raised:
    lines = [find_line(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    innermost = next((line for line in reversed(lines) if line is not None), None)
    if isinstance(error, Stopped | KeyboardInterrupt):
        return Raised(ENDLESS, "it did not finish", innermost)
    return Raised(type(error).__name__, show_error(error), innermost)
