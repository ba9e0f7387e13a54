"""Otter's `grader.check`, which raises nothing. Its results are read, and none of its tests is run again."""

import ast
import doctest
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from textwrap import indent
from typing import Any

from hinttutor_ext.exercises.checks import Check, doctest_checks
from hinttutor_ext.exercises.claims import is_hashed
from hinttutor_ext.exercises.graders.otter_tests import released_cases
from hinttutor_ext.exercises.graders.scripts import doctest_as_script
from hinttutor_ext.exercises.outcome import CheckResult, Raised
from hinttutor_ext.exercises.readings import UNSET, LineFinder, Reading, Text
from hinttutor_ext.exercises.running import code_of, headline
from hinttutor_ext.exercises.shown import shorten
from hinttutor_ext.kernel.watch import signs
from hinttutor_ext.kernel.watch.trials import Trial
from hinttutor_ext.notebook.files import Notebook
from hinttutor_ext.notebook.statements import statements_of

_FRAME = re.compile(r'^\s*File "(.+)", line (\d+)', re.MULTILINE)
_ERROR = re.compile(r"^(?: {4})?(?:\w+\.)*([A-Z]\w*)(?:: ?(.*))?$", re.MULTILINE)
_GOT = re.compile(r"^Got:\n((?: {4}.*\n)+)", re.MULTILINE)
_NEXT_EXAMPLE = re.compile(r"^(?:Trying:|\*{20,})$", re.MULTILINE)


@contextmanager
def collecting(test_files: list[Any]) -> Iterator[None]:
    """Otter's own tracking also catches a check whose result the cell does not show."""
    checker = getattr(sys.modules.get("otter.execute"), "Checker", None)
    if checker is None or checker._track_results:
        yield
        return
    checker.enable_tracking()
    try:
        yield
    finally:
        test_files += checker.get_results()
        checker.disable_tracking()
        checker.clear_results()


@dataclass(frozen=True)
class _Step:
    check: Check
    report: str | None = None
    """What otter says of its failure."""

    def result(self, find_line: LineFinder) -> CheckResult:
        """Its call and the kind of its error are as the worker will give them, or nothing is proven."""
        reading = self._reading()
        if self.report is None:
            return reading.result(find_line, hidden=self.check.hidden)
        error, got = _error_in(self.report, find_line), _GOT.search(self.report)
        if self.check.kind == "doctest":
            reading.got = UNSET if error else Text(got[1].strip() if got else "None")
        elif reading.expected is not UNSET and (error is None or error.kind == "AssertionError"):
            reading.got, error = Text("something else"), None  # Otter's report does not have the value.
        return replace(reading.result(find_line, hidden=self.check.hidden), passed=False, error=error)

    def _reading(self) -> Reading:
        if self.check.kind == "doctest":
            return headline(self.check)
        for claim in (claim for s in statements_of(self.check.source) for claim in signs.claims_of(s)):
            expected = (
                claim.expected if isinstance(claim.expected, bool) else Text(ast.unparse(claim.expected))
            )
            return Reading(ast.unparse(claim.subject), claim.relation, expected=expected)
        return Reading(self.check.source.strip())


def otter_trial(test_file: Any) -> Trial:
    cases = list(_cases(test_file))
    steps = [step for case in cases for step in case]
    failing = (case for case in cases if any(step.report is not None for step in case))
    open_cases = (case for case in cases if not is_hashed(_text(case)))
    return Trial(
        tuple(step.check for case in open_cases for step in case),
        lambda find_line: tuple(step.result(find_line) for step in steps),
        "".join(map(_text, failing)),
        question=test_file.name,
    )


def _text(case: list[_Step]) -> str:
    return "".join(code_of(step.check) for step in case)


def _cases(test_file: Any) -> Iterator[list[_Step]]:
    if source := getattr(test_file, "source", ""):  # Test functions, where the other format has doctests.
        written = released_cases(Notebook((), {"otter": {"tests": {"": source}}}), None, "")
        for case, result in zip(written, test_file.test_case_results, strict=True):
            report = None if result.passed else f"Exception raised:\n{result.message}"
            yield [_Step(Check(case.code, hidden=case.hidden), report)]
    else:
        yield from (list(_examples(result)) for result in test_file.test_case_results)


def _examples(result: Any) -> Iterator[_Step]:
    for check in doctest_checks(result.test_case.body, hidden=result.test_case.hidden):
        typed = doctest.DocTestParser().get_examples(check.source)[0].source
        _, has_failed, rest = (result.message or "").partition(f"Failed example:\n{indent(typed, '    ')}")
        script = doctest_as_script(check.source)
        yield _Step(
            check if script == check.source else replace(check, source=script, kind="script"),
            _NEXT_EXAMPLE.split(rest)[0] if has_failed else None,
        )


def _error_in(report: str, find_line: LineFinder) -> Raised | None:
    _, _, traceback = report.partition("Exception raised:\n")
    if not (errors := _ERROR.findall(traceback)):
        return None
    lines = [find_line(file, int(line)) for file, line in _FRAME.findall(traceback)]
    return Raised(errors[-1][0], shorten(errors[-1][1]), next(filter(None, reversed(lines)), None))
