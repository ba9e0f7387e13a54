"""Turns the kernel's run into the event that is stored, with the version of its code."""

import ast
from dataclasses import replace
from hashlib import sha256

from hinttutor_ext.diagnosis.changes import tokens
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.running import compile_cell
from hinttutor_ext.exercises.starter import is_unstarted
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.notebook.statements import is_inline_check
from hinttutor_ext.tutor.events import Ran, State, Typo
from hinttutor_ext.tutor.records import Rules

MAX_FAILURES_KEPT = 20


def describe_run(submission: Submission, rules: Rules, now: float, starter: str = "") -> Ran:
    outcome = submission.observed or Outcome()
    source = submission.cells[-1].source
    is_untouched = bool(starter) and version_of((Cell(source),)) == version_of((Cell(starter),))
    has_typo = outcome.failed and not is_untouched and not _compiles(source)
    return Ran(
        at=now,
        state="failing" if has_typo else _state(source, outcome, is_untouched),
        version=version_of(submission.cells),
        cells=submission.cells,
        checks=len(outcome.checks),
        failed=len(outcome.failures),
        failures=tuple(map(_unless_hidden, outcome.failures[:MAX_FAILURES_KEPT])),
        error=outcome.error,
        typo=_explain_typo(submission) if has_typo and rules.typos != "gated" and not rules.exam else None,
    )


def is_repeat(run: Ran, earlier: Ran) -> bool:
    return replace(run, at=earlier.at, id=earlier.id) == earlier


def submission_of(run: Ran) -> Submission:
    """As much of a run as the store holds."""
    return Submission(run.cells, observed=Outcome(run.failures, run.error))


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
    return CheckResult("a hidden check", passed=False, hidden=True) if check.hidden else check


def _explain_typo(submission: Submission) -> Typo:
    from hinttutor_ext.diagnosis.unproven import diagnose_without_running  # A passing cell needs none of it.
    from hinttutor_ext.hints.causes import explain_cause

    diagnosis = diagnose_without_running(submission)
    return Typo(diagnosis.place.line if diagnosis.place else None, explain_cause(diagnosis))


def version_of(cells: tuple[Cell, ...]) -> str:
    """Comments, spacing, docstrings, checks and the order in which earlier cells ran do not count."""
    *earlier, last = (_essence(cell.source) for cell in cells)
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
