"""The data by which sentences are read hangs together."""

import re

from hinttutor_ext.hints.catalog import patterns
from hinttutor_ext.hints.listening.account import Account
from hinttutor_ext.hints.listening.clues import GENERAL, clues_in
from hinttutor_ext.hints.listening.fault import open_fault
from hinttutor_ext.hints.listening.ideas import ideas, umbrellas
from hinttutor_ext.hints.listening.probes import TESTS
from hinttutor_ext.hints.listening.weighing import fitted
from hinttutor_ext.hints.meanings import meanings


def test_ideas_name_only_what_exists():
    known = {f"pattern:{name}" for name in patterns()} | {f"error:{key}" for key in meanings()}
    signs = umbrellas().union(*(idea.signs.union(idea.near) for idea in ideas().values()))
    assert {sign for sign in signs if re.match("pattern:|error:", sign)} - known == set()
    assert {idea.test for idea in ideas().values()} - {None} == set(TESTS)


def test_the_weights_were_fitted_to_the_clues_that_are_found(short_sum):
    clues = clues_in(Account("the range stops too early", open_fault(*short_sum)))
    weights = fitted().right
    for group in GENERAL:
        assert 3 * len(clues[group] & weights[group].keys()) >= len(clues[group]), group
    assert "pattern:off_by_one" in clues.keys() & weights.keys()
    assert {sign[8:] for sign in weights if sign.startswith("pattern:")} <= {*patterns(), "None"}
