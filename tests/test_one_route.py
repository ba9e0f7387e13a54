"""The same bugs get the same verdict, line and pattern by every way in."""

import csv
import json
from contextlib import ExitStack, chdir, closing

import pytest
from click.testing import CliRunner
from hub_classroom import HubClassroom
from kernel.conftest import Kernel
from notebook_files import notebook_bytes, write_files

from hinttutor_ext.cli.main import main
from hinttutor_ext.tutor.store.log import Store

# The cells of the answer, its checks, and the verdict, pattern and line that every way must give.
CASES = {
    "total": (
        ["def total(n):\n    s = 0\n    for i in range(n):\n        s += i\n    return s"],
        ["assert total(3) == 6", "assert total(1) == 1"],
        ("failed", "off_by_one", "for i in range(n):"),
    ),
    "area": (
        ["def square(x):\n    return x + x", "def area(side):\n    return 6 * square(side)"],
        ["assert area(3) == 54", "assert area(5) == 150", "assert area(1) == 6"],
        ("failed", "wrong_operator", "return x + x"),
    ),
    "mean": (
        ["marks = [2, 4, 9]", "whole = max(marks)", "mean = whole / len(marks)"],
        ["assert mean == 5", "assert whole == 15"],
        ("failed", "wrong_function", "whole = max(marks)"),
    ),
    "last": (
        ["def last(xs):\n    return xs[len(xs)]"],
        ["assert last([4, 7]) == 7", "assert last([5]) == 5"],
        ("failed", "off_by_one", "return xs[len(xs)]"),
    ),
    "shout": (
        ["def shout(word):\n    print(word.upper())"],
        ["assert shout('a') == 'A'", "assert shout('hi') == 'HI'"],
        ("failed", "print_for_return", "print(word.upper())"),
    ),
    "top": (
        [
            "import pandas as pd\nteams = pd.DataFrame({'team': ['a', 'b', 'c'], 'goals': [4, 9, 6]})",
            "names = teams[['team']]",
            "top = names['goals'].max()",
        ],
        ["assert top == 9"],
        ("failed", "lost_column", "names = teams[['team']]"),
    ),
    "means": (
        ["import numpy as np\ngrid = np.array([[1, 5, 9], [3, 7, 17]])", "means = grid.mean(axis=1)"],
        ["assert list(means) == [2, 6, 13]"],
        ("failed", "wrong_axis", "means = grid.mean(axis=1)"),
    ),
    "double": (["def double(n):\n    return 2 * n"], ["assert double(4) == 8"], ("passed", None, None)),
}
EXPECTED = {name: expected for name, (*_, expected) in CASES.items()}
SHEETS = {
    f"exercises/{name}.toml": f"checks = {json.dumps(checks)}" for name, (_, checks, _) in CASES.items()
}


def hinttutor(folder, *arguments):
    with chdir(folder):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("is_watched", [False, True], ids=["tutored", "watched"])
@pytest.mark.parametrize("is_on_a_hub", [False, True], ids=["alone", "on a Hub"])
def test_in_a_kernel(request, tmp_path, is_watched, is_on_a_hub):
    found, folder = {}, write_files(tmp_path / "course", SHEETS)
    with ExitStack() as stack:
        environment = {}
        if is_on_a_hub:
            hub = request.getfixturevalue("hub")
            request.getfixturevalue("sandbox")
            classroom = stack.enter_context(closing(HubClassroom(hub)))
            write_files(classroom.folder, SHEETS)
            environment = {"HINTTUTOR_URL": hub.url, "JUPYTERHUB_API_TOKEN": hub.token(classroom.student)}
        kernel = Kernel(folder, tmp_path, **environment)
        stack.callback(kernel.stop)
        kernel.load()
        kernel.run("%tutor on" if is_watched else "pass")
        for name, ([*earlier, last], checks, _) in CASES.items():
            own = [last, "\n".join(checks)] if is_watched else [f"%%tutor {name}\n{last}"]
            for code in *earlier, *own:
                if kernel.run(code).status == "error":  # As "Run all" does.
                    break
            kernel.run("%tutor weak-spots")
            status = kernel.status()
            rows = classroom.store.export() if is_on_a_hub else Store(kernel.store).export()
            diagnosed = [row["data"] for row in rows if (row["kind"], row["exercise"]) == ("diagnosed", name)]
            where = [(one["pattern"], one["place"]["code"]) for one in diagnosed] or [(None, None)]
            found[status["exercise"]] = (
                {"failing": "failed", "passing": "passed"}[status["state"]],
                *where[-1],
            )
    assert found == EXPECTED


def test_in_a_review(tmp_path):
    notebooks = {f"in/{name}.ipynb": notebook_bytes(*cells) for name, (cells, *_) in CASES.items()}
    hinttutor(write_files(tmp_path, SHEETS | notebooks), "review", "in")
    with (tmp_path / "review/report.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["file"] == f"{row['exercise']}.ipynb"]
    assert {r["exercise"]: (r["status"], r["pattern"] or None, r["code"] or None) for r in rows} == EXPECTED


def test_in_an_evaluation(tmp_path):
    programs = {name: "\n".join(cells) for name, (cells, *_) in CASES.items()}
    cases = (
        json.dumps({"id": name, "student": code, "tests": CASES[name][1]}) for name, code in programs.items()
    )
    (tmp_path / "cases.jsonl").write_text("\n".join(cases))
    hinttutor(tmp_path, "evaluate", "cases.jsonl", "--out", "results.jsonl", "--no-model")
    found = {
        row["id"]: (
            row["status"],
            row["pattern"],
            row["line"] and programs[row["id"]].split("\n")[row["line"] - 1].strip(),
        )
        for row in map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines())
    }
    assert found == EXPECTED
