"""Cells that were skipped, failed, ran twice, ran out of order or were edited since."""

import json

import pytest

READ = "import pandas as pd\ndf = pd.DataFrame({'port': ['Oban', 'Uig'], 'cars': [4, 7]})"
ADD = "# Fares\nrate = 3\ndf['fare'] = df['cars'] * rate"
USE = "df['fare'].sum()"
TOTAL = "def total(n):\n    return n * (n + 1) // 2"
MODEL = "class Model:\n    def fit(self, xs):\n        self.top = max(xs)"


class Student:
    """Works a notebook whose cells the kernel knows from the `editor`, as `saved`, or only as they run."""

    def __init__(self, kernel, cells, source="editor"):
        self.kernel, self.cells, self.source = kernel, list(cells), source
        kernel.run("%tutor on")
        self.save()

    def save(self):
        if self.source == "saved":
            cells = [{"cell_type": "code", "id": f"c{n}", "source": t} for n, t in enumerate(self.cells)]
            (self.kernel.folder / "work.ipynb").write_text(json.dumps({"cells": cells}))

    def run(self, *order):
        shown = [[f"c{n}", text] for n, text in enumerate(self.cells)] if self.source == "editor" else []
        return [self.kernel.run(self.cells[n], cell=f"c{n}", editor=shown) for n in order][-1]

    def ask(self):
        """The hint, and the diagnosis as pattern, basis and code."""
        hint = self.kernel.run("%tutor hint something about the cells went astray").printed
        found = self.kernel.events("diagnosed")[-1]
        place, cells = found["place"], self.kernel.events("ran")[-1]["cells"]
        assert place["code"] in cells[place["cell"]]["source"].split("\n")[place["line"] - 1]
        return hint, (found["pattern"], found["basis"], place["code"])


@pytest.fixture
def with_a_file(start_kernel, tmp_path):
    kernel = start_kernel(JPY_SESSION_NAME=str(tmp_path / "work.ipynb"))
    kernel.load()
    return kernel


LAPSES = {
    "a skipped cell": ([READ, "cars = df['cars']", "cars.sum()"], [0, 2], "cars = df['cars']", "has not run"),
    "a skipped import": (
        ["import json\nimport math", "math.sqrt(2)"],
        [1],
        "import math",
        "the cell that imports `math`",
    ),
    "a skipped star": (["from cmath import *", "phase(1j)"], [1], "from cmath import *", "has not run"),
    "a skipped column": ([READ, ADD, USE], [0, 2], "df['fare'] = df['cars'] * rate", "has not run"),
    "a skipped answer": ([TOTAL, "assert total(3) == 6"], [1], "def total(n):", "has not run"),
    "a skipped step under a test": (
        [READ, "df = df[df.cars > 5]", "assert len(df) == 1"],
        [0, 2],
        "df = df[df.cars > 5]",
        "has not run",
    ),
    "a skipped cell behind a failed one": (
        ["a = 1", "b = a + 1", "c = b + 1"],
        [1, 2],
        "a = 1",
        "has not run",
    ),
    "under the magic": (["a = 1", "%%tutor\nb = a + 1\nassert b == 2"], [1], "a = 1", "has not run"),
    "a failed cell": (["a = [][0]\nb = 2", "c = b + 1"], [0, 1], "a = [][0]", "stopped with an error"),
    "a failed answer": (["a = [][0]\nb = 2", "print(b)"], [0, 1], "a = [][0]", "stopped with an error"),
    "an unreadable cell": (["a = 1\nb = (2 +)", "c = a + 1"], [0, 1], "b = (2 +)", "stopped with an error"),
    "a failed column": (
        [READ, "df['fare'] = df['Cars'] * 3", USE],
        [0, 1, 2],
        "df['fare'] = df['Cars'] * 3",
        "stopped with an error",
    ),
    "itself run twice": (
        [READ, "df = df.dropna()\ndf = df.drop(columns='port')"],
        [0, 1, 1],
        "df = df.drop(columns='port')",
        "more than once",
    ),
    "another run twice": (
        [READ, "df['cars'] = df['cars'] * 2\ndf = df.dropna()", "assert df['cars'].sum() == 22"],
        [0, 1, 1, 2],
        "df['cars'] = df['cars'] * 2",
        "more than once",
    ),
    "made again": (
        [MODEL, "model = Model()", "model.fit([1, 2])", "model.top"],
        [0, 1, 2, 1, 3],
        "model = Model()",
        "after a later cell",
    ),
    "changed further down": (
        [READ, "ports = df['port']", "df = df.drop(columns='port')"],
        [0, 1, 2, 1],
        "df = df.drop(columns='port')",
        "comes after this one",
    ),
    "run early": (
        ["limit = 5", "over = [n for n in (4, 7) if n > limit]", "limit = 30", "assert over == [7]"],
        [0, 2, 1, 3],
        "limit = 30",
        "a run from the top would not",
    ),
    "run twice, with the loss below the line that fails": (
        [READ, "ports = df['port']\ndf = df.drop(columns='port')"],
        [0, 1, 1],
        "df = df.drop(columns='port')",
        "more than once",
    ),
    "a built-in": (["list = [1]", "pair = list('ab')"], [0, 1], "list = [1]", "until you restart"),
    "a module": (
        ["import json", "json = {}", "json.dumps(1)"],
        [0, 1, 2],
        "json = {}",
        "imported or defined",
    ),
    "a function": (
        [TOTAL, "total = total(3)", "n = total(4)"],
        [0, 1, 2],
        "total = total(3)",
        "another cell",
    ),
}


