"""Otter's `grader.check`, which raises nothing. Its results are read, and none of its tests is run again."""

import ast
import doctest
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from textwrap import indent
from traceback import walk_tb
from typing import Any

from hinttutor_ext.exercises.checks import Check, doctest_checks
from hinttutor_ext.exercises.claims import is_hashed
from hinttutor_ext.exercises.differences import is_only_numpy_form
from hinttutor_ext.exercises.graders.otter import released_cases
from hinttutor_ext.exercises.graders.scripts import doctest_as_script
from hinttutor_ext.exercises.outcome import CheckResult, Outcome, Raised
from hinttutor_ext.exercises.readings import UNSET, LineFinder, Reading, Text, describe_error
from hinttutor_ext.exercises.running import code_of, headline
from hinttutor_ext.exercises.shown import shorten, show
from hinttutor_ext.kernel.answers import signs
from hinttutor_ext.kernel.answers.test_cells import TestCell
from hinttutor_ext.kernel.capture.cell_run import CellRun
from hinttutor_ext.kernel.faults import StandsBack
from hinttutor_ext.notebook.files import Notebook
from hinttutor_ext.notebook.statements import binds_of, statements_of

_FRAME = re.compile(r'^\s*File "(.+)", line (\d+)', re.MULTILINE)
_ERROR = re.compile(r"^(?: {4})?(?:\w+\.)*([A-Z]\w*)(?:: ?(.*))?$", re.MULTILINE)
_GOT = re.compile(r"^Got:\n((?: {4}.*\n)+)", re.MULTILINE)
_ONLY_LOOKING = ("len", "round", "type")
_NEXT_EXAMPLE = re.compile(r"^(?:Trying:|\*{20,})$", re.MULTILINE)


@dataclass(frozen=True)
class _Step:
    check: Check
    report: str | None = None
    """What otter says of its failure."""

    def result(self, find_line: LineFinder, variables: Mapping[str, object]) -> CheckResult:
        """Its call and the kind of its error are as the worker will give them, or nothing is proven."""
        reading = self._reading()
        if self.report is None:
            return reading.result(find_line, hidden=self.check.hidden)
        error, got = _error_in(self.report, find_line), _GOT.search(self.report)
        if self.check.kind == "doctest":
            reading.got = UNSET if error else Text(got[1].strip() if got else "None")
        elif reading.expected is not UNSET and (error is None or error.kind == "AssertionError"):
            reading.got, error = _looked_up(reading.call, variables), None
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


def _looked_up(code: str, variables: Mapping[str, object]) -> Text:
    """Otter's report lacks the value that was compared. One that takes no call to get is read again."""
    with suppress(Exception):
        tree = ast.parse(code, mode="eval")
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
        if all(ast.unparse(call.func) in _ONLY_LOOKING for call in calls):
            return Text(show(eval(code, dict(variables))))
    return Text("a different value")


def otter_tests_of(run: CellRun) -> list[TestCell]:
    """The questions that a cell had otter check. Raises StandsBack if otter has not been set up."""
    error = run.error
    if isinstance(error, NameError) and re.search(rf"\b{error.name}\.check\(\s*['\"]", run.cell.source):
        raise StandsBack(
            f"nothing has defined `{error.name}` yet. Run the cell at the top that sets otter up"
        )
    if error is None:
        return [_as_test_cell(file, None, run.namespace) for file in run.otter_files]
    owners = (frame.f_locals.get("self") for frame, _ in walk_tb(error.__traceback__))
    running = [file for file in owners if type(file).__module__.startswith("otter.test_files.")]
    return [_as_test_cell(file, error, {}) for file in running if hasattr(file, "test_case_results")][:1]


def _as_test_cell(
    test_file: Any, interrupt: BaseException | None, namespace: Mapping[str, object]
) -> TestCell:
    cases = list(_cases(test_file))
    steps = [step for case in cases for step in case]
    failing = [case for case in cases if any(step.report is not None for step in case)]
    if interrupt:
        failing = [cases[len(test_file.test_case_results)]]

    def outcome(find_line: LineFinder) -> Outcome:
        if interrupt:
            return Outcome(error=describe_error(interrupt, find_line))
        own = binds_of([one for step in steps for one in statements_of(code_of(step.check))])
        variables = {name: value for name, value in namespace.items() if name not in own}
        return Outcome(tuple(step.result(find_line, variables) for step in steps))

    checks = tuple(step.check for case in cases if not is_hashed(_text(case)) for step in case)
    return TestCell(checks, outcome, "".join(map(_text, failing)), test_file.name)


def _cases(test_file: Any) -> Iterator[list[_Step]]:
    """A case that an interrupt kept from running has no result."""
    if source := getattr(test_file, "source", ""):  # Test functions, where the other format has doctests.
        written = released_cases(Notebook((), {"otter": {"tests": {"": source}}}), None, "")
        for case, result in zip_longest(written, test_file.test_case_results):
            report = f"Exception raised:\n{result.message}" if result and not result.passed else None
            yield [_Step(Check(case.code, hidden=case.hidden), report)]
    else:
        for case, result in zip_longest(test_file.test_cases, test_file.test_case_results):
            yield list(_examples(case, (result and result.message) or ""))


def _text(case: list[_Step]) -> str:
    return "".join(code_of(step.check) for step in case)


def _examples(case: Any, message: str) -> Iterator[_Step]:
    for check in doctest_checks(case.body, hidden=case.hidden):
        example = doctest.DocTestParser().get_examples(check.source)[0]
        _, has_failed, rest = message.partition(f"Failed example:\n{indent(example.source, '    ')}")
        script, report = doctest_as_script(check.source), _NEXT_EXAMPLE.split(rest)[0]
        got = _GOT.search(report)
        is_about_its_text = got and is_only_numpy_form(got[1].strip(), example.want.strip())
        is_kept = script == check.source or is_about_its_text
        yield _Step(
            check if is_kept else replace(check, source=script, kind="script"), report if has_failed else None
        )


def _error_in(report: str, find_line: LineFinder) -> Raised | None:
    _, _, traceback = report.partition("Exception raised:\n")
    if not (errors := _ERROR.findall(traceback)):
        return None
    lines = [find_line(file, int(line)) for file, line in _FRAME.findall(traceback)]
    return Raised(errors[-1][0], shorten(errors[-1][1]), next(filter(None, reversed(lines)), None))
