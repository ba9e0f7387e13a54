"""Adds up the clues in an account, to say how likely it is to give the cause."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import inf

import msgspec

from hinttutor_ext.hints.lexicon import read_data
from hinttutor_ext.hints.listening.account import Account
from hinttutor_ext.hints.listening.clues import Clues, clues_in
from hinttutor_ext.hints.listening.fault import Fit

Weights = dict[str, dict[str, float]]
"""What each clue is worth, grouped as `Clues` are."""


@dataclass(frozen=True)
class Fitted:
    """`weights.json`, which `benchmarks/fit_clues.py` writes. Each sum of weights is a log of odds."""

    right: Weights
    vague: Weights


@dataclass(frozen=True)
class Limits:
    plainly_right: float
    right: float
    of_a_lead: float
    explained: float
    stated: float
    near: float
    refuted: float
    wrong: float
    vague: float


@dataclass(frozen=True)
class Weight:
    for_it: float
    vagueness: float

    @property
    def is_vague(self) -> bool:
        """Whether it only tells the symptom, or says nothing that could be right or wrong."""
        return self.vagueness >= limits().vague

    def reaches(self, limit: float) -> bool:
        return self.for_it >= limit and not self.is_vague

    def falls_to(self, limit: float) -> bool:
        return self.for_it <= limit and not self.is_vague


def weigh(account: Account) -> Weight:
    clues = clues_in(account)
    for_it = _total(clues, fitted().right)
    if account.is_borne_out:
        return Weight(max(for_it, limits().plainly_right), -inf)
    if for_it >= limits().stated and any(map(account.is_all_in, account.stated(Fit.CLOSE))):
        for_it = max(for_it, limits().right)
    is_ruled_out = account.is_backwards or not account.is_understood
    return Weight(min(for_it, limits().near) if is_ruled_out else for_it, _total(clues, fitted().vague))


@cache
def limits() -> Limits:
    return read_data("listening/limits.toml", Limits)


def _total(clues: Clues, weights: Weights) -> float:
    return sum(
        weights[group].get(clue, 0)
        for group in sorted(clues.keys() & weights.keys())
        for clue in clues[group]
    )


@cache
def fitted() -> Fitted:
    return msgspec.json.decode(files(__package__).joinpath("weights.json").read_bytes(), type=Fitted)
