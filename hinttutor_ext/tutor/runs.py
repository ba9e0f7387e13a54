"""Turns the kernel's run into the event that is stored, with the version of its code."""

import ast
from dataclasses import replace
from hashlib import sha256

from hinttutor_ext.exercises.outcome import HIDDEN, CheckResult, Outcome
from hinttutor_ext.exercises.running import compile_cell
from hinttutor_ext.exercises.starter import is_unstarted
from hinttutor_ext.exercises.submission import Cell, Submission, only_run
from hinttutor_ext.notebook.statements import is_inline_check, statements_of
from hinttutor_ext.notebook.text import tokens
from hinttutor_ext.tutor.events import Ran, State, Typo, Unmet
from hinttutor_ext.tutor.history import has_lost_a_call
from hinttutor_ext.tutor.records import Rules, Work

MAX_FAILURES_KEPT = 20
MAX_NOT_RUN_KEPT = 500


def describe_run(work: Work, last: Ran | None, rules: Rules, now: float) -> Ran:
    """The event for a run that follows `last`."""
    submission, starter = work.submission, work.starter
    outcome = submission.observed or Outcome()
    source = submission.cells[-1].source
    is_untouched = bool(starter) and version_of((Cell(source),)) == version_of((Cell(starter),))
    has_typo = outcome.failed and not is_untouched and not _compiles(source)
    unmet = tuple(failure for failure in failures_of(last) if not _is_settled(failure, work))
    state = "failing" if has_typo else _state(source, outcome, is_untouched)
    if state == "not_started" and not outcome.failed and _mends_an_import(source, last):
        state = "unchecked"
    is_bare = state == "unchecked" and not (unmet or outcome.not_run or rules.exam)
    return Ran(
        at=now,
        state="unchecked" if state == "passing" and (unmet or outcome.not_run) else state,
        version=version_of(submission.cells),
        cells=submission.cells,
        checks=len(outcome.checks),
        failed=len(outcome.failures),
        failures=tuple(map(_unless_hidden, outcome.failures[:MAX_FAILURES_KEPT])),
        error=outcome.error,
        typo=_explain_typo(submission) if has_typo and rules.typos != "gated" and not rules.exam else None,
        origin=work.origin,
        not_run=outcome.not_run[:MAX_NOT_RUN_KEPT],
        unmet=unmet[-MAX_FAILURES_KEPT:],
        revision=work.revision,
        is_doubted=submission.is_doubted and is_bare,
    )


def is_repeat(run: Ran, last: Ran) -> bool:
    """Whether nothing has changed since the last run. A doubted one gets its state from its search."""
    return replace(run, at=last.at, id=last.id, state=last.state if run.is_doubted else run.state) == last


def is_news(run: Ran, last: Ran | None) -> bool:
    """Whether a watched run is recorded: it fails, mends what failed, or passes with nothing failing."""
    if run.is_doubted:
        return True
    if last and run.state == "unchecked" and not run.checks and has_lost_a_call(last, run):
        return False
    earlier = failures_of(last)
    return run.state in ("failing", "not_started") or run.unmet != earlier or bool(run.checks and not earlier)


def failures_of(run: Ran | None) -> tuple[Unmet, ...]:
    """One for each cell that was failing after this run."""
    if run is None or run.state != "failing" or run.is_doubted:
        return run.unmet if run else ()
    return *run.unmet, Unmet(run.origin, run.failures[0].call if run.failures else "")


def awaits_its_cell(run: Ran | None) -> bool:
    """Whether a failure would be ended by a run with no asserts: that of the answer's cell, or of a call."""
    if run and run.is_doubted:
        return run.state == "failing"
    return any(failure.origin.is_call or not failure.origin.test_digest for failure in failures_of(run))


def submission_of(run: Ran) -> Submission:
    """As much of a run as the store holds."""
    return Submission(run.cells, observed=Outcome(run.failures, run.error))


def _is_settled(failure: Unmet, work: Work) -> bool:
    """Whether this run takes the place of an earlier failure. One test cell does not make up for another."""
    then, now = failure.origin, work.origin
    tried = (work.submission.observed or Outcome()).checks
    if then.has_same_test(now) or then.test_digest in work.deleted_tests:
        return True
    if then.is_call:  # It is no check, and gives way to one.
        return not then.test_cell_id if now.is_call else bool(tried)
    # With no id to go by, an edited cell is known by its call. `result` may mean something else in each.
    is_telling = not then.test_cell_id and ("(" in failure.call or not then.test_digest)
    return is_telling and bool(failure.call) and any(failure.call in check.call for check in tried)


def _mends_an_import(source: str, last: Ran | None) -> bool:
    """A cell of imports alone is no start, unless it was those that failed."""
    statements = statements_of(source)
    has_failed = last is not None and last.state in ("failing", "unchecked")
    return has_failed and bool(statements) and all(statement.is_import for statement in statements)


def _compiles(source: str) -> bool:
    try:
        compile_cell(source, "<unknown>")
    except SyntaxError:
        return False
    return True


def _state(source: str, outcome: Outcome, is_untouched: bool) -> State:
    if outcome.checks and not outcome.failed:
        return "passing"
    if is_untouched or is_unstarted(ast.parse(source), outcome):
        return "not_started"
    return "failing" if outcome.failed else "unchecked"


def _unless_hidden(check: CheckResult) -> CheckResult:
    return CheckResult(HIDDEN, passed=False, hidden=True) if check.hidden else check


def _explain_typo(submission: Submission) -> Typo:
    from hinttutor_ext.diagnosis.unproven import diagnose_without_running  # A passing cell needs none of it.
    from hinttutor_ext.hints.causes import explain_cause

    diagnosis = diagnose_without_running(submission)
    return Typo(diagnosis.place.line if diagnosis.place else None, explain_cause(diagnosis))


def version_of(cells: tuple[Cell, ...]) -> str:
    """Comments, spacing, docstrings, checks and the order in which earlier cells ran do not count."""
    *earlier, last = (_essence(cell.source) for cell in only_run(cells) or cells)
    return sha256(repr((sorted(earlier), last)).encode()).hexdigest()[:32]


def _essence(source: str) -> str:
    try:
        module = ast.parse(source)
    except SyntaxError:  # Indentation may be the very thing that is being tried.
        lines = [line for line in source.split("\n") if tokens(line) and tokens(line)[0] != "assert"]
        return repr([(line.removesuffix(line.lstrip()), tokens(line)) for line in lines])
    module.body = _without_checks(module.body)
    for node in ast.walk(module):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    return ast.dump(module)


def _without_checks(statements: list[ast.stmt]) -> list[ast.stmt]:
    """A loop that holds an assert stays if it also does other work."""
    kept: list[ast.stmt] = []
    for statement in statements:
        if isinstance(statement, ast.For | ast.While | ast.If) and is_inline_check(statement):
            statement.body, statement.orelse = map(_without_checks, (statement.body, statement.orelse))
            if statement.body or statement.orelse:
                kept.append(statement)
        elif not is_inline_check(statement) and not isinstance(statement, ast.Pass):
            kept.append(statement)
    return kept
