"""The search climbs by nearness, so what counts is its order."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from hinttutor_ext.diagnosis.trials.nearness import nearness

TABLE = pd.DataFrame({"port": ["Oban", "Uig", "Mull"], "cars": [4, 7, 9]})
COLUMN = TABLE.set_index("port")["cars"]
GRID = np.arange(6).reshape(2, 3)


@pytest.mark.parametrize(
    ("expected", "nearest_first"),
    [
        (10, [9, 3, -1000, "ten"]),
        (2.5, [np.float64(2.4), np.int64(7), float("nan")]),
        (True, [False, 1]),
        ([1, 2, 3], [[1, 2, 4], [1, 5, 6], [7], (7,)]),
        ("harbour", ["harbor", "hamster", "x"]),
        ({"a": 1, "b": 2}, [{"a": 1, "b": 3}, {"c": 5}, ["a"]]),
        (
            TABLE,
            [
                TABLE.assign(cars=[4, 7, 8]),
                TABLE.iloc[::-1],
                TABLE[["port"]],
                pd.DataFrame({"x": [0.5]}),
                COLUMN,
                None,
            ],
        ),
        (COLUMN, [COLUMN.reset_index(drop=True), COLUMN.iloc[:2], COLUMN.iloc[:1] * 100, 4]),
        (GRID, [GRID + np.eye(2, 3), GRID.T, np.array([100]), None]),
        ([4, 7, 9], [np.array([4, 7, 8]), np.array([9, 4, 7]), np.array([])]),
        (0, [np.array([0, 0, 1]), np.array([5, 5, 5])]),
    ],
)
def test_a_value_that_is_less_wrong_is_nearer(expected, nearest_first):
    scores = [nearness(got, expected) for got in nearest_first]
    assert all(1 >= one > other >= 0 for one, other in pairwise(scores)), scores


def test_missing_values_in_the_same_places_are_alike():
    gaps = np.array([1, np.nan])
    assert nearness(gaps.copy(), gaps) == pytest.approx(1)


def test_only_the_start_of_a_long_value_is_read():
    endless = np.broadcast_to(1, (10**12,))
    assert nearness(endless, endless) == pytest.approx(1)
