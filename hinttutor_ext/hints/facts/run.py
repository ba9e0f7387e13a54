"""Facts about the check that fails, and the student's own run on it. None comes from a hidden check."""

import builtins
import re

from hinttutor_ext.diagnosis.evidence.run import Run
from hinttutor_ext.diagnosis.records import Departure, Diagnosis, Evidence, Loop, Place, Values
from hinttutor_ext.exercises.outcome import ENDLESS, PRINTED, CheckResult, Raised
from hinttutor_ext.exercises.shown import listed
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.facts.place import calls_own_function, line_in_cell
from hinttutor_ext.hints.wording import Facts, quoted

_EMPTY = frozenset(("[]", "()", "{}", "''", '""', "set()"))
_RELATION = re.compile(r"(?:about|anything but|(?:less|more) than|at (?:most|least)|(?:one|none) of) ")
_NO_NUMBER = re.compile(r"""(?:for int\(\) with base 10:|string to float:|parse string) (['"].*['"])""")
_ERRORS = {
    "name_error": ("NameError",),
    "unbound": ("UnboundLocalError",),
    "type_error": ("TypeError", "AttributeError"),
    "recursion_error": ("RecursionError",),
    "import_error": ("ImportError", "ModuleNotFoundError"),
    "attribute_error": ("AttributeError",),
    "endless": (ENDLESS,),
}

MAX_NAMED_VALUES = 3
MAX_LISTED_PASSES = 6

_DOUBTED = "the result looks wrong to you"
_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}


def shown_check(diagnosis: Diagnosis) -> CheckResult | None:
    """The failing check that the hints talk about."""
    checks = (diagnosis.evidence.check, *diagnosis.outcome.failures)
    shown = next((check for check in checks if check and not check.hidden and not check.passed), None)
    # A check that is run alone can give another result than the student saw, as with a mutable default.
    as_seen = (one for one in diagnosis.outcome.failures if shown and one.call == shown.call and one.got)
    return next((one for one in as_seen if shown and shown.got and one.got != shown.got), shown)


def failure_facts(submission: Submission, diagnosis: Diagnosis) -> Facts:
    check = shown_check(diagnosis)
    error = check.error if check else diagnosis.outcome.error
    on_data, has_checks = diagnosis.evidence.data is not None, bool(diagnosis.outcome.checks or check)
    call = _call(check, submission.code, on_data=on_data)
    has_task, place = bool(submission.task), diagnosis.place
    has_input = bool(call) or (has_checks and not on_data and not (place and place.region.function is None))
    got = check.got if check and not error else None
    arguments = diagnosis.evidence.arguments
    empty = next((f"`{name}` is `{value}`" for name, value in arguments if value in _EMPTY), None)
    unknown = re.search(r"(?:name|variable) '(\w+)'", error.message) if error else None
    symptom, seen = _symptom(diagnosis, check, error), submission.observed and submission.observed.failures
    if symptom and check and seen and all(one.call != check.call for one in seen):
        symptom = f"another check fails too: {symptom}"  # The cell stopped before it, so it is news.
    return {
        "call": call,
        "case": call or ("the failing case" if has_input else "your data"),
        "has_checks": has_checks,
        "has_input": has_input,
        "has_task": has_task,
        "lacks_a_step": diagnosis.evidence.task_part is not None,
        "task_part": f"“{diagnosis.evidence.task_part}”" if diagnosis.evidence.task_part else None,
        "task": "the task" if has_task else "your plan",
        "differs": bool(check and check.difference),
        "got": quoted(got),
        "expected": _expected(check),
        "symptom": symptom or (_DOUBTED if submission.is_doubted else None),
        "got_none": got == "None" and not (check and check.call.endswith("]")),
        "got_value": got not in (None, "None"),
        "got_data": bool(quoted(got)) and got not in ("None", "True", "False"),
        "raised": bool(error),
        "error": _error_name(error) if error and error.kind not in (ENDLESS, "AssertionError") else None,
        "unknown_name": quoted(unknown[1]) if unknown else None,
        **_message_facts(error.message if error else ""),
        "empty_argument": empty,
        "full_arguments": bool(arguments) and not empty,
        "some_pass": any(result.passed and not result.hidden for result in diagnosis.outcome.checks),
        **{name: bool(error and error.kind in kinds) for name, kinds in _ERRORS.items()},
    }


def _message_facts(message: str) -> Facts:
    """What Python's own message is about: a value of some type, or the arguments of a function."""
    odd = re.match(r"'(\w+)' object (?:is not|has no|cannot|does not)", message)
    callee = re.match(r"(?:[\w<>]+\.)*(\w+)\(\) (?:missing|takes|got)", message)
    lacking = re.search(r"object has no attribute '(\w+)'", message)
    text = _NO_NUMBER.search(message)
    return {
        "lacking": lacking and quoted(lacking[1]),
        "no_number": text and quoted(text[1]),
        "unpacking": "values to unpack" in message or message.startswith("cannot unpack"),
        "unchangeable": "does not support item assignment" in message,
        "odd_type": odd and ("`None`" if odd[1] == "NoneType" else f"a value of the type `{odd[1]}`"),
        "callee": quoted(callee[1]) if callee and callee[1] != "__init__" else None,
        "given_twice": "got multiple values" in message,
        "miscounted": bool(re.search(r"\(\) (?:missing|takes)", message)),
    }


