"""What errors mean. Each error here is raised for real, so a library that rewords one is noticed."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from hinttutor_ext.exercises.outcome import Raised
from hinttutor_ext.exercises.readings import describe_error
from hinttutor_ext.hints.meanings import asks_for_meaning, key_of, meaning_of, meanings

RAISERS = {
    "unknown_name": "totl",
    "not_in_module": "from math import root",
    "attribute_of_none": "[].sort().pop()",
    "item_of_none": "[].sort()[0]",
    "module_attribute": "np.avg",
    "not_callable": "t.shape()",
    "unknown_keyword": "t.sort_values(reverse=True)",
    "too_few_arguments": "t.sort_values()",
    "argument_count": "len(1, 2)",
    "not_subscriptable": "len[0]",
    "index_type": "range(2.0)",
    "immutable": "'ab'[0] = 'c'",
    "operands": "t.word / 2",
    "not_comparable": "t.word > 2",
    "not_numeric": "t.groupby('n').mean()",
    "text_accessor": "t.n.str",
    "date_accessor": "t.word.dt",
    "key": "t['N']",
    "table_key": "t[['n', 'N']]",
    "axis_key": "t.drop('n')",
    "index": "np.ones(2)[2]",
    "too_many_indices": "np.ones(2)[0, 0]",
    "ambiguous_truth": "t[(t.n > 0) and (t.n < 2)]",
    "broadcast": "np.ones(2) + np.ones(3)",
    "matrix_shapes": "np.ones((2, 3)) @ np.ones(2)",
    "lengths": "t['m'] = [1, 2, 3]",
    "dimensions": "LinearRegression().fit(t.n, t.n)",
    "not_fitted": "LinearRegression().predict([[1]])",
    "gaps": "pd.Series([None, 1]).astype(int)",
    "not_a_number": "t.word.astype(float)",
    "not_a_date": "pd.to_datetime(t.word, format='%Y')",
    "unpacking": "a, b = 1, 2, 3",
    "no_values": "max([])",
    "no_file": "pd.read_csv('no such file.csv')",
    "changed_size": "d = {1: 1}\nfor k in d: d[k + 1] = 1",
}


@pytest.mark.parametrize("key", RAISERS)
def test_a_real_error_finds_its_own_entry(key):
    table = pd.DataFrame({"n": [1, 2], "word": ["x", "y"]})
    with pytest.raises(Exception) as caught:
        exec(RAISERS[key], {"t": table, "np": np, "pd": pd, "LinearRegression": LinearRegression})
    assert key_of(describe_error(caught.value, lambda *_: None)) == key


def test_each_meaning_is_short_and_gives_no_advice():
    for meaning in meanings().values():
        assert len(meaning.means) < 170 and len(meaning.plainer) < 80
        assert not re.search(
            r"(?i)\b(?:you|your|instead|forgot|typo|misspel\w+|try)\b", meaning.means + meaning.plainer
        )


def test_an_error_of_the_students_own_has_no_meaning():
    assert meaning_of(Raised("OutOfTea", "")) is None
    assert meaning_of(Raised("KeyError", "")) != meaning_of(Raised("KeyError", ""), plainer=True)


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("what does this mean?", "meaning"),
        ("whats a KeyError", "meaning"),
        ("I don't understand the error message", "meaning"),
        ("sorry, no idea what this error means", "meaning"),
        ("can u explain the red text pls", "meaning"),
        ("what does 'NoneType' object is not subscriptable mean", "meaning"),
        ("what does truth value is ambiguous mean??", "meaning"),
        ("IndexError: list index out of range", "meaning"),
        ("¿Qué significa este error?", "meaning"),
        ("这是什么意思", "meaning"),
        ("say it more simply", "plainer"),
        ("in plain english please", "plainer"),
        ("explain it like I'm five", "plainer"),
        ("i still dont get it", "plainer"),
        ("I used the mean and not the sum", None),
        ("what if the list is empty?", None),
        ("I think the error means that my index is too big", None),
        ("KeyError: 'age' because I dropped the column", None),
        ("it simply stops too early", None),
        ("I don't understand why total is 0", None),
        ("i forgot to define total", None),
        ("idk", None),
        ("", None),
    ],
)
def test_a_request_for_the_meaning_is_told_from_a_theory(text, asked):
    assert asks_for_meaning(text) == asked
