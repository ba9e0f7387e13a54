"""The wordings in `replies.toml`."""

from dataclasses import dataclass
from functools import cache

from hinttutor_ext.hints.catalog import Wordings
from hinttutor_ext.hints.lexicon import read_data
from hinttutor_ext.hints.listening.claims import Claim
from hinttutor_ext.hints.wording import fill


@dataclass(frozen=True)
class Replies:
    facts: dict[str, str]
    theories: dict[str, Wordings]
    postmortems: dict[str, Wordings]
    causes: dict[str, Wordings]


@cache
def replies() -> Replies:
    return read_data("listening/replies.toml", Replies)


def fact_of(claim: Claim | None, case: str) -> str | None:
    """What the run showed of a claim. `case` names the input, such as "`total([1, 2])`"."""
    if claim is None:
        return None
    _, finding = claim.findings[0]
    return fill(replies().facts[finding.fact], {"case": case, **finding.slots})
