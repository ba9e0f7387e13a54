"""Real course notebooks in watch mode, unchanged but for the answers."""

import shutil

import nbformat
import pytest

SQUARES = """\
def squares(n):
    if n < 1:
        raise ValueError
    return [i ** 2 for i in range(1, n + 1)]"""
SUM_OF_SQUARES = """\
def sum_of_squares(n):
    total = 0
    for square in squares(n):
        total += square
    return total"""
FIBERATOR = """\
def fiberator():
    x, y = 0, 1
    while True:
        yield x
        x, y = y, x + y"""
FLAVORS = """\
flavors = ["chocolate", "vanilla", "strawberry", "mint", "mint"]
data = pd.DataFrame({"flavor": flavors, "price": [1, 2, 3, 4, 4]})
groups = data.groupby("flavor")
price_by_flavor = groups["price"].mean()
price_by_flavor"""

# A right answer, with the slip that makes it wrong. LDSSA's are by the index of their cell.
NBGRADER = [(SQUARES, "n + 1", "n"), (SUM_OF_SQUARES, "+=", "=")]
OTTER = [
    ("def square(x):\n    result = x**2\n    return result", "x**2", "x*2"),
    (FIBERATOR, "yield x", "yield y"),
    (FLAVORS, ".mean()", ".mean"),
]
LDSSA = {
    3: ("def print_hello():\n    print('Hello')", "Hello", "hello"),
    6: ("def fun_adding_numbers(a, b):\n    # a + b\n    return a + b", "return a + b", "return a - b"),
    10: ("def fun_multiplying_numbers(a, b):\n    return a * b", "return a * b", "print(a * b)"),
    13: (
        "def fun_multiplying_numbers_with_a_twist(a, b):\n    result = 0\n    for _ in range(b):\n"
        "        result += a\n    return result",
        "range(b)",
        "range(1, b)",
    ),
    16: ("def concat_strings(a, b=' best'):\n    return a + b", "a + b", "b + a"),
    19: (
        "def convert_to_int_and_add(a, b):\n    a = int(a)\n    b = int(b)\n    return a + b",
        "b = int",
        "int",
    ),
    22: (
        "def two_step(a, b, c, d):\n    step1 = a * b\n    step2 = c / d\n    result = step1 + step2\n"
        "    if result > 20:\n        result -= 10\n    return result",
        "-= 10",
        "+= 10",
    ),
    25: (
        "def holla(a, b, c, d, e):\n    out1 = fun_adding_numbers(a, b)\n"
        "    out2 = fun_multiplying_numbers(c, d)\n"
        "    out3 = two_step(b, c, d, e)\n    return out1 + out2 + out3",
        "numbers(c, d)",
        "numbers(c, e)",
    ),
    28: ("def add_and_print(a, b):\n    print(a + b)\n    return 5", "print(a + b)", "print(a - b)"),
    31: (
        "def prepare_list(l):\n    kept = []\n    for x in l:\n        if isinstance(x, (int, float)):\n"
        "            kept.append(x)\n    return kept",
        "if is",
        "if not is",
    ),
    34: (
        "def list_calc(l):\n    numbers = prepare_list(l)\n    if not numbers:\n        return 0\n"
        "    return sum(numbers) * numbers[-1]",
        "[-1]",
        "[0]",
    ),
}


@pytest.fixture
def open_notebook(shared, start_kernel, tmp_path):
    def open_it(name, *, is_named=True):
        path = shutil.copy(shared / "courses" / name, tmp_path / name.partition("/")[2])
        kernel = start_kernel(**{"JPY_SESSION_NAME": str(path)} if is_named else {})
        kernel.load()
        kernel.run("%tutor on")
        cells = enumerate(nbformat.read(path, 4).cells)
        return kernel, {index: cell.source for index, cell in cells if cell.cell_type == "code"}

    return open_it


def debug(kernel, answer, tests, basis="proven"):
    """Gets the answer wrong, is shown the line, and mends it."""
    right, old, new = answer
    wrong = right.replace(old, new)
    line = right[: right.index(old)].count("\n") + 1
    assert kernel.run(wrong).panel == ""
    panels = [kernel.run(test).panel for test in tests]
    assert "I think the bug is because" in "".join(panels), wrong
    assert kernel.diagnosed() == (basis, line), wrong
    cell = kernel.events("diagnosed")[-1]["place"]["cell"]
    assert (
        kernel.events("ran")[-1]["cells"][cell]["source"].split("\n")[line - 1] == wrong.split("\n")[line - 1]
    )
    runs = [kernel.run(text) for text in (right, *tests, *tests)]
    assert [run.panel.count("why did the bug happen") for run in runs if run.panel] == [1], right
    assert {run.status for run in runs} == {"ok"}
    assert not any("Hint Tutor" in run.printed or run.stream("stderr") for run in runs)


def cells_after(cells, index, count):
    return [source for other, source in cells.items() if other > index][:count]


@pytest.mark.parametrize("name", ["source", "release", "submitted"])
def test_nbgrader(open_notebook, name):
    kernel, cells = open_notebook(f"nbgrader/{name}.ipynb", is_named=name != "submitted")
    answers = [index for index, source in cells.items() if source.startswith("def s")]
    for index, answer in zip(answers, NBGRADER, strict=True):
        debug(kernel, answer, cells_after(cells, index, 3))
    assert kernel.status()["exercise"] == "sum_of_squares"


@pytest.mark.parametrize("is_named", [True, False], ids=["in JupyterLab", "with no notebook file"])
def test_ldssa(open_notebook, is_named):
    kernel, cells = open_notebook("ldssa/functions.ipynb", is_named=is_named)
    kernel.run(cells[1])
    for index, answer in LDSSA.items():
        if is_named:
            assert kernel.run(cells[index]).panel == ""
            assert "Not started" in kernel.run(cells[index + 1]).panel
        if is_named or index in (3, 28):
            debug(kernel, answer, [cells[index + 1]])


def test_otter_release(open_notebook, graders):
    kernel, cells = open_notebook("otter/demo.ipynb")
    for index in 0, 2:
        assert kernel.run(cells[index]).status == "ok"
    for number, (index, answer) in enumerate(zip((4, 7, 10), OTTER, strict=True), 1):
        kernel.run(cells[index])
        assert f"q{number}: Not started" in kernel.run(cells[index + 1]).panel
        if number == 1:  # Its released tests try only 0 and 1.
            answer = answer[0], "return result", "print(result)"
        # Many small changes make a generator start with 0 and 1.
        debug(kernel, answer, [cells[index + 1]], "rule" if number == 2 else "proven")


def test_otter_source(open_notebook, graders):
    """Its tests are plain cells, and only those that assert or raise can fail."""
    kernel, cells = open_notebook("otter/source.ipynb")
    kernel.run(cells[2])
    debug(kernel, (OTTER[0][0], "return result", "return reslt"), [cells[9], cells[10]], "observed")
    debug(kernel, OTTER[1], [cells[20], cells[21]], "rule")
    debug(kernel, OTTER[2], [cells[31], cells[32], cells[33]])
