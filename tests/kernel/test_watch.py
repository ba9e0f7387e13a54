"""Watch mode: which cell holds the answer, and when the tutor speaks."""

import hashlib
import json

import pytest

from hinttutor_ext.tutor.store.log import Store

TOTAL = "def total(n):\n    result = 0\n    for i in range({}):\n        result += i\n    return result"
BUGGY, RIGHT = TOTAL.format("n"), TOTAL.format("n + 1")
EASY, HARD = "assert total(0) == 0", "assert total(3) == 6\nassert total(1) == 1"
DIGEST = "import hashlib\ndef _hash(value):\n    return hashlib.sha256(str(value).encode()).hexdigest()"


@pytest.fixture
def watched(kernel):
    run = kernel.run("%tutor on")
    assert (run.status, run.printed, run.panel) == ("ok", "", "")
    return kernel


def run_all(kernel, *cells):
    """What the last cell did."""
    return [kernel.run(cell) for cell in cells][-1]


def bug_of(kernel):
    """The basis of the latest diagnosis, and the text of its line."""
    basis, line = kernel.diagnosed()
    cell = kernel.events("ran")[-1]["cells"][kernel.events("diagnosed")[-1]["place"]["cell"]]
    return basis, cell["source"].split("\n")[line - 1].strip()


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        (["team = ['a']", "spare = team\nspare[0] = 'b'"], "spare = team"),
        (
            [
                "def plus(xs):\n    new = xs\n    new.append(1)\n    return new",
                "team = ['a']\nmore = plus(team)",
            ],
            "new = xs",
        ),
    ],
)
def test_a_list_that_was_changed_through_another_name_is_no_bare_answer(watched, cells, line):
    for number, cell in enumerate([*cells, "assert team == ['a']"]):
        run = watched.run(cell, cell=f"cell-{number}")
    assert "team: expected ['a']" in run.panel
    assert bug_of(watched)[1] == line


def test_a_count_that_a_function_cannot_reach_is_a_matter_of_scope(watched):
    run_all(watched, "sold = 0\ndef sell():\n    sold += 1", "sell()")
    watched.diagnosed()
    assert watched.events("diagnosed")[-1]["pattern"] == "scope"


def test_the_ladder_climbs_over_two_test_cells_and_the_pass_is_told_once(watched):
    run = run_all(watched, "\n" + BUGGY, EASY, HARD)
    assert "total(3): expected 6, got 3" in run.panel
    watched.run("%tutor hint the range stops early")
    for bounds in "0, n", "1, n":
        assert run_all(watched, "\n" + TOTAL.format(bounds), EASY).panel == ""
        watched.run(HARD)
    hint = watched.run("%tutor hint the last number is never added").printed
    assert "line 4 of the cell that defines `total`" in hint.replace("Line", "line")
    assert (watched.status()["attempts"], watched.status()["hints"][-1]["line"]) == (3, 4)
    assert run_all(watched, RIGHT, EASY).panel == ""
    assert "why did the bug happen" in watched.run(HARD).panel
    assert watched.run(HARD).panel == ""
    assert watched.run("%tutor explain range leaves out its end value").printed.startswith("Explained")


def test_passing_an_easier_cell_first_does_not_skip_the_timer(watched):
    run_all(watched, "%config HintTutor.struggle_minutes = 5", BUGGY, EASY, HARD)
    assert watched.status()["seconds_left"] > 0


def test_after_a_restart_only_the_check_that_failed_ends_the_failure(watched):
    run_all(watched, BUGGY, HARD, "%reload_ext hinttutor_ext", "%tutor on")
    assert run_all(watched, TOTAL.format("1, n"), EASY).panel == ""
    assert "why did the bug happen" in run_all(watched, RIGHT, HARD).panel


def test_a_cell_runs_as_it_would_alone(kernel):
    kernel.run("%config HintTutor.time_limit = 0.01\nimport time\ncalls = []")
    kernel.run("def slow(n):\n    time.sleep(0.1)\n    calls.append(n)\n    return n")
    test = "print('before')\nassert slow(1) == 2, 'why'\nassert slow(2) == 2\nprint('after')"
    alone, watched = kernel.run(test), run_all(kernel, "%tutor on", test)
    assert (watched.status, watched.printed, watched.of("error")[0]["evalue"]) == ("error", "before\n", "why")
    assert watched.traceback.count("\n") == alone.traceback.count("\n")
    assert (bool(alone.panel), bool(watched.panel), kernel.run("calls").value) == (False, True, "[1, 1]")
    assert run_all(kernel, "%tutor off", test).panel == ""


