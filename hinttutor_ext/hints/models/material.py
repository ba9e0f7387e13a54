"""The student's work as a model is shown it. No hidden check, reference or fix is ever read here."""

from collections.abc import Iterable

from hinttutor_ext.diagnosis.records import Diagnosis, Values
from hinttutor_ext.exercises.outcome import CheckResult
from hinttutor_ext.hints.facts.data import data_facts

_LISTING_BYTES = 3000
_SECTION_CHARACTERS = 600
_CHECKS_SHOWN = 2
_DATA_TOLD = ("is", "columns", "holds", "gaps")


def sections(**texts: str) -> str:
    return "\n\n".join(f"<{name}>\n{text}\n</{name}>" for name, text in texts.items() if text)


def brief(text: str) -> str:
    """The text, cut by characters: `textwrap.shorten` would drop a script that has no spaces."""
    return text if len(text) <= _SECTION_CHARACTERS else text[:_SECTION_CHARACTERS] + " [...]"


def numbered_lines(code: str, around: int) -> dict[int, str]:
    """As many lines as a prompt has room for, by number. Those nearest to `around` are kept."""
    lines = dict(enumerate(code.split("\n"), 1))
    kept: list[int] = []
    room = _LISTING_BYTES
    for number in sorted(lines, key=lambda number: abs(number - around)):
        room -= len(f"{number}: {lines[number]}\n".encode(errors="replace"))
        if room < 0 and kept:
            break
        kept.append(number)
    return {number: lines[number] for number in sorted(kept) if lines[number].strip()}


def listing(lines: dict[int, str]) -> str:
    return "\n".join(f"{number}: {text}" for number, text in lines.items())


def failure(diagnosis: Diagnosis, *, is_doubted: bool = False) -> str:
    """The failing inputs, each with what was expected and what came, the smallest first."""
    outcome = diagnosis.outcome
    checks = dict.fromkeys(c for c in (diagnosis.evidence.check, *outcome.failures) if c and not c.hidden)
    told = [_check(check) for check in list(checks)[:_CHECKS_SHOWN]]
    if outcome.error:
        told.append(f"The code raised {outcome.error.kind}: {outcome.error.message}")
    if is_doubted and not outcome.failed:
        told.append("The code runs to its end, but the student says that its result looks wrong.")
    return brief("\n".join(told)) or "A check that the student cannot see fails."


def observations(diagnosis: Diagnosis) -> str:
    """What the student's own run did at the place of the bug."""
    return brief("\n".join(_observations(diagnosis)))


def _observations(diagnosis: Diagnosis) -> Iterable[str]:
    evidence = diagnosis.evidence
    facts = data_facts(diagnosis, raised_here=False)
    for moment, role in (
        ("Where it fails", "used"),
        ("Before the line", "start"),
        ("After the line", "made"),
    ):
        if known := [str(facts[key]) for fact in _DATA_TOLD if facts[key := f"{role}_{fact}"]]:
            yield f"{moment}, {'; '.join(known)}."
    if loop := evidence.loop:
        yield f"The loop on line {loop.line} runs {loop.passes} time(s)."
        if loop.variable and loop.taken:
            yield f"The first values of `{loop.variable}` are {', '.join(loop.taken)}."
    if (departure := evidence.departure) and departure.before:
        yield f"As line {departure.line} starts, {_values(departure.before)}."
    if departure and departure.result:
        yield f"After line {departure.line}, {_values((departure.result,))}."


def _check(check: CheckResult) -> str:
    if check.difference:
        return f"A check fails: {check.difference}."
    came = f"raised {check.error.kind}: {check.error.message}" if check.error else f"gave {check.got}"
    if check.error is None and check.got is None:
        came = "failed"
    return f"`{check.call}` {came}" + (f"; expected {check.expected}." if check.expected else ".")


def _values(values: Values) -> str:
    return " and ".join(f"`{name}` is {value}" for name, value in values)
