"""Fills wordings with facts, and picks one that is true, new to the student and past the guard.

A wording is text with `{fact}` slots. It may open with conditions, as in `[on_loop !raised] ...`:
facts that must hold, or must not. It is used only if those are met and each slot has its fact.
"""

import re
from collections.abc import Iterable, Mapping

from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.guard.quoting import SPAN
from hinttutor_ext.hints.prose import Prose
from hinttutor_ext.hints.records import HintRequest

Facts = Mapping[str, str | bool | None]

_CONDITIONS = re.compile(r"\[([\w! ]+)\] ")
_SENTENCE_BREAK = re.compile(r"(?<=[.?]) (?=[A-Z])")
_SLOT = re.compile(r"\{(\w+)\}")

MAX_QUOTED_CHARACTERS = 70


def fill(wording: str, facts: Facts) -> str | None:
    """The wording with its facts put in, or None if it does not apply.

    A slot with a capital, such as `{Line}`, starts a sentence. An unknown fact raises KeyError.
    """
    conditions = _CONDITIONS.match(wording)
    text = wording[conditions.end() :] if conditions else wording
    needs = [*(conditions[1].split() if conditions else ()), *slots_of(text)]
    met = [bool(facts[need.removeprefix("!")]) != need.startswith("!") for need in needs]
    if not all(met):
        return None

    def value(slot: re.Match[str]) -> str:
        fact = str(facts[slot[1].lower()])
        return fact[0].upper() + fact[1:] if slot[1][0].isupper() else fact

    return _SLOT.sub(value, text)


def first_of(wordings: Iterable[str], facts: Facts) -> str | None:
    """The first wording that applies, filled in."""
    return next(filter(None, (fill(wording, facts) for wording in wordings)), None)


def slots_of(wording: str) -> set[str]:
    """The facts that a wording tells."""
    return set(map(str.lower, _SLOT.findall(wording)))


def choose(wordings: Iterable[str], facts: Facts, request: HintRequest, guard: Guard) -> str | None:
    """The wording that `pick` takes, filled in."""
    wording = pick(wordings, facts, request, guard)
    return wording and fill(wording, facts)


def pick(wordings: Iterable[str], facts: Facts, request: HintRequest, guard: Guard) -> str | None:
    """The first wording whose closing question has not been asked yet, or else the one asked longest ago."""

    def last_given(text: str) -> int:
        ending = _SENTENCE_BREAK.split(text)[-1]
        return max((turn for turn, hint in enumerate(request.earlier) if ending in hint), default=-1)

    by_text = {text: wording for wording in wordings if (text := fill(wording, facts))}
    return next(
        (
            by_text[text]
            for text in sorted(by_text, key=last_given)
            if not Prose(SPAN.sub("", text)).mentions_any(request.avoid) and guard.refusal(text) is None
        ),
        None,
    )


def quoted(text: str | None) -> str | None:
    """The text as a code span, or None where it would not read well inside a sentence."""
    if not text or len(text) > MAX_QUOTED_CHARACTERS or "`" in text or "\n" in text or " at 0x" in text:
        return None
    return f"`{text}`"