def test_one_line_in_the_course_file_turns_it_on(start_kernel, tmp_path):
    (tmp_path / "hinttutor.toml").write_text("watch = true")
    (tmp_path / "exercises").mkdir()
    kernel = start_kernel()
    assert "I think the bug is" in run_all(kernel, "%load_ext hinttutor_ext", BUGGY, HARD).panel
    (tmp_path / "exercises" / "total.toml").write_text("exam = true")
    assert "turned hints off" in kernel.run(HARD).panel
    (tmp_path / "hinttutor.toml").write_text("watch = yes")
    assert "hinttutor.toml, line 1" in kernel.run(HARD).printed
    assert kernel.run(EASY).printed == ""
    assert run_all(kernel, "%tutor off", HARD).printed == ""


@pytest.mark.parametrize(
    ("cells", "exercise", "line"),
    [
        pytest.param([f"{BUGGY}\n{HARD}"], "total", "for i in range(n):", id="asserts under the answer"),
        pytest.param(
            ["prices = [2, 4]", "count = len(prices)\nmean = sum(prices) * count", "assert mean == 3"],
            "mean",
            "mean = sum(prices) * count",
            id="a variable",
        ),
        pytest.param(
            ["xs = [2, 4]", "n = len(xs) + 1", "mean = sum(xs) / n", "assert mean == 3\nassert n == 2"],
            "mean",
            "n = len(xs) + 1",
            id="a variable that an earlier cell got wrong",
        ),
        pytest.param(
            ["queue = [3, 5, 7]", "first = queue.pop()\narea = first + first", "assert area == 49"],
            "area",
            "area = first + first",
            id="a variable whose cell changes its input",
        ),
        pytest.param(
            [BUGGY, "def mean(n):\n    return total(n) / n", "assert mean(3) == 2\nassert mean(1) == 1"],
            "mean",
            "for i in range(n):",
            id="an earlier answer",
        ),
        pytest.param(
            ["def top(xs):\n    return min(xs)", "data = [1, 7, 3]", "assert top(data) == 7"],
            "top",
            "return min(xs)",
            id="data that comes after the answer",
        ),
        pytest.param(
            [BUGGY, "got = total(3)\nassert isinstance(got, int)", "assert got == 6\nassert total(1) == 1"],
            "total",
            "for i in range(n):",
            id="a value that an earlier test left",
        ),
        pytest.param(
            [BUGGY, "def test_total():\n    assert total(3) == 6\n    assert total(1) == 1", "test_total()"],
            "total",
            "for i in range(n):",
            id="a test function",
        ),
        pytest.param(
            [BUGGY, "from helpers import check_total", "check_total(total)"],
            "total",
            "for i in range(n):",
            id="a helper from another file",
        ),
        pytest.param(
            [
                "class Box:\n    def size(self):\n        return 2 - 3",
                "box = Box()",
                "assert box.size() == 5",
            ],
            "box",
            "return 2 - 3",
            id="a method",
        ),
        pytest.param([RIGHT.replace("total", "totl"), HARD], "total", "def totl(n):", id="a misspelt name"),
    ],
)
def test_the_line_is_found_in_the_cell_that_holds_it(watched, cells, exercise, line):
    (watched.folder / "helpers.py").write_text("def check_total(f):\n    assert (f(3), f(1)) == (6, 1)\n")
    assert "I think the bug is" in run_all(watched, *cells).panel
    assert (watched.status()["exercise"], *bug_of(watched)) == (exercise, "proven", line)


def test_a_call_that_crashes_gets_a_hint_in_the_function(watched):
    run_all(watched, "def last(xs):\n    return xs[len(xs)]", "print(last([1, 2]))")
    assert (watched.status()["exercise"], *bug_of(watched)) == ("last", "observed", "return xs[len(xs)]")


def test_a_line_that_was_meant_to_change_the_answer_stays_in_it(watched):
    run_all(
        watched, "other = 1\nname = str(other)\nunused = 2\nname.zfill(2)\nprint(name)", "assert name == '01'"
    )
    assert (
        watched.events("ran")[-1]["cells"][-1]["source"]
        == "other = 1\nname = str(other)\n\nname.zfill(2)\n\n"
    )


