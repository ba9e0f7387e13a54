"""What a failure suggests by itself: the kind of bug behind an error, and the line that a check is about."""

import ast
import re

from hinttutor_ext.diagnosis.code.flow import final_statements
from hinttutor_ext.diagnosis.code.listing import Function, Listing, own
from hinttutor_ext.diagnosis.code.names import called_name, changed_names, defined_functions, reads, variables
from hinttutor_ext.diagnosis.library import symptom_patterns
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome, Raised

_MISCALL = re.compile(
    r"(\w+)\(\) (?:takes .* given|missing \d+ required|got an unexpected keyword|got multiple)"
)
_EXPECTED_ERROR = re.compile(
    r"(?:\bexcept|[rR]aises\w*)[ (]+(\w*(?:Error|Exception))\b|^(\w*Error)\b", re.MULTILINE
)
_SHOWING = ("print", "display", "str", "round", "format")
_SYMPTOMS = (
    (ENDLESS, "", "endless_loop", 0.5),
    ("MemoryError", "", "endless_loop", 0.5),
    ("RecursionError", "", "base_case", 0.6),
    ("NameError", "", "wrong_name", 0.75),
    ("ImportError|ModuleNotFoundError", "", "missing_import", 0.75),
    ("UnboundLocalError", "", "initial_value", 0.5),
    ("TypeError|AttributeError", "coroutine", "missing_await", 0.6),
    ("TypeError|AttributeError", "NoneType", "missing_return", 0.35),
    ("TypeError|AttributeError", "'(builtin_function_or_)?method'|'function'", "missing_call", 0.6),
    ("TypeError", "'module' object is not callable", "missing_import", 0.6),
    ("TypeError", "positional argument|keyword argument|expected .*argument|takes ", "wrong_arguments", 0.6),
    ("TypeError|AttributeError", "", "type_mismatch", 0.52),
    ("ValueError", "invalid literal|could not convert|unpack", "type_mismatch", 0.5),
    ("ValueError|IndexError", "empty", "empty_input", 0.35),
    ("ValueError", "truth value", "boolean_logic", 0.6),
    ("IndexError", "", "off_by_one", 0.35),
    ("KeyError", "", "missing_key", 0.5),
    ("FileNotFoundError", "", "missing_file", 0.7),
    ("ZeroDivisionError", "", "missing_case", 0.4),
)
_DATA_SYMPTOMS = (
    ("KeyError", "", "wrong_label", 0.55),
    ("AttributeError", r"^(?!'(Series|NoneType|(numpy\.)?[a-z_\d]+)' object)", "wrong_name", 0.5),
    ("ValueError", "could not convert|invalid literal", "wrong_dtype", 0.55),
    ("ValueError", "unpack|length|shape|size", "shape_mismatch", 0.5),
)


def suspect_from(error: Raised, listing: Listing, line: int, *, on_data: bool = False) -> Suspect:
    quoted = re.match(r"(?:name|cannot access local variable) '(\w+)'", error.message)
    name = quoted[1] if quoted else None
    if error.kind == "UnboundLocalError" and name and name not in listing.text:  # A library's own variable.
        return Suspect("wrong_arguments", line, "guess", 0.35)
    if error.kind == "UnboundLocalError" and name in variables(listing.tree):
        return Suspect("scope", line, "rule", 0.7, name, name)
    if error.line is None and "truth value of" in error.message:  # The check's own `==`, on an array.
        return Suspect("unclassified", line, "guess", 0.25)
    for pattern in symptom_patterns(error.kind, error.message):
        return Suspect(pattern, line, "rule", 0.6)
    for kinds, wording, pattern, weight in (_DATA_SYMPTOMS if on_data else ()) + _SYMPTOMS:
        if re.fullmatch(kinds, error.kind) and re.search(wording, error.message):
            return Suspect(pattern, line, "rule" if weight >= 0.5 else "guess", weight, name, name)
    return Suspect("unclassified", line, "guess", 0.25)


def miscalled(listing: Listing, error: Raised) -> Function | None:
    """The student's function whose `def` does not fit a check's call of it."""
    found = _MISCALL.search(error.message) if error.kind == "TypeError" and error.line is None else None
    return defined_functions(listing).get(found[1]) if found else None


def errors_expected_by(check: str) -> list[str]:
    """The errors that a check wants to be raised."""
    named = ("".join(found) for found in _EXPECTED_ERROR.findall(check))
    return [name for name in dict.fromkeys(named) if name != "AssertionError"]


def functions_asked(listing: Listing, check: str) -> list[Function]:
    """The student's functions that a check names, the one that it names last first."""
    functions = defined_functions(listing)
    names = dict.fromkeys(reversed(re.findall(r"\w+", check)))
    return [functions[name] for name in names if name in functions]


def result_line(listing: Listing, outcome: Outcome, reached: set[int] | None) -> int:
    """With nothing better to go on: where the answer that the failing check saw was worked out."""
    call = " ".join(check.call for check in outcome.failures[:1])
    endings = [one for function in functions_asked(listing, call) for one in final_statements(function.body)]
    endings = [ending for ending in endings if reached is None or ending.lineno in reached] or endings
    names = set(re.findall(r"\w+", call))
    assigned = [one for one in listing.find(ast.Name) if isinstance(one.ctx, ast.Store) and one.id in names]
    choices = (endings, list(map(listing.statement, assigned)), listing.editable(listing.tree.body))
    last = next((found[-1] for found in choices if found), None)
    return _worked_out(listing, last, reached).lineno if last else 1


def _worked_out(listing: Listing, statement: ast.stmt, reached: set[int] | None) -> ast.stmt:
    """Back from a line that only shows or passes on a value, to the one that calculates it."""
    choices: list[ast.AST] = own(statement, ast.Compare, ast.Subscript, ast.comprehension)
    calculates = choices or not all(map(_joins_text, own(statement, ast.BinOp)))
    calls = [call for call in own(statement, ast.Call) if called_name(call) not in _SHOWING]
    if calculates or calls or not isinstance(statement, ast.Return | ast.Expr | ast.Assign):
        return statement
    steps: list[ast.stmt] = own(listing.scope(statement), ast.Assign, ast.AugAssign, ast.Expr)
    earlier = [
        step
        for step in steps
        if step.lineno < statement.lineno
        and (reached is None or step.lineno in reached)
        and changed_names(step).intersection(reads(statement))
        and (reads(step) or isinstance(step, ast.AugAssign))
    ]
    return _worked_out(listing, earlier[-1], reached) if earlier else statement


def _joins_text(operation: ast.BinOp) -> bool:
    return any(isinstance(one.value, str) for one in own(operation, ast.Constant))
