"""A `%%tutor` cell behaves as any cell does."""

import time

import pytest

OTTER_GRADING = """
import sys
class otter:
    class Notebook:
        _grading_mode = True
sys.modules["otter"] = otter
"""


def test_loading_prints_nothing_and_imports_nothing_heavy(start_kernel):
    kernel = start_kernel()
    run = kernel.run("%load_ext hinttutor_ext")
    assert [message["msg_type"] for message in run.messages] == ["status", "execute_input", "status"]
    heavy = "'ipywidgets', 'msgspec', 'sqlite_utils', 'hinttutor_ext.tutor', 'hinttutor_ext.diagnosis'"
    assert kernel.run(f"import sys; {{{heavy}}} & set(sys.modules)").value == "set()"
    assert kernel.status()["exercise"] is None
    assert not kernel.store.exists()


def test_the_rest_loads_in_a_pause_and_brings_neither_pandas_nor_the_search(start_kernel):
    kernel = start_kernel()
    kernel.run("%load_ext hinttutor_ext\nimport sys")
    for _ in range(20):
        time.sleep(1.5)
        if kernel.run("'ipywidgets' in sys.modules").value == "True":
            break
    else:
        pytest.fail("nothing was loaded")
    kernel.run("%%tutor\ndef half(n):\n    return n * 2\nassert half(8) == 4")
    assert kernel.diagnosed() == ("proven", 3)
    assert kernel.run("{'pandas', 'hinttutor_ext.diagnosis.jobs'} & set(sys.modules)").value == "set()"


def test_names_output_and_last_value_are_as_without_the_tutor(kernel):
    run = kernel.run("%%tutor\nx = 20\nprint('hello')\nassert x == 20\nx + 1")
    assert (run.status, run.printed, run.value) == ("ok", "hello\n", "21")
    assert "These checks pass (1 of 1)" in run.panel
    assert "correct" not in run.panel
    names = kernel.run("import builtins; [n for n in [*globals(), *vars(builtins)] if 'tutor' in n], x")
    assert names.value == "([], 20)"


def test_every_failed_assert_is_reported_and_the_first_fails_the_cell(kernel, sum_to_n):
    run = kernel.run(sum_to_n())
    assert (run.status, run.errors) == ("error", ["AssertionError"])
    assert "sum_to_n: 2 of 3 checks fail" in run.panel
    assert "sum_to_n(3): expected 6, got 3" in run.panel
    assert "sum_to_n(1): expected 1, got 0" in run.panel
    assert "-> 8 assert sum_to_n(3) == 6" in run.traceback
    assert "hinttutor" not in run.traceback


def test_doctests_are_checks_and_bind_no_names(kernel):
    run = kernel.run(
        '%%tutor\ndef half(n):\n    """\n    >>> k = 3\n    >>> half(k)\n    1.5\n    """\n    return n // 2'
    )
    assert (run.status, run.errors) == ("error", ["AssertionError"])
    assert "half(k): expected 1.5, got 1" in run.panel
    assert "hinttutor" not in run.traceback
    assert kernel.run("'k' in globals()").value == "False"


def test_an_error_under_a_doctest_shows_only_the_students_frames(kernel):
    run = kernel.run('%%tutor\ndef first(xs):\n    """\n    >>> first([])\n    0\n    """\n    return xs[0]')
    assert run.errors == ["IndexError"]
    assert "got IndexError on line 7" in run.panel
    assert "-> 7" in run.traceback
    assert "hinttutor" not in run.traceback
    assert "<check>" not in run.traceback


def test_with_no_checks_an_exception_is_the_failure(kernel):
    run = kernel.run("\n\n%%tutor\nx = 0\n1 / x")
    assert run.errors == ["ZeroDivisionError"]
    assert "-> 5 1 / x" in run.traceback
    assert "ZeroDivisionError on line 5: division by zero" in run.panel
    assert kernel.status()["state"] == "failing"


def test_a_value_is_shown_as_it_was_when_checked(kernel):
    run = kernel.run("%%tutor\nxs = [1]\nassert xs == [2]\nxs.append(5)")
    assert "xs: expected [2], got [1]" in run.panel