def test_a_locked_cell_is_not_searched(start_kernel, tmp_path):
    given = "def double(x):\n    return x + 2"
    cell = {"cell_type": "code", "source": given, "metadata": {"nbgrader": {"locked": True}}}
    (tmp_path / "ps.ipynb").write_text(json.dumps({"cells": [cell]}))
    kernel = start_kernel(JPY_SESSION_NAME=str(tmp_path / "ps.ipynb"))
    kernel.load()
    run_all(kernel, "%tutor on", given, "def f(x):\n    return double(x)", "assert f(3) == 6")
    assert bug_of(kernel) == ("rule", "return double(x)")


def test_a_fix_must_keep_the_other_test_cells_passing(watched):
    cells = "def f(a, b):\n    c = a + 1\n    return c * b", "assert f(1, 0) == 0"
    assert run_all(watched, *cells, "import inspect\nassert 'c * b' in inspect.getsource(f)").panel == ""
    watched.run("assert f(2, 3) == 6")
    assert bug_of(watched) == ("proven", "c = a + 1")


@pytest.mark.parametrize(
    "cells",
    [
        ["choice = 'a'", "assert choice == 'b'"],
        [DIGEST, "choice = 'a'", "assert _hash(choice) == '{b}'"],
        [DIGEST, "n = 6", "answer = n * 8", "digest = _hash(answer)\nassert digest == '{forty_two}'"],
        [DIGEST, "def answer(n):\n    return n * 8", "assert _hash(answer(6)) == '{forty_two}'"],
    ],
)
def test_a_choice_or_a_hashed_answer_gets_no_search_and_no_hint(watched, cells):
    digests = {"b": hashlib.sha256(b"b").hexdigest(), "forty_two": hashlib.sha256(b"42").hexdigest()}
    run = run_all(watched, *(cell.format(**digests) for cell in cells))
    assert (run.errors, run.panel) == (["AssertionError"], "")
    assert "a hint could only give it away" in run.printed
    assert watched.events("ran") == []


def test_a_plain_check_beside_a_hashed_one_is_helped_with_alone(watched):
    test = f"assert isinstance(answer, int)\nassert _hash(answer) == '{'f' * 64}'"
    run_all(watched, DIGEST, "n = 12", "answer = n / 4", test)
    assert bug_of(watched) == ("rule", "answer = n / 4")


def test_a_typo_is_explained_in_its_own_cell(watched):
    assert "Python could not read" in watched.run(RIGHT.replace("(n):", "(n)")).panel
    assert "the cell that defines `total` failed" in watched.run(HARD).printed
    assert watched.run(RIGHT).panel == ""
    assert watched.status()["state"] == "unchecked"


def test_an_error_in_the_answers_own_cell_ends_when_that_cell_works(watched):
    assert "IndexError on line 3" in watched.run("\nxs = [1, 2]\nlast = xs[2]").panel
    assert "why did the bug happen" in watched.run("xs = [1, 2]\nlast = xs[1]").panel
    assert watched.run("xs = [1, 2]\nlast = xs[1]").panel == ""


def test_a_call_that_works_does_not_end_a_failing_test(watched):
    run_all(watched, BUGGY, HARD, "total('3')")
    assert run_all(watched, TOTAL.format("1, n"), "total(3)").panel == ""
    assert watched.status()["state"] == "failing"


def test_an_interrupted_test_is_an_endless_loop(watched):
    watched.run("def down(n):\n    print('in', flush=True)\n    while n > 0:\n        n += 1\n    return n")
    run = watched.run("assert down(3) == 0", started=watched.manager.interrupt_kernel)
    assert "still running" in run.panel


@pytest.mark.parametrize(
    "cell",
    [
        "x = 1\nx",
        "assert 1 + 1 == 2",
        "%no_such_magic",
        "%%bash\nexit 1",
        "%%capture\n1 / 0",
        "# YOUR CODE HERE\nraise NotImplementedError()",
        "root(-1)",
        "import sys\nsys.exit(1)",
    ],
)
def test_it_is_quiet_where_there_is_no_bug_to_find(watched, cell):
    watched.run("def root(x):\n    if x < 0:\n        raise ValueError(x)\n    return x ** 0.5")
    run = watched.run(cell)
    assert (run.panel, "Hint Tutor" in run.printed, watched.events("ran")) == ("", False, [])


@pytest.mark.parametrize("later", ["assert first == 4", "print(first)"])
def test_a_crashed_answer_keeps_its_diagnosis_when_a_later_cell_needs_it(watched, later):
    run_all(watched, "xs = [4, 7]", "first = xs[2]")
    crashed = watched.status()["exercise"]
    run, hint = watched.run(later), watched.run("%tutor hint first was never made")
    assert "when it last ran" in (run.printed + run.panel + hint.printed).lower()
    rows = Store(watched.store).export()
    assert sum((row["kind"], row["exercise"]) == ("ran", crashed) for row in rows) == 1


