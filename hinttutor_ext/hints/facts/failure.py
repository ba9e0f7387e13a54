"""Facts about the check that fails. None comes from a hidden check."""

import re

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.outcome import ENDLESS, CheckResult, Raised
from hinttutor_ext.hints.facts.phrasing import quoted

_EMPTY = frozenset(("[]", "()", "{}", "''", '""', "set()"))
_RELATION = re.compile(r"(?:about|anything but|(?:less|more) than|at (?:most|least)|(?:one|none) of) ")
_ERRORS = {
    "name_error": ("NameError",),
    "unbound": ("UnboundLocalError",),
    "type_error": ("TypeError", "AttributeError"),
    "recursion_error": ("RecursionError",),
    "endless": (ENDLESS,),
}


def shown_check(diagnosis: Diagnosis) -> CheckResult | None:
    """The failing check that the hints talk about."""
    checks = (diagnosis.evidence.check, *diagnosis.outcome.failures)
    return next((check for check in checks if check and not check.hidden and not check.passed), None)


def failure_facts(diagnosis: Diagnosis) -> dict[str, str | bool | None]:
    check = shown_check(diagnosis)
    error = check.error if check else diagnosis.outcome.error
    call = quoted(check.call) if check and re.fullmatch(r"(?:await )?[\w.]+\(.*\)", check.call) else None
    got = check.got if check and not error else None
    arguments = diagnosis.evidence.arguments
    empty = next((f"`{name}` is `{value}`" for name, value in arguments if value in _EMPTY), None)
    unknown = re.search(r"(?:name|variable) '(\w+)'", error.message) if error else None
    return {
        "call": call,
        "case": call or "the failing case",
        "got": quoted(got),
        "expected": _expected(check),
        "symptom": _symptom(diagnosis, check, error),
        "got_none": got == "None",
        "got_value": got not in (None, "None"),
        "got_data": bool(quoted(got)) and got not in ("None", "True", "False"),
        "raised": bool(error),
        "error": _error_name(error) if error and error.kind not in (ENDLESS, "AssertionError") else None,
        "unknown_name": quoted(unknown[1]) if unknown else None,
        "empty_argument": empty,
        "full_arguments": bool(arguments) and not empty,
        "some_pass": any(result.passed and not result.hidden for result in diagnosis.outcome.checks),
        **{name: bool(error and error.kind in kinds) for name, kinds in _ERRORS.items()},
    }


def _symptom(diagnosis: Diagnosis, check: CheckResult | None, error: Raised | None) -> str | None:
    """A sentence, without its full stop, that says what goes wrong."""
    subject = quoted(check.call) if check and check.call != "the printed output" else None
    if error and error.kind == ENDLESS:
        return f"{subject or 'your code'} does not finish"
    if error and error.kind != "AssertionError":
        return f"{subject or 'your code'} stops with {_error_name(error)}"
    if not check:
        return "your code fails a check that is not shown" if diagnosis.outcome.failures else None
    got, expected = quoted(check.got), _expected(check)
    if check.got is None and error and (message := quoted(error.message)):
        return f"a check fails with the message {message}"
    if check.got is None:
        return f"the check {subject} fails" if subject else "one of the checks fails"
    verb = "gives" if check.call.endswith(")") else "is"
    start = (
        "your code prints"
        if check.call == "the printed output"
        else f"{subject} {verb}"
        if subject
        else "the result is"
    )
    if got and expected:
        return f"{start} {got} where {expected} is expected"
    return (
        f"{start} {got}, which is not what is expected"
        if got
        else f"{start} something other than what is expected"
    )


def _expected(check: CheckResult | None) -> str | None:
    if not check or not check.expected:
        return None
    relation = found[0] if (found := _RELATION.match(check.expected)) else ""
    value = quoted(check.expected.removeprefix(relation))
    return value and relation + value


def _error_name(error: Raised) -> str:
    if not re.fullmatch(r"[A-Za-z]{1,21}", error.kind):
        return "an error"
    return f"{'an' if error.kind[0] in 'AEIOU' else 'a'} {error.kind}"
