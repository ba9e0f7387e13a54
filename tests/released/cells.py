"""What was typed when the released stores were written, and the notebooks behind the released course."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from notebook_files import answer, cell, graded, notebook_bytes

HERE = Path(__file__).parent
COURSE_FOLDER = "<course folder>"
"""Stands in a dump for the folder that the kernels ran in."""
STUDENTS = tuple(f"released-{number}" for number in range(1, 6))


@dataclass(frozen=True)
class Bug:
    code: str
    """With `{}` for the part that changes from try to try."""
    tries: tuple[str, ...]
    """The student asked for a hint after the first, and after each second one from there."""
    fix: str
    theories: tuple[str, ...]
    notebook: str = "lesson.ipynb"
    test_cell: str = ""
    stated: str = ""
    explanation: str = ""

    def cells(self, part):
        return [self.code.format(part), *filter(None, [self.test_cell])]


FIXED = {
    "product": Bug(
        "%%tutor\ndef product(n):\n    result = 1\n    for i in range({}):\n        result *= i\n"
        "    return result\nassert product(3) == 6\nassert product(4) == 24",
        ("1, n",),
        "1, n + 1",
        ("the loop stops one number early",),
        explanation="range leaves out its end value, so the loop stopped one short",
    ),
    "shout": Bug(
        "%%tutor\ndef shout(text):\n    {}\n    return text\nassert shout('hi') == 'HI'",
        ("text.upper()",),
        "text = text.upper()",
        ("upper does not work on short words",),
        explanation="the computer was in a bad mood this morning",
    ),
}
OPEN = {
    "named": Bug(
        "%%tutor count_late\ndef count_late(loans):\n    late = 0\n    for days in loans:\n"
        "        if days {} LIMIT:\n            late += 1\n    return late",
        ("<", "<=", "==", "!=", ">="),
        ">",
        ("it counts the wrong loans", "the comparison is the wrong way round", "day 21 is counted as late"),
    ),
    "function": Bug(
        "%%tutor\ndef sum_to_n(n):\n    total = 0\n    for i in range({}):\n        total += i\n"
        "    return total\nassert sum_to_n(3) == 6\nassert sum_to_n(1) == 1",
        ("n", "0, n", "1, n"),
        "1, n + 1",
        ("the range stops too early", "the last number is never added"),
    ),
    "script": Bug(
        "%%tutor\nscores = [3, 4, 5]\nlast = scores[{}]\nprint('The last score is', last)",
        ("3", "4", "len(scores)"),
        "-1",
        ("the list is shorter than I think", "the index is past the end"),
    ),
    "second script": Bug(
        "%%tutor\nage = 20\nprint('I am ' + {})", ("age",), "str(age)", ("text and a number do not add up",)
    ),
    "stated check": Bug(
        "%%tutor\ndef double(n):\n    return {}",
        ("n + 2", "n + 3", "n * 3"),
        "n * 2",
        ("it adds where it should multiply", "the factor is too large"),
        stated="double(5) should give 10",
    ),
    "watched": Bug(
        "def mean(values):\n    total = sum(values)\n    return total / {}",
        ("2", "4", "(len(values) + 1)"),
        "len(values)",
        ("it divides by the wrong number", "the count of values is off"),
        test_cell="assert mean([1, 2, 6]) == 3\nassert mean([4]) == 4",
    ),
    "watched and imported": Bug(
        "def triple(n):\n    return {}",
        ("n + 3", "n + 4", "n * 2"),
        "n * 3",
        ("the sign is the wrong one", "the result is too small"),
        notebook="ps1.ipynb",
        test_cell="assert triple(2) == 6\nassert triple(5) == 15",
    ),
    "in no notebook": Bug(
        "%%tutor\ndef is_even(n):\n    return n % 2 == {}\nassert is_even(4)\nassert not is_even(7)",
        ("1",),
        "0",
        ("the remainder test is backwards",),
        notebook="",
    ),
}

_HIDDEN = "\n### BEGIN HIDDEN TESTS\nassert triple(-1) == -3\n### END HIDDEN TESTS"
SOURCES = {
    "ps1.ipynb": notebook_bytes(
        cell("Write `triple(n)`.", "markdown"),
        answer("def triple(n):\n    ### BEGIN SOLUTION\n    return 3 * n\n    ### END SOLUTION", "part_a"),
        graded(OPEN["watched and imported"].test_cell + _HIDDEN),
    ),
    "hw1.ipynb": notebook_bytes(
        cell("# BEGIN QUESTION\nname: q1", "raw"),
        cell("Write `half(n)`.", "markdown"),
        cell("# BEGIN SOLUTION", "raw"),
        "def half(n):\n    return n / 2 # SOLUTION",
        cell("# END SOLUTION", "raw"),
        cell("# BEGIN TESTS", "raw"),
        cell("half(4)", output="2.0"),
        cell("# HIDDEN\nhalf(1)", output="0.5"),
        cell("# END TESTS", "raw"),
        cell("# END QUESTION", "raw"),
    ),
}


def restore(name, store, course=""):
    """Makes a store of the dump called `name`."""
    store.parent.mkdir(parents=True, exist_ok=True)
    dump = (HERE / f"{name}.sql").read_text("utf-8")
    with closing(sqlite3.connect(store)) as connection:
        connection.executescript(dump.replace(COURSE_FOLDER, str(course).replace("'", "''")))


def cell_id(name, number):
    return f"{name.replace(' ', '-')}-{number}"


def save_notebook(folder, notebook):
    """Saves it as the student left it, and gives the variable by which Jupyter Server names it."""
    if not notebook:
        return {"JPY_SESSION_NAME": ""}
    kinds = (lambda source: answer(source, "part_a"), graded) if notebook in SOURCES else (cell, cell)
    cells = [
        kinds[number](source) | {"id": cell_id(name, number)}
        for name, bug in OPEN.items()
        if bug.notebook == notebook
        for number, source in enumerate(bug.cells(bug.tries[-1]))
    ]
    (folder / notebook).write_text(json.dumps(json.loads(notebook_bytes(*cells)) | {"nbformat_minor": 5}))
    return {"JPY_SESSION_NAME": str(folder / notebook)}
