"""The data by which sentences are read hangs together."""

import re

from hinttutor_ext.hints.catalog import patterns
from hinttutor_ext.hints.listening.fault import open_fault
from hinttutor_ext.hints.listening.ideas import examples, ideas, umbrellas
from hinttutor_ext.hints.listening.probes import TESTS
from hinttutor_ext.hints.listening.weighing import Weighing, weights
from hinttutor_ext.hints.meanings import meanings


def test_ideas_name_only_what_exists():
    known = {f"pattern:{name}" for name in patterns()} | {f"error:{key}" for key in meanings()}
    signs = umbrellas().union(*(idea.signs.union(idea.near) for idea in ideas().values()))
    assert {sign for sign in signs if re.match("pattern:|error:", sign)} - known == set()
    assert {idea.test for idea in ideas().values()} - {None} == set(TESTS)
    assert examples().keys() <= ideas().keys()


def test_each_clue_has_a_weight(short_sum):
    assert Weighing("the loop", open_fault(*short_sum)).clues.keys() == weights().clues.keys()
