"""How the last run went."""

import re
from collections.abc import Iterator

from hinttutor_ext.exercises.outcome import ENDLESS, CheckResult, Raised
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.meanings import meaning_of
from hinttutor_ext.kernel.display.blocks import Block, Group, Heading, Say, Table
from hinttutor_ext.tutor.events import Ran
from hinttutor_ext.tutor.records import ExerciseStatus
from hinttutor_ext.tutor.replies import NO_SLIP, counted, error_of, word_not_run, word_typo

_FAILURES_IN_VIEW = 5
_LINES_IN_A_CALL = 3


def result_of(status: ExerciseStatus) -> Iterator[Block]:
    run, name = status.run, status.exercise.name
    if run is None or run.state == "not_started":
        yield Heading("Not started", name)
        yield Say("Write a first try, and run the cell again.")
    elif status.is_doubted:
        yield Heading("It ran, but one step may not do what you meant", name)
        yield Say("No check fails, so I cannot be sure. You can also state what you expected.", is_aside=True)
    elif run.state == "unchecked" and not (run.checks or run.not_run or run.unmet):
        yield Heading("It ran, and has no checks", name)
        if run.is_doubted and not (status.asks_why or status.explanation):
            yield Say(NO_SLIP)
    elif run.state == "unchecked":
        yield Heading(f"Not all checks have run ({run.checks} passed)", name)
    elif run.state == "passing":
        yield Heading(f"These checks pass ({run.checks} of {run.checks})", name, "passing")
    elif run.typo:
        yield Heading("Python could not read this cell", name, "failing")
        yield Say(word_typo(status))
    else:
        yield from _failure(run, name)
        yield from () if status.exam else _meaning(run)
    if run and (run.state == "unchecked" or run.failures) and not run.typo:
        yield from (Say(sentence, is_aside=run.state == "failing") for sentence in word_not_run(run))


def _failure(run: Ran, name: str) -> Iterator[Block]:
    if run.failures:
        known = counted(run.checks + len(run.not_run), "check")
        yield Heading(f"{run.failed} of {known} fail{'s' * (run.failed == 1)}", name, "failing")
        yield _table(run.failures[:_FAILURES_IN_VIEW], run)
    else:
        is_endless = run.error is not None and run.error.kind == ENDLESS
        yield Heading(
            "The cell did not finish" if is_endless else "The cell raised an error", name, "failing"
        )
    if rest := run.failures[_FAILURES_IN_VIEW:]:
        yield Group(f"The next {counted(len(rest), 'failing check')}", (_table(rest, run),), is_folded=True)
    differences = dict.fromkeys(check.difference for check in run.failures[:_FAILURES_IN_VIEW])
    yield from (Say(f"{told[0].upper()}{told[1:]}.") for told in differences if told)
    if run.error and run.error.kind == ENDLESS:
        yield Say(f"It was still running{_where(run.error, run)}. A loop or a recursion may never end.")
    elif run.error:
        yield Say(_error(run.error, run))


def _meaning(run: Ran) -> Iterator[Block]:
    error = error_of(run)
    if error and error.kind not in (ENDLESS, "AssertionError") and (meaning := meaning_of(error)):
        yield Say(meaning, is_aside=True)


def _table(failures: tuple[CheckResult, ...], run: Ran) -> Table:
    rows = tuple((_call(check), check.expected or _wanted(check), _got(check, run)) for check in failures)
    return Table(("Call", "Expected", "Got"), rows, "{}: expected {}, got {}")


def _call(check: CheckResult) -> str:
    """A test of several lines goes by the line that tries the student's code."""
    lines = [line.strip() for line in check.call.splitlines()]
    if "try:" in lines[:-1]:
        return lines[lines.index("try:") + 1]
    return lines[-1] if len(lines) > _LINES_IN_A_CALL else check.call


def _wanted(check: CheckResult) -> str:
    """A test that raises AssertionError itself, or that catches errors, may well have wanted one."""
    if caught := re.search(r"^except (\w+(?:Error|Exception))\b", check.call, re.MULTILINE):
        return f"a pass (the test catches {caught[1]})"
    return "no error" if check.error and check.error.kind != "AssertionError" else "a pass"


def _got(check: CheckResult, run: Ran) -> str:
    if check.difference and check.got:  # A library's own report on two tables says the same at length.
        return check.got
    return _error(check.error, run) if check.error else "a failure" if check.hidden else check.got or ""


def _error(error: Raised, run: Ran) -> str:
    if error.kind == ENDLESS:
        return f"no answer: it was still running{_where(error, run)}"
    return f"{error.kind}{_where(error, run)}" + (f": {error.message}" if error.message else "")


def _where(error: Raised, run: Ran) -> str:
    if error.line is None:
        return ""
    cell, line = Submission(run.cells).locate(error.line)
    return f" on line {line}" + (f" of {run.cells[cell].label}" if run.cells[cell].label else "")
