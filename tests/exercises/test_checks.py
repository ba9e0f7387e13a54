import ast

import pytest

from hinttutor_ext.exercises.checks import Check, docstring_checks
from hinttutor_ext.exercises.running import run_check
from hinttutor_ext.exercises.shown import MAX_SHOWN_CHARACTERS, show
from hinttutor_ext.exercises.starter import is_placeholder


def result_of(check, printed=""):
    return run_check(check, {"f": lambda x: 10 // x}, printed).result(lambda *_: None)


@pytest.mark.parametrize(
    ("source", "call", "expected", "got"),
    [
        ("assert f(2) == 4", "f(2)", "4", "5"),
        ("assert 4 == f(2), 'a message'", "f(2)", "4", "5"),
        ("assert f(2) > 7", "f(2)", "more than 7", "5"),
        ("assert f(2) in (1, 2)", "f(2)", "one of (1, 2)", "5"),
        ("assert not f(2)", "f(2)", "False", "5"),
        ("assert f(20)", "f(20)", "True", "0"),
        ("assert abs(f(2) - 4.5) < 0.1", "f(2)", "about 4.5", "5"),
        ("import math\nassert f(1) == 10\nassert math.isclose(f(2), 4)", "f(2)", "about 4", "5"),
    ],
)
def test_a_failed_assert_shows_call_expected_and_got(source, call, expected, got):
    result = result_of(Check(source))
    assert (result.passed, result.call, result.expected, result.got) == (False, call, expected, got)
    assert result.error is None


def test_a_call_that_raises_still_shows_what_was_expected():
    result = result_of(Check("assert f(0) == 3"))
    assert (result.expected, result.got, result.error.kind) == ("3", None, "ZeroDivisionError")


def test_an_assert_that_a_script_means_to_catch_is_left_alone():
    script = "try:\n    assert f(1) == 0\nexcept AssertionError:\n    pass\nelse:\n    raise ValueError"
    assert result_of(Check(script)).passed


def test_doctests_keep_their_options_and_expected_errors():
    docstring = """
    >>> list(range(f(1)))  # doctest: +ELLIPSIS
    [0, ..., 9]
    >>> f(0)  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    ZeroDivisionError: any words
    >>> f(7)  # doctest: +SKIP
    99
    >>> f(5)
    3
    """
    checks = docstring_checks(ast.parse(f"class A:\n  def m(self):\n    '''{docstring}'''"))
    assert [result_of(check).passed for check in checks] == [True, True, False]


def test_spaces_at_the_ends_of_printed_lines_do_not_count():
    assert result_of(Check("a\nb\n", "output"), "a  \nb").passed
    assert not result_of(Check("a\nb\n", "output"), "a\nc\n").passed


def test_any_value_can_be_shown_briefly():
    class Broken:
        def __repr__(self):
            raise RuntimeError

    for value in (Broken(), 10**10_000, "x" * 10**6, [list(range(1000))] * 1000):
        assert 0 < len(show(value)) <= MAX_SHOWN_CHARACTERS


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("", True),
        ("x = ...\nassert x == 1", True),
        ("def f():\n    raise NotImplementedError()", True),
        ("def f():\n    '''Doc.'''\n    pass\nassert f() == 1", True),
        ("x = 1", False),
        ("def f():\n    pass\ndef g():\n    return 1", False),
        ("def f(x):\n    return x\n    pass", False),
    ],
)
def test_starter_code_is_told_from_a_first_try(source, expected):
    assert is_placeholder(ast.parse(source)) is expected


def test_a_dictionary_is_shown_in_its_own_order():
    assert show([{"z": 1, "a": {}}]) == "[{'z': 1, 'a': {}}]"
    assert show(dict.fromkeys(range(30, 0, -1))).endswith("6: None, ...}")