def test_an_assert_in_a_try_is_a_check(kernel):
    kernel.run(
        "%%tutor\ndef f(): return 1 / 0\ntry:\n    f()\n    assert False\nexcept ZeroDivisionError:\n    pass"
    )
    assert kernel.status()["state"] == "passing"


def test_a_loop_of_failing_asserts_ends(kernel):
    run = kernel.run("%%tutor\nx = 1\nwhile True:\n    assert x == 2")
    assert run.errors == ["AssertionError"]
    assert "500 of 500 checks fail" in run.panel


def test_other_cells_are_left_alone(kernel, sum_to_n):
    kernel.run(sum_to_n())
    run = kernel.run("assert 1 == 2\nprint('past it')")
    assert (run.errors, run.printed, run.panel) == (["AssertionError"], "", "")


def test_a_syntax_warning_is_shown_no_more_often_than_without_the_tutor(kernel):
    plain, tutored = (kernel.run(f"{top}\nx = 5\ny = x is 5\nassert not y") for top in ("#", "%%tutor"))
    assert (
        tutored.stream("stderr").count("SyntaxWarning") == plain.stream("stderr").count("SyntaxWarning") > 0
    )


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("x = 1\n" * 10_001, "longer than 10,000 lines"),
        ('def f():\n    """\n    >>>f()\n    """\nx = 1\n', "doctests cannot be read"),
    ],
    ids=["too long", "bad doctest"],
)
def test_the_cell_runs_where_the_tutor_stands_back(kernel, cell, reason):
    run = kernel.run(f"%%tutor\n{cell}x + 1")
    assert (run.status, run.value, run.panel) == ("ok", "2", "")
    assert reason in run.printed
    assert run.printed.count("\n") == 1


def test_a_cell_of_two_thousand_lines_works(kernel):
    run = kernel.run("%%tutor\nx = 0\n" + "x += 1\n" * 2000 + "assert x == 2000")
    assert "These checks pass" in run.panel


def test_a_long_value_is_cut(kernel):
    run = kernel.run("%%tutor\ntext = 'a' * 10**6\nassert text == 'b'")
    assert "got 'aaa" in run.panel
    assert len(run.panel) < 600


def test_a_damaged_store_costs_one_line_and_not_the_cell(start_kernel, sum_to_n):
    kernel = start_kernel()
    kernel.store.parent.mkdir(parents=True)
    kernel.store.write_text("my essay " * 100)
    kernel.load()
    run = kernel.run(sum_to_n())
    assert run.errors == ["AssertionError"]
    assert "is damaged" in run.printed
    assert run.printed.count("\n") == 1
    assert kernel.run("sum_to_n(3)").value == "3"
    assert kernel.store.read_text() == "my essay " * 100


@pytest.mark.parametrize(
    ("environment", "first_cell"),
    [
        ({"NBGRADER_EXECUTION": "autograde"}, "pass"),
        (
            {},
            OTTER_GRADING,
        ),
    ],
    ids=["nbgrader", "otter"],
)
def test_nothing_is_shown_stored_or_started_while_grading(start_kernel, sum_to_n, environment, first_cell):
    kernel = start_kernel(**environment)
    kernel.run(first_cell)
    kernel.load()
    run = kernel.run(sum_to_n() + "\nprint('past the failed assert')")
    assert (run.errors, run.of("stream"), run.panel) == (["AssertionError"], [], "")
    assert kernel.run("%tutor hint the range stops early").of("stream") == []
    assert kernel.run("import psutil; psutil.Process().children()").value == "[]"
    assert not kernel.store.exists()


def test_a_doctest_can_await(kernel):
    run = kernel.run('%%tutor\nasync def one():\n    """\n    >>> await one()\n    1\n    """\n    return 1')
    assert "These checks pass" in run.panel


def test_a_coroutine_that_was_never_awaited_does_not_point_at_the_tutor(kernel):
    run = kernel.run("%%tutor\nasync def one():\n    return 1\nassert one() == 1")
    assert "got <coroutine" in run.panel
    assert "hinttutor" not in run.stream("stderr")