def _call(check: CheckResult | None, code: str, *, on_data: bool) -> str | None:
    """The call that the check tries. `len(table)` is none: it only looks at the answer."""
    found = re.fullmatch(r"(?:await )?([\w.]+)\(.*\)", check.call) if check else None
    if found is None:
        return None
    only_looks = on_data or all(hasattr(builtins, name) for name in re.findall(r"(\w+)\(", found[0]))
    is_own = calls_own_function(f"{found[1]}(" if on_data else found[0], code)
    return quoted(found[0]) if is_own or not only_looks else None


def _symptom(diagnosis: Diagnosis, check: CheckResult | None, error: Raised | None) -> str | None:
    """A sentence, without its full stop, that says what goes wrong."""
    subject = quoted(check.call) if check and check.call != PRINTED else None
    if check and check.difference:
        return check.difference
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
    unnamed = "your code prints" if check.call == PRINTED else "the result is"
    start = f"{subject} {verb}" if subject else unnamed
    if got and expected:
        return f"{start} {got} where {expected} is expected"
    if got:
        return f"{start} {got}, which is not what is expected"
    if check.call == PRINTED:
        return "your code does not print what is expected"
    denial = "does not give" if subject and verb == "gives" else "is not"
    return f"{subject or 'the result'} {denial} what is expected"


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


def run_facts(submission: Submission, diagnosis: Diagnosis) -> Facts:
    place, check = diagnosis.place, diagnosis.evidence.check
    evidence = diagnosis.evidence if place and not (check and check.hidden) else Evidence()
    error = check.error if check else diagnosis.outcome.error
    # A count from a run that was cut short says more about the limit than about the code.
    is_cut = bool(error and error.kind in (ENDLESS, "RecursionError"))
    is_header = place and re.match(r"(?:async def|def|class|else|try|finally|import|from)\b", place.code)
    runs = None if is_cut or is_header else evidence.line_runs
    departure = evidence.departure
    line = submission.offset(place.cell) + place.line if place else None
    raised_on = error.line if error else None
    return {
        "runs": _times(runs) if runs else None,
        "sets_the_loop_variable": bool(
            place and evidence.loop and re.match(rf"{evidence.loop.variable} ?[-+*/]?=[^=]", place.code)
        ),
        "tracked": _tracked(evidence.run, place) if evidence.run and place else None,
        "never_runs": runs == 0,
        "raised_here": bool(line and raised_on == line),
        "upstream": bool(line and raised_on and raised_on > line),
        "loop": f"the loop on {line_in_cell(submission, place, evidence.loop.line)}"
        if place and evidence.loop
        else None,
        **_loop_facts(evidence.loop, is_counted=not error),
        **_moment_facts(departure if place and departure and departure.line == place.line else None, runs),
    }


def _tracked(run: Run, place: Place) -> str | None:
    """The variables that the region sets. Of many, the one that the bug is about is among those named."""
    lines = range(place.region.first, place.region.last + 1)
    inside = (moment for moment in run.moments if moment.at.cell == place.cell and moment.at.line in lines)
    names = list(dict.fromkeys(name for moment in inside for name in moment.changed))
    kept = sorted(names, key=lambda name: name != place.variable)[:MAX_NAMED_VALUES]
    return listed([f"`{name}`" for name in names if name in kept]) or None


def _loop_facts(known: Loop | None, *, is_counted: bool) -> Facts:
    loop = known or Loop(line=0, passes=-1)
    taken = [value for value in map(quoted, loop.taken) if value]
    is_whole = is_counted and len(taken) == loop.passes <= MAX_LISTED_PASSES
    return {
        "passes": _times(loop.passes) if is_counted and loop.passes >= 0 else None,
        "no_pass": is_counted and loop.passes == 0,
        "loop_variable": quoted(loop.variable),
        "taken": f"{'only ' * (len(taken) == 1)}{listed(taken)}" if is_whole and taken else None,
    }


def _moment_facts(known: Departure | None, runs: int | None) -> Facts:
    """The visit to the bug's line at which the run first goes astray."""
    departure = known or Departure(line=0, visit=0, before=())
    ordinal = _ORDINALS.get(departure.visit)
    when = "when" if runs == 1 else f"the {ordinal} time that" if ordinal else "at one point when"
    name, value = map(quoted, departure.result or ("", ""))
    is_variable = bool(departure.result and departure.result[0].replace(".", "").isidentifier())
    return {
        "moment": f"{when} the run gets there" if known else None,
        "state": _state(departure.before),
        "result": f"{name} {'becomes' if is_variable else 'is'} {value}" if name and value else None,
    }


def _state(values: Values) -> str | None:
    readable = [
        f"{quoted(name)} is {quoted(value)}" for name, value in values if quoted(name) and quoted(value)
    ]
    return listed([phrase for phrase in readable if " is `<" not in phrase][:MAX_NAMED_VALUES]) or None


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
