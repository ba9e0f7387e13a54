"""Which exercise a cell is, in a kernel that is told the cells' ids as JupyterLab tells them."""

import json

import pytest
from click.testing import CliRunner
from notebook_files import answer, cell, graded, notebook_bytes, write_files

from hinttutor_ext.cli.import_ import command as import_command

PAST = "got you past it"
SCORES = "scores = [3, 4, 5]\n"
TOTAL = "def total(n):\n    return sum(range({}))\n"
BUGGY, RIGHT = TOTAL.format("n"), TOTAL.format("n + 1")


@pytest.fixture(params=["%%tutor\n", ""], ids=["tutored", "watched"])
def run(request, kernel):
    kernel.run("%tutor on" if not request.param else "pass")
    return lambda code, cell=None, **options: kernel.run(request.param + code, cell=cell, **options)


@pytest.fixture
def open_notebook(start_kernel, tmp_path):
    def open_it(name):
        kernel = start_kernel(JPY_SESSION_NAME=str(tmp_path / name))
        kernel.load()
        kernel.run("%tutor on")
        return kernel

    return open_it


def with_ids(*cells, **metadata):
    notebook = json.loads(notebook_bytes(*cells, **metadata))
    for number, one in enumerate(notebook["cells"]):
        one["id"] = f"c{number}"
    return json.dumps(notebook).encode()


def otter_notebook(name, starter, case):
    test = {"name": "q1", "suites": [{"cases": [{"code": f">>> {case}\nTrue", "hidden": False}]}]}
    setup = f"import otter\ngrader = otter.Notebook({name!r})"
    return with_ids(setup, starter, "grader.check('q1')", otter={"OK_FORMAT": True, "tests": {"q1": test}})


def import_notebook(path):
    assert CliRunner().invoke(import_command, [str(path), "--out", str(path.parent)]).exit_code == 0


@pytest.mark.parametrize("ids", [("a", "b"), (None, None)], ids=["with ids", "without"])
def test_a_cell_that_shares_data_with_another_does_not_end_its_failure(kernel, run, ids):
    run(SCORES + "print(scores[3])", ids[0])
    assert PAST not in run(SCORES + "print(sum(scores))", ids[1]).panel
    assert PAST in run(SCORES + "print(scores[2])", ids[0]).panel


def test_two_cells_that_set_one_variable_are_two_exercises(run):
    run("result = 1 / 0", "a")
    assert PAST not in run("result = 1 / 2", "b").panel


@pytest.mark.parametrize(
    ("before", "after", "cell"),
    [
        ("age = 20\nprint('I am ' + age)", "age = 20\nage_text = str(age)\nprint('I am ' + age_text)", "a"),
        ("age = 20\nprint('I am ' + age)", "age = 20\nage_text = str(age)\nprint('I am ' + age_text)", None),
        ("n = int('3.5')", "price = float('3.5')", "a"),
        ("print(1 + '1')", "2", "a"),
    ],
)
def test_an_edit_keeps_the_exercise(kernel, run, before, after, cell):
    run(before, cell)
    assert PAST in run(after, cell).panel
    assert "still open" not in kernel.run("%tutor weak-spots").panel


def test_a_second_try_in_a_new_cell_is_the_same_exercise(run):
    run(BUGGY + "assert total(3) == 6", "a")
    assert PAST in run(RIGHT + "assert total(3) == 6", "b").panel


def test_one_cell_may_hold_two_answers_with_a_test_cell_each(kernel):
    kernel.run("%tutor on")
    kernel.run(BUGGY + "def twice(n):\n    return 2 * n", cell="a")
    kernel.run("assert total(3) == 6", cell="b")
    kernel.run("assert twice(3) == 6", cell="c")
    assert (kernel.status()["exercise"], kernel.status()["state"]) == ("twice", "passing")


@pytest.mark.parametrize("code", ["%%tutor\n" + BUGGY + "assert total(3) == 6", SCORES + "scores[3]"])
def test_a_renamed_notebook_keeps_its_hints_and_a_copy_starts_afresh(open_notebook, tmp_path, code):
    write_files(tmp_path, {"old.ipynb": with_ids(code)})
    first = open_notebook("old.ipynb")
    first.run(code, cell="c0")
    first.run("%tutor hint it stops too early")
    (tmp_path / "old.ipynb").rename(tmp_path / "new.ipynb")
    write_files(tmp_path, {"copy.ipynb": with_ids(code)})
    for name, hints in ("new.ipynb", 1), ("copy.ipynb", 0):
        kernel = open_notebook(name)
        kernel.run(code, cell="c0")
        assert len(kernel.status()["hints"]) == hints