@pytest.mark.parametrize(("cells", "order", "line", "words"), LAPSES.values(), ids=LAPSES)
def test_the_line_at_the_root_is_told(kernel, cells, order, line, words):
    student = Student(kernel, cells)
    assert "I think the bug is" in student.run(*order).panel
    hint, found = student.ask()
    assert found == ("shadowed_name" if "no longer means" in hint else "stale_state", "observed", line)
    assert words in hint
    assert ("restart" in hint.lower()) is ("restart" in words)


@pytest.mark.parametrize("case", ["a failed cell", "itself run twice", "made again", "changed further down"])
def test_the_runs_alone_show_it(kernel, case):
    cells, order, line, _ = LAPSES[case]
    student = Student(kernel, cells, "runs")
    student.run(*order)
    assert student.ask()[1] == ("stale_state", "observed", line)


def test_a_cell_that_was_edited_and_not_run(kernel):
    student = Student(kernel, [READ, ADD.replace("'fare'", "'far'"), USE])
    student.run(0, 1)
    student.cells[1] = ADD
    student.run(2)
    hint, found = student.ask()
    assert found == ("stale_state", "observed", "df['fare'] = df['cars'] * rate")
    assert "You have edited the cell that sets `df['fare']`" in hint


def test_a_cell_that_was_not_run_again_after_its_input_changed(kernel):
    student = Student(kernel, ["rate = 2", "fare = rate * 4", "assert fare == 12"])
    student.run(0, 1)
    student.cells[0] = "rate = 3"
    student.run(0, 2)
    assert student.ask()[1] == ("stale_state", "observed", "rate = 3")


def test_the_effect_of_a_line_that_is_gone(kernel):
    student = Student(kernel, [READ, "del df['port']", "df['port']"])
    student.run(0, 1)
    student.cells[1] = "df.head()"
    student.run(1, 2)
    hint, found = student.ask()
    assert found == ("stale_state", "observed", "df['port']")
    assert "since edited or deleted" in hint


def test_a_replaced_attribute_outlives_its_line(start_kernel):
    kernel = start_kernel()
    kernel.load()
    student = Student(kernel, ["import textwrap", "textwrap.fill = 'Fares'", "textwrap.fill('Ports')"])
    student.run(0, 1, 2)
    hint, found = student.ask()
    assert (found, "until you restart it" in hint) == (("shadowed_name", "observed", student.cells[1]), True)
    student.cells[1] = "textwrap.fill('Fares')"
    student.run(1)
    assert "even if the line is gone. Only a restart" in student.ask()[0]


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        ([READ, ADD, "df['fair'].sum()"], [0, 2]),
        ([READ, "df = df.dropna()", "df['Cars']"], [0, 1, 1, 2]),
        ([READ, "df['twice'] = df['Cars'] * 2", "df['Cars'].sum()"], [0, 1, 2]),
        (["import math", "math.pi()"], [0, 1]),
        (["count += 1", "count = 0"], [0]),
    ],
)
def test_what_also_fails_from_the_top_is_a_bug_in_the_code(kernel, cells, order):
    student = Student(kernel, cells)
    student.run(*order)
    assert student.ask()[1][0] != "stale_state"


@pytest.mark.parametrize("last", ["n = total(3)", "print(total(3))", "assert total(3) == 6"])
def test_running_the_missing_cell_counts_as_stale_state(kernel, last):
    student = Student(kernel, [TOTAL, last])
    student.run(1)
    student.ask()
    assert "why did the bug happen" in student.run(0, 1).panel
    assert kernel.run("%tutor explain I forgot to run the cell that defines total").printed.startswith("Expl")
    assert "stale state" in kernel.run("%tutor weak-spots").panel.lower()


def test_a_line_that_is_only_shown_makes_no_attempt(kernel):
    student = Student(kernel, [READ, ADD, USE])
    student.run(0, 2)
    student.cells[1] = ADD.replace("* rate", "+ rate")
    student.run(2)
    assert student.ask()[1] == ("stale_state", "observed", "df['fare'] = df['cars'] + rate")
    assert kernel.status()["attempts"] == 1


def test_a_saved_copy_is_quoted_as_one(with_a_file):
    student = Student(with_a_file, [READ, ADD, USE], "saved")
    student.run(0, 2)
    hint, found = student.ask()
    assert found == ("stale_state", "observed", "df['fare'] = df['cars'] * rate")
    assert "as last saved" in hint


def test_a_run_since_the_last_save_is_what_counts(with_a_file):
    student = Student(with_a_file, [READ, ADD, USE], "saved")
    student.cells[1] = ADD.replace("'fare'", "'far'")
    student.run(0, 1, 2)
    assert student.ask()[1][0] != "stale_state"
