import time
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.differences import difference_between
from hinttutor_ext.exercises.running import run_check
from hinttutor_ext.exercises.shown import show

with np.printoptions():  # It changes how NumPy prints, for every later test.
    import datascience

TREES = pd.DataFrame({"tree": ["oak", "ash", "elm"], "age": [80, 35, 50]})
AGES = TREES.set_index("tree")["age"]
GRID = np.arange(6).reshape(2, 3)


def reading_of(source, got, want, kind="script"):
    return run_check(Check(source, kind), {"np": np, "pd": pd, "got": got, "want": want, "expected": want})


def result_of(*arguments, hidden=False):
    return reading_of(*arguments).result(lambda *_: None, hidden=hidden)


@pytest.mark.parametrize(
    ("got", "expected", "told"),
    [
        (TREES.head(2), TREES, "has 2 rows where 3 are expected"),
        (TREES[["tree"]], TREES, "does not have the column `age`"),
        (TREES.assign(x=1, y=2), TREES, "has the columns `x` and `y`, which are not expected"),
        (TREES.rename(columns={"age": " age"}), TREES, "has the column `' age'` where `age` is expected"),
        (
            TREES[["age", "tree"]],
            TREES,
            "has its columns in another order: column 1 is `age` where `tree` is expected",
        ),
        (TREES.sort_values("age"), TREES, "has the expected rows, in another order"),
        (AGES.sort_values(), AGES, "has the expected values, in another order"),
        (
            TREES.assign(age=[80, 36, 51]),
            TREES,
            "has `36` in row `1` of the column `age`, where `35` is expected",
        ),
        (AGES.where(AGES > 40), AGES, "has `nan` in row `ash`, where `35` is expected"),
        (
            AGES.astype("Int64").where(AGES > 40),
            AGES.astype("Int64"),
            "has `<NA>` in row `ash`, where `35` is expected",
        ),
        (AGES.astype(str), AGES, "has `'80'` in row `oak`, where `80` is expected"),
        (
            TREES.astype({"age": float}),
            TREES,
            "has the dtype `float64` in the column `age` where `int64` is expected",
        ),
        (
            TREES.set_axis([4, 7, 9]),
            TREES,
            "has its rows labelled `4`, `7`, `9` where the check expects `0`, `1`, `2`",
        ),
        (AGES.rename("years"), AGES, "has the name `'years'` where `'age'` is expected"),
        (AGES.to_frame(), AGES, "is a table of 3 rows and 1 column where a column of 3 values is expected"),
        (None, TREES, "is `None` where a table of 3 rows and 2 columns is expected"),
        (GRID.T, GRID, "has the shape `(3, 2)` where `(2, 3)` is expected"),
        (GRID.sum(), GRID[0], "is a single number where an array of 3 values is expected"),
        (GRID.clip(0, 4), GRID, "has `4` at `[1, 2]`, where `5` is expected"),
        (GRID[0], [0, 1, 3], "has `2` at position 2, where `3` is expected"),
        (GRID[0], 0, "has `1` at position 1, where `0` is expected"),
        (
            datascience.Table().with_columns("n", [1, 2]),
            datascience.Table().with_columns("n", [1, 3]),
            "has `2` at position 1 of the column `n`, where `3` is expected",
        ),
        (TREES, TREES.copy(), None),
        ([1, 2], [1, 3], None),
    ],
)
def test_the_plainest_difference_is_told(got, expected, told):
    assert difference_between(got, expected) == told


@pytest.mark.parametrize(
    "source",
    [
        "assert (got == want).all()",
        "assert (got == want).all(axis=None)",
        "assert (got == want).values.all()",
        "assert all(got == want)",
        "assert np.all(got == want)",
        "assert np.isclose(got, want).all()",
        "assert got.equals(want)",
        "assert expected.equals(got)",
        "assert np.allclose(got, want)",
        "assert np.array_equal(got, want)",
        "pd.testing.assert_series_equal(got, want)",
        "pd.testing.assert_series_equal(expected, got)",
        "np.testing.assert_array_equal(got, want)",
        "import numpy.testing as npt\nnpt.assert_allclose(got, want, rtol=0.01)",
    ],
)
def test_each_way_to_compare_keeps_both_values_and_says_how_they_differ(source):
    got, want = pd.Series([1, 5]), pd.Series([1, 2])
    reading = reading_of(source, got, want)
    assert (list(reading.got), list(reading.expected)) == ([1, 5], [1, 2])
    told = reading.freeze().result(lambda *_: None).difference
    assert told.startswith("`got` has `5` ")
    assert told.endswith(", where `2` is expected")
    assert reading_of(source, want, want).passed


def test_tables_that_cannot_even_be_compared_still_have_a_difference():
    result = result_of("assert (got == want).all().all()", TREES.head(1), TREES)
    assert (result.error.kind, result.difference) == ("ValueError", "`got` has 1 row where 3 are expected")


def test_a_hidden_check_has_no_difference():
    source = "pd.testing.assert_frame_equal(got, want)"
    assert result_of(source, TREES.head(2), TREES).difference == "`got` has 2 rows where 3 are expected"
    assert result_of(source, TREES.head(2), TREES, hidden=True).difference is None


def test_a_rough_check_passes_over_the_last_digits():
    got, expected = np.array([0.1 + 0.2, 1.0]), np.array([0.3, 1.0])
    assert difference_between(got, expected, is_rough=True) is None
    assert difference_between(got, expected).startswith("has `0.30000000000000004` at position 0")


def test_a_large_table_is_compared_and_shown_without_a_copy():
    expected = pd.DataFrame(np.zeros((1_100_000, 10)))
    got = expected.copy()
    got.iloc[-1, -1] = 1
    tracemalloc.start()
    started = time.process_time()
    told, _ = difference_between(got, expected), show(got)
    seconds, (_, peak) = time.process_time() - started, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert told == "has `1.0` in row `1099999` of the column `9`, where `0.0` is expected"
    assert peak < 10_000_000
    assert seconds < 2


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (np.float64(2.5), "2.5"),
        (np.float32(0.1), "0.1"),
        ([np.True_, {np.str_("a"): (np.int64(3),)}], "[True, {'a': (3,)}]"),
        ({np.int64(1): 2}.keys(), "dict_keys([1])"),
        ("np.float64(2.5)", "'np.float64(2.5)'"),
        (GRID, "array([[0, 1, 2], [3, 4, 5]])"),
        (np.arange(100), "array([0, 1, 2, 3, 4, 5, 6, 7, ...], shape=(100,))"),
        (TREES["age"], "Series([80, 35, 50])"),
        (AGES, "Series({'oak': 80, 'ash': 35, 'elm': 50})"),
        (TREES, "DataFrame({'tree': ['oak', 'ash', 'elm'], 'age': [80, 35, 50]})"),
        (TREES.columns, "Index(['tree', 'age'])"),
    ],
)
def test_data_is_shown_plainly_on_one_line(value, shown):
    assert show(value) == shown


def test_a_doctest_shows_numpys_form_only_where_that_is_what_fails():
    right = result_of(">>> got\n2.5\n", np.float64(2.5), None, "doctest")
    assert right.difference == (
        "`got` has the right value, but is written `np.float64(2.5)`, and the check wants the text `2.5`"
    )
    wrong = result_of(">>> got\n2.5\n", np.float64(3.5), None, "doctest")
    assert (wrong.got, wrong.difference) == ("3.5", None)