def test_a_fix_that_comes_straight_after_a_restart_is_noticed(open_notebook):
    open_notebook("a.ipynb").run(SCORES + "scores[3]", cell="c0")
    assert PAST in open_notebook("a.ipynb").run(SCORES + "scores[2]", cell="c0").panel


def test_an_imported_question_is_only_its_own_notebooks(open_notebook, tmp_path, graders):
    one = otter_notebook("one.ipynb", "def total(n):\n    ...", "total(3) == 6")
    two = otter_notebook("two.ipynb", "def half(n):\n    ...", "half(3) == 1.5")
    import_notebook(write_files(tmp_path, {"one.ipynb": one, "two.ipynb": two}) / "one.ipynb")
    sheet = tmp_path / "exercises/q1.toml"
    sheet.write_text("exam = true\n" + sheet.read_text())  # Above the stamp that names its notebook.
    first, second = open_notebook("one.ipynb"), open_notebook("two.ipynb")
    first.run(BUGGY, cell="c1")
    assert "turned hints off" in first.run("assert total(1) == 1", cell="own").panel
    for number, code in enumerate(
        ["import otter\ngrader = otter.Notebook('two.ipynb')", "def half(n):\n    return n // 2"]
    ):
        second.run(code, cell=f"c{number}")
    assert "I think the bug is" in second.run("grader.check('q1')", cell="c2").panel
    assert (second.status()["exercise"], second.status()["attempts"]) == ("q1", 1)


@pytest.mark.parametrize("name", ["ps.ipynb", ""], ids=["in JupyterLab", "with no notebook file"])
def test_an_exam_holds_whatever_the_cell_is_called_and_for_its_callers(start_kernel, tmp_path, name):
    mean = "def mean(n):\n    return total(n) / n"
    tests = "assert total(3) == 6", "assert mean(3) == 2"
    notebook = with_ids(
        answer(RIGHT, "part_a"), graded(tests[0]), answer(mean, "part_b"), graded(tests[1]), cell("x = 1")
    )
    import_notebook(write_files(tmp_path, {"ps.ipynb": notebook}) / "ps.ipynb")
    sheet = tmp_path / "exercises/part_a.toml"
    sheet.write_text(sheet.read_text().replace("format = 1", "exam = true"))
    kernel = start_kernel(JPY_SESSION_NAME=name)
    kernel.load()
    kernel.run("%tutor on")
    for number, code, exercise in (0, BUGGY, "part_a"), (2, mean, "part_b"):
        kernel.run(code, cell=f"c{number}")
        assert "turned hints off" in kernel.run(tests[number // 2], cell=f"c{number + 1}").panel
        assert kernel.status()["exercise"] == exercise
    assert "turned hints off" in kernel.run(f"%%tutor\n{BUGGY}assert total(1) == 1", cell="new").panel
    assert kernel.events("diagnosed") == []


def test_a_test_cell_that_turns_to_another_function_ends_no_failure(kernel):
    kernel.run("%tutor on")
    kernel.run("def ab(x):\n    return x", cell="a")
    kernel.run("def neg(x):\n    return -x", cell="b")
    kernel.run("assert ab(-2) == 2", cell="t")
    assert PAST not in kernel.run("assert neg(2) == -2", cell="t").panel
    assert kernel.status()["exercise"] == "neg"
    kernel.run("def ab(x):\n    return abs(x)", cell="a")
    assert PAST in kernel.run("assert ab(-3) == 3", cell="u").panel


AREA = "def {0}(w, h):\n    return w {1} h\nassert {0}(2, 3) == {2}"


@pytest.mark.parametrize("cell", ["a", "b"], ids=["the cell", "a copy of it"])
def test_a_cell_that_is_overwritten_with_another_function_is_another_exercise(kernel, run, cell):
    for one in "a", cell:
        run(AREA.format("area", "+", 6), one)
    assert PAST not in run(AREA.format("perim", "* 2 + 2 *", 10), cell).panel
    assert kernel.status()["exercise"] == "perim"
    assert PAST in run(AREA.format("area", "*", 6), "a").panel


@pytest.mark.parametrize("renamed", [("size", "+", 7), ("size", "-", 6)], ids=["its body", "its check"])
def test_a_renamed_function_that_keeps_something_keeps_its_exercise(kernel, run, renamed):
    run(AREA.format("area", "+", 6), "a")
    run(AREA.format(*renamed), "a")
    assert kernel.status()["exercise"] == "area"
