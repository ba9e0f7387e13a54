"""What a student is shown after the fix, and what a hint says of code with an unusual shape."""

import pytest

TABLE = "import pandas as pd\ndays = pd.DataFrame({'day': [5, 6, 7], 'mm': ['0', '2', '9']})"


def review(kernel, text="no idea why"):
    shown = kernel.run(f"%tutor explain {text}").printed
    shown += kernel.run("%tutor answer idk").printed if "%tutor answer" in shown else ""
    return [" ".join(line.split()) for line in shown.splitlines()]


def test_the_runs_part_where_a_reworded_test_first_goes_another_way(kernel):
    cell = (
        "%%tutor\ndef place(x, items):\n    for i, item in enumerate(items):\n        if x < item:\n"
        "            return i\n    return len(items)\nassert place(limit, [1, 2, 5, 8]) == 2"
    )
    kernel.run("import random\nlimit = random.choice([5])")
    kernel.run(cell)
    kernel.run(cell.replace("x < item", "x <= item"))
    shown = review(kernel)
    assert [line for line in shown if line.startswith("old run")][:2] == [
        "old run: i = 2, item = 5 | new run: i = 2, item = 5",
        "old run: x < item is false | new run: x <= item is true",
    ]
    assert "you changed `if x < item:` to `if x <= item:`" in shown[-1]


def test_an_edit_to_a_line_that_the_failing_run_did_not_use_is_shown_as_that_edit(kernel):
    first, second = "rate = 3\nstuff = [1, 2]", "print(rate * len(prices))"
    kernel.run("%tutor on")
    for cell in first, first.replace("stuff", "prices"):
        kernel.run(cell, cell="first")
        kernel.run(second, cell="second")
    assert "you changed `stuff = [1, 2]` to `prices = [1, 2]`" in review(kernel)[-1]


def test_lines_that_an_edit_only_brings_into_use_are_not_shown_as_changed(kernel):
    cell = "raw = [1, 2]\nscaled = [n * 2 for n in raw]\ntotal = sum(raw)\nnote = 'a'"
    kernel.run("%tutor on")
    for version in cell, cell.replace("sum(raw)", "sum(scaled)").replace("'a'", "'b'"):
        kernel.run(version, cell="work")
        kernel.run("assert total == 6", cell="test")
    shown = "\n".join(review(kernel))
    assert "you changed `total = sum(raw)` to `total = sum(scaled)`" in shown
    assert "n * 2" not in shown
    assert "note" not in shown


def test_a_moved_line_is_shown_with_the_lines_that_it_passes(kernel):
    lines = ["for n in items:", "    total = 0", "    total += n"]
    for body in lines, ["total = 0", lines[0], lines[2]]:
        code = "\n    ".join(["%%tutor\ndef add_up(items):", *body, "return total"])
        kernel.run(f"{code}\nassert add_up([1, 2]) == 3")
    shown = review(kernel)
    start = shown.index("line 3, before:")
    assert shown[start + 1 : start + 6] == [lines[0], "total = 0", "and after:", "total = 0", lines[0]]


def test_a_cell_is_not_named_after_the_variable_of_its_loop(kernel):
    kernel.run("%tutor on")
    kernel.run("ages = {}\nfor name in 'ab':\n    ages[name] = None", cell="make")
    panel = kernel.run("total = 0\nfor age in ages.values():\n    total += age", cell="add").panel
    assert panel.startswith("total:")
    assert all("`name`" not in cell["label"] for cell in kernel.events("ran")[-1]["cells"])


def test_a_crashed_run_is_compared_only_as_far_as_it_got(kernel):
    cell = "days['mm'] = days['mm'].str.strip()\ndays['cm'] = days['mm'] / 10"
    kernel.run("%tutor on")
    kernel.run(TABLE, cell="read")
    kernel.run(cell, cell="work")
    kernel.run(cell.replace("str.strip()", "astype(int)"), cell="work")
    first, last = (line for line in review(kernel) if line.startswith("old run"))
    assert "2 columns, with text under mm | new run:" in first
    assert first.endswith("2 columns, with whole numbers under mm")
    assert last.startswith("old run: an error | new run: days is a table of 3 rows and 3 columns")


@pytest.mark.parametrize(
    ("code", "said", "unsaid"),
    [
        (
            "def f(n):\n    j = n\n    while j > 2:\n        j -= 1\nassert f(4) == 2",
            "None",
            "Look at `j -= 1`",
        ),
        ("def f(n):\n    while True:\n        n += 1\nassert f(4) == 2", "loop", "each variable in it"),
        ("def f(n): return n * 3\nassert f(4) == 8", "`f(4)`", "second time"),
    ],
)
def test_a_second_hint_suits_the_shape_of_the_code(kernel, code, said, unsaid):
    kernel.run("%config HintTutor.time_limit = 1")
    kernel.run(f"%%tutor\n{code}")
    kernel.run("%tutor hint the value is off")
    for attempt in 1, 2:
        kernel.run(f"%%tutor\n{code}".replace("\nassert", f"\nf.tag = {attempt}\nassert"))
    hints = [kernel.run(f"%tutor hint my theory number {n} is the loop").printed for n in ("one", "two")]
    assert all("Level 2" in hint and unsaid not in hint for hint in hints)
    assert said in hints[0]


def test_a_hint_on_a_check_that_the_cell_never_reached_says_that_it_is_another(kernel):
    kernel.run("%tutor on")
    kernel.run("def total(n):\n    return sum(range(n))")
    kernel.run("assert total(100) == 5050\nassert total(1) == 1")
    assert (
        "Another check fails too: `total(1)` gives `0`"
        in kernel.run("%tutor hint it adds too little").printed
    )


def test_a_cell_that_makes_one_column_is_named_after_that(kernel):
    kernel.run("%tutor on")
    for cell in TABLE, "days['wet'] = days['mm']", "days['wet'] / 10":
        kernel.run(cell)
    assert "the cell that sets `days['wet']`" in [one["label"] for one in kernel.events("ran")[-1]["cells"]]


def test_a_cell_of_imports_is_named_after_one_of_them(kernel):
    kernel.run("%tutor on")
    for cell in "import json", "import math", "math.sqrt(json.loads('-1'))":
        kernel.run(cell)
    labels = [one["label"] for one in kernel.events("ran")[-1]["cells"]]
    assert labels[:2] == ["the cell that imports `json`", "the cell that imports `math`"]