def test_a_check_of_a_name_that_no_cell_defines_gets_help(watched):
    assert "name 'total' is not defined" in watched.run(HARD).panel


def test_otters_test_functions_in_a_folder(watched, graders):
    (watched.folder / "tests").mkdir(exist_ok=True)
    (watched.folder / "tests" / "q1.py").write_text(
        "from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q1'\n"
        "@test_case()\ndef test_small(total):\n    assert total(3) == 6\n    assert total(1) == 1\n"
    )
    run = run_all(watched, "import otter\ngrader = otter.Notebook()", BUGGY, "print(grader.check('q1'))")
    assert (run.status, run.panel[:22]) == ("ok", "q1: 1 of 1 check fails")
    assert bug_of(watched) == ("proven", "for i in range(n):")
    assert (watched.run("grader.check_all()").status, watched.status()["exercise"]) == ("ok", "q1")


def test_otters_failure_on_numpys_true_blames_no_line(watched, graders):
    (watched.folder / "tests").mkdir(exist_ok=True)
    cases = [{"code": ">>> mean == 3\nTrue", "hidden": False, "locked": False}]
    test = {"name": "q9", "points": 1, "suites": [{"cases": cases, "scored": True, "type": "doctest"}]}
    (watched.folder / "tests" / "q9.py").write_text(f"OK_FORMAT = True\ntest = {test!r}")
    start = "import otter\nimport numpy as np\ngrader = otter.Notebook()"
    run = run_all(watched, start, "ages = np.array([2, 4])", "mean = ages.mean()", "grader.check('q9')")
    hint = watched.run("%tutor hint my mean must be off").printed
    found = watched.events("diagnosed")[-1]
    assert (found["pattern"], found["place"]) == ("printed_form", None)
    assert "np.True_" in run.panel
    assert "only the way that it is printed" in hint
    assert "expected 3, got 6.0" in run_all(watched, "mean = ages.sum() / 1", "grader.check('q9')").panel


def test_a_hint_is_rated_by_text(watched):
    assert "no hint to rate" in run_all(watched, BUGGY, HARD, "%tutor hint --helpful").printed
    run_all(watched, "%tutor hint the range stops early", "%tutor hint --unhelpful")
    assert [rating["helpful"] for rating in watched.events("rated")] == [False]


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        (
            ["import numpy as np\nmarks = np.array([7, 8])", "marks[1] = 7.5", "assert marks.sum() == 14.5"],
            "marks = np.array([7, 8])",
        ),
        (["legs = zip([58, 56], 'ab')", "for leg in legs:\n    print(leg)", "min(legs)"], "min(legs)"),
        (
            [
                "def pack(base, extra):\n    bag = base\n    bag.append(extra)\n    return bag",
                "basics = ['map']\nbeach = pack(basics, 'towel')\nski = pack(basics, 'hat')",
                "assert ski == ['map', 'hat']",
            ],
            "bag = base",
        ),
        (["height = 2.4", "area = 3 * hieght"], "area = 3 * hieght"),
    ],
    ids=[
        "a value stored in an array",
        "an iterator used up",
        "a call that changes its argument",
        "a misspelt name",
    ],
)
def test_an_earlier_cell_that_explains_a_failure_is_part_of_the_replay(watched, cells, line):
    run_all(watched, *cells)
    basis, found = bug_of(watched)
    assert (basis in ("proven", "observed"), found) == (True, line)


def test_a_print_after_the_last_assert_is_no_check(watched):
    run_all(watched, "left = 1500 - 2 * 650", "assert left == 850\nprint(left)", "left = 1500 - 650")
    assert "(1 of 1)" in watched.run("assert left == 850\nprint(left)").panel


def test_a_hint_on_a_cell_that_the_tutor_stands_back_from_gives_the_reason(watched):
    run_all(watched, "choice = 'b'", "assert choice == 'c'")
    assert "has no working" in watched.run("%tutor hint is it the letter").printed


def test_a_method_that_was_not_called_does_not_make_the_check_another_exercises(watched):
    check = "label = f'event: {event}'\nassert label == 'event: jumping'"
    for work in "event = 'JUMPING'.lower", "event = 'JUMPING'.lower()":
        watched.run(work, cell="work")
        panel = watched.run(check, cell="check").panel
    assert "why did the bug happen" in panel
