"""Facts about the student's own run on the smallest failing input."""

import re

from hinttutor_ext.diagnosis.records import Departure, Diagnosis, Evidence, Loop, Values
from hinttutor_ext.exercises.outcome import ENDLESS
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.facts.phrasing import listed, quoted, times
from hinttutor_ext.hints.facts.place import line_in_cell

MAX_NAMED_VALUES = 3
MAX_LISTED_PASSES = 6

_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}


def run_facts(submission: Submission, diagnosis: Diagnosis) -> dict[str, str | bool | None]:
    place, check = diagnosis.place, diagnosis.evidence.check
    evidence = diagnosis.evidence if place and not (check and check.hidden) else Evidence()
    error = check.error if check else diagnosis.outcome.error
    # A count from a run that was cut short says more about the limit than about the code.
    is_cut = bool(error and error.kind in (ENDLESS, "RecursionError"))
    is_header = bool(
        place and re.match(r"(?:async def|def|class|else|try|finally|import|from)\b", place.code)
    )
    runs = None if is_cut or is_header else evidence.line_runs
    departure = evidence.departure
    return {
        "runs": times(runs) if runs else None,
        "never_runs": runs == 0,
        "raised_here": bool(place and error and error.line == submission.offset(place.cell) + place.line),
        "loop": f"the loop on {line_in_cell(submission, place, evidence.loop.line)}"
        if place and evidence.loop
        else None,
        **_loop_facts(evidence.loop, is_counted=not error),
        **_moment_facts(departure if place and departure and departure.line == place.line else None, runs),
    }


def _loop_facts(known: Loop | None, *, is_counted: bool) -> dict[str, str | bool | None]:
    loop = known or Loop(line=0, passes=-1)
    taken = [value for value in map(quoted, loop.taken) if value]
    is_whole = is_counted and len(taken) == loop.passes <= MAX_LISTED_PASSES
    return {
        "passes": times(loop.passes) if is_counted and loop.passes >= 0 else None,
        "no_pass": is_counted and loop.passes == 0,
        "loop_variable": quoted(loop.variable),
        "taken": f"{'only ' * (len(taken) == 1)}{listed(taken)}" if is_whole and taken else None,
    }


def _moment_facts(known: Departure | None, runs: int | None) -> dict[str, str | bool | None]:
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
    return listed([phrase for phrase in readable if " is `<" not in phrase][:MAX_NAMED_VALUES])
