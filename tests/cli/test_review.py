import csv
import json
import os
import shutil
import zipfile
from contextlib import chdir
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from notebook_files import answer, cell, graded, notebook_bytes, write_files

from hinttutor_ext.cli.import_ import command as import_command
from hinttutor_ext.cli.review import command

RIGHT = "def total(n):\n    s = 0\n    for i in range(1, n + 1):\n        s += i\n    return s\n"
SHORT = RIGHT.replace("n + 1", "n")
COURSE = {
    "exercises/total.toml": 'checks = ["assert total(3) == 6", "assert total(1) == 1"]',
    "instructor-only/total.toml": f"reference = '''{RIGHT}'''\nhidden_checks = ['assert total(37) == 703']",
    "exercises/mean.toml": 'uses = ["total"]\nchecks = ["assert mean(2) == 1.5", "assert mean(3) == 2"]',
}
SUBMISSIONS = {
    "right.py": RIGHT + "assert total(1) == 99\nprint(total(int(input())))\n",
    "short.py": SHORT,
    "windows.py": b"\xef\xbb\xbf" + SHORT.replace("\n", "\r\n").encode(),
    "bo/short.ipynb": notebook_bytes(cell("# Work", "markdown"), "1 / 0", "%%tutor total\n!ls\n" + SHORT),
    "bo/.ipynb_checkpoints/short-checkpoint.ipynb": notebook_bytes(SHORT),
    "two.ipynb": notebook_bytes(SHORT, RIGHT, "def mean(n):\n    return total(n) // n"),
    "half.ipynb": notebook_bytes(RIGHT, "def mean(n):\n    ..."),
    "typo.py": RIGHT.replace("(n):", "(n)"),
    "misnamed.py": RIGHT.replace("total", "totall"),
    "hidden.py": "def total(n):\n    return [0, 1, 3, 6, 10][min(n, 4)]\n",
    "=1+1 <img src=x>.py": 'def total(n):\n    -len("<script>alert(1)</script>")[0]\n',
    "writes.py": RIGHT.replace("s = 0", "s = 0; open('exercises/total.toml', 'w').close()"),
    "exits.py": "import os\ndef total(n):\n    os._exit(1)\n",
    "endless.py": "def total(n):\n    while True:\n        pass\n",
    "broken.ipynb": "{",
    "binary.py": bytes(range(256)),
    "huge.py": "x = 1\n" * 100_000,
    "deep.py": "total = " + "-" * 100_000 + "1",
    "other.py": "x = 1",
}


def review(folder, *arguments):
    with chdir(folder):
        result = CliRunner().invoke(command, ["in", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    with (folder / "review/report.csv").open(encoding="utf-8-sig", newline="") as file:
        return {(row["file"], row["exercise"]): row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("class"), COURSE)
    write_files(folder / "in", SUBMISSIONS)
    (folder / "in/link.py").symlink_to(folder / "instructor-only/total.toml")
    os.mkfifo(folder / "in/pipe.py")
    return folder


@pytest.fixture(scope="module")
def rows(folder):
    return review(folder)


@pytest.mark.parametrize(
    ("file", "exercise", "expected"),
    [
        ("right.py", "total", ("passed", "", "", "")),
        ("short.py", "total", ("failed", "off_by_one", "", "3")),
        ("windows.py", "total", ("failed", "off_by_one", "", "3")),
        ("bo/short.ipynb", "total", ("failed", "off_by_one", "3", "5")),
        ("two.ipynb", "total", ("passed", "", "", "")),
        ("two.ipynb", "mean", ("failed", "wrong_operator", "3", "2")),
        ("half.ipynb", "mean", ("not_started", "", "", "")),
        ("typo.py", "total", ("syntax_error", "syntax_error", "", "1")),
        ("misnamed.py", "total", ("failed", "wrong_name", "", "1")),
    ],
)
def test_each_answer_is_diagnosed_at_its_own_line(rows, file, exercise, expected):
    assert tuple(rows[file, exercise][column] for column in ("status", "pattern", "cell", "line")) == expected


def test_the_same_bug_is_one_group(rows):
    first = {file for (file, exercise), row in rows.items() if (exercise, row["group"]) == ("total", "1")}
    assert first == {"short.py", "windows.py", "bo/short.ipynb"}


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("broken.ipynb", "not a notebook"),
        ("binary.py", "not UTF-8"),
        ("huge.py", "more than 500,000 characters"),
        ("deep.py", "nested too deeply"),
        ("link.py", "a link"),
        ("pipe.py", "not an ordinary file"),
        ("other.py", "answers none"),
    ],
)
def test_a_file_that_cannot_be_reviewed_costs_only_its_row(rows, file, cause):
    assert cause in rows[file, ""]["trouble"]


def test_code_that_hangs_exits_or_writes_harms_nothing(rows, folder):
    assert rows["endless.py", "total"]["pattern"] == "endless_loop"
    assert rows["exits.py", "total"]["status"] in ("failed", "error")
    assert rows["writes.py", "total"]["status"] == "passed"
    assert (folder / "exercises/total.toml").read_text() == COURSE["exercises/total.toml"]


def test_each_file_gets_its_hint(rows, folder):
    hints = folder / "review/hints"
    assert len(list(hints.rglob("*.txt"))) == len(SUBMISSIONS) + 1  # A link and a pipe, and no checkpoint.
    assert "line 5" in (hints / "bo/short.ipynb.txt").read_text()
    assert (hints / "right.py.txt").read_text() == "total\nThese checks pass.\n"


def test_no_output_holds_a_hidden_check(rows, folder):
    assert rows["hidden.py", "total"]["status"] == "failed"
    for path in (folder / "review").rglob("*.*"):
        assert not any(secret in path.read_text("utf-8") for secret in ("total(37)", "703"))


def test_students_text_stays_text(rows, folder):
    assert rows["'=1+1 <img src=x>.py", "total"]["code"].startswith("'-len(")
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed((folder / "review/report.html").read_text("utf-8"))
    assert "svg" in tags
    assert not tags & {"script", "img"}
    assert "=1+1 <img src=x>.py" in texts


def test_without_exercises_each_file_is_held_to_its_own_checks(tmp_path):
    checks = "assert total(3) == 6\nassert total(1) == 1\n"
    files = {
        "script.py": SHORT + checks,
        "plain.ipynb": notebook_bytes(SHORT, checks),
        "helped.ipynb": notebook_bytes(
            SHORT.replace("total", "add"), answer("total = add", "total"), graded(checks)
        ),
    }
    rows = review(write_files(tmp_path / "in", files).parent)
    assert {key: (row["cell"], row["line"]) for key, row in rows.items()} == {
        ("script.py", "total"): ("", "3"),
        ("plain.ipynb", "total"): ("1", "3"),
        ("helped.ipynb", "total"): ("1", "3"),
    }


def test_a_program_that_defines_nothing_is_reviewed_by_name(tmp_path):
    checks = 'checks = [{ prints = "4", inputs = ["2"] }, { prints = "10", inputs = ["5"] }]'
    write_files(tmp_path, COURSE | {"exercises/twice.toml": checks, "in/a.py": "n = input()\nprint(n * 2)\n"})
    assert review(tmp_path, "--exercise", "twice")["a.py", "twice"]["pattern"] == "type_mismatch"


def test_real_notebooks_with_one_answer_begun(shared, tmp_path):
    answers = {
        "ldssa/functions": ("# def fun_adding_numbers", "def fun_adding_numbers(a, b):\n    print(a + b)"),
        "otter/demo": ("def square", "def square(x):\n    return x + x"),
    }
    for name, (start, source) in answers.items():
        notebook = json.loads((shared / f"courses/{name}.ipynb").read_bytes())
        next(one for one in notebook["cells"] if "".join(one["source"]).startswith(start))["source"] = source
        write_files(tmp_path, {f"in/{name}.ipynb": json.dumps(notebook).encode()})
    failed = {key[1]: (row["basis"], row["line"]) for key, row in review(tmp_path).items() if row["hint"]}
    assert failed == {"fun_adding_numbers": ("proven", "2"), "q1": ("proven", "2")}


def test_a_real_submission_with_one_bug(shared, tmp_path):
    submitted = (shared / "courses/nbgrader/submitted.ipynb").read_bytes()
    write_files(tmp_path, {"in/a.ipynb": submitted, "in/b.ipynb": submitted.replace(b"n + 1)]", b"n)]")})
    rows = review(tmp_path)
    assert rows["a.ipynb", "sum_of_squares"]["status"] == "passed"
    assert [rows["b.ipynb", "squares"][column] for column in ("cell", "line", "basis")] == [
        "6",
        "8",
        "proven",
    ]


def test_files_that_are_passed_over_and_hints_that_are_left_over_are_named(tmp_path):
    files = {"in/a.py": SHORT, "in/b.py.txt": SHORT, os.fsdecode(b"in/caf\xe9.py"): SHORT}
    with chdir(write_files(tmp_path, COURSE | files | {"review/hints/gone.py.txt": "old"})):
        said = CliRunner().invoke(command, ["in"]).output
    assert "Answers: 2 failed." in said
    assert "Not reviewed, as not .ipynb, .py or .zip: in/b.py.txt." in said
    assert "Left from an earlier review: review/hints/gone.py.txt." in said


TEST = graded("assert total(3) == 6\nassert total(1) == 1")
USES_A_HELPER = "def total(n):\n    return add_up(range(n + 1))"


@pytest.mark.parametrize("with_files", [True, False], ids=["with exercise files", "by its own tests"])
def test_a_review_agrees_with_a_run_from_top_to_bottom(tmp_path, with_files):
    between = {
        "helper": (USES_A_HELPER, "def add_up(xs):\n    return sum(xs)"),
        "import": (USES_A_HELPER, "from math import fsum as add_up"),
        "second try": (SHORT, RIGHT),
        "broken again": (RIGHT, SHORT),
        "unreadable again": (RIGHT, "def total(n)\n    return 0"),
        "asks": (RIGHT + "n = int(input())\nprint(total(n))", "pass"),
        "crash above": ("1 / 0\n" + RIGHT, "pass"),
        "crash below": (RIGHT + "1 / 0", "pass"),
    }
    files = {
        f"in/{name}.ipynb": notebook_bytes(answer(a, "total"), b, TEST) for name, (a, b) in between.items()
    }
    files["in/too late.ipynb"] = notebook_bytes(answer(SHORT, "total"), TEST, RIGHT)
    rows = review(write_files(tmp_path, files | (COURSE if with_files else {})))
    failed = {file: row["cell"] for (file, _), row in rows.items() if row["status"] != "passed"}
    assert (len(rows), failed) == (
        9,
        {"broken again.ipynb": "2", "crash above.ipynb": "1", "too late.ipynb": "1"},
    )


def test_otters_zip_is_reviewed_and_the_report_names_everyone(tmp_path):
    write_files(
        tmp_path, COURSE | {"in/done.py": RIGHT, "in/blank.py": "def total(n):\n    ...", "in/bad.zip": "x"}
    )
    with zipfile.ZipFile(tmp_path / "in/ps_2026.zip", "w") as archive:
        archive.writestr("ps.ipynb", notebook_bytes(SHORT))
        archive.writestr("__zip_filename__", "ps_2026.zip")
    rows = review(tmp_path)
    assert rows["ps_2026.zip", "total"]["pattern"] == "off_by_one"
    assert "cannot be unzipped" in rows["bad.zip", ""]["trouble"]
    page = (tmp_path / "review/report.html").read_text("utf-8")
    assert "Passed: 1</summary><ul><li>done.py</li>" in page
    assert "Not started: 1</summary><ul><li>blank.py</li>" in page


def test_without_marks_what_comes_after_the_students_own_test_does_not_count(tmp_path):
    fee, test = "def fee(d):\n    return min(d * R, 10)", "assert fee(9) == 10"
    notebooks = {
        "reused": ("R = 2", fee, test, "R = 'radius'"),
        "rebound": ("R = 2", fee, test, "fee = fee(3)"),
        "second try": ("R = 2", fee.replace("min", "max"), test, fee),
        "tested first": (test, "R = 2", fee),
        "broken again": ("R = 2", fee, test, fee.replace("min", "max")),
    }
    files = {f"in/{name}.ipynb": notebook_bytes(*cells) for name, cells in notebooks.items()}
    sheet = {"exercises/fee.toml": 'checks = ["assert fee(9) == 10", "assert fee(1) == 2"]'}
    rows = review(write_files(tmp_path, files | sheet))
    assert len(rows) == 5
    assert [file for (file, _), row in rows.items() if row["status"] != "passed"] == ["broken again.ipynb"]


@pytest.mark.parametrize("with_files", [True, False], ids=["with exercise files", "by its own tests"])
def test_each_of_a_graders_test_cells_judges_the_code_above_it(shared, tmp_path, with_files):
    course = shared / "courses/nbgrader"
    lax = "def squares(n):\n    return [i**2 for i in range(1, n + 1)]"
    right = lax.replace("\n", "\n    if n < 1:\n        raise ValueError\n")
    wrong = right.replace("n + 1", "n")
    changes = {  # The answer's cell is the 6th, and its tests are the 9th and the 10th.
        "mended between": (wrong, 9, right),
        "completed between": (lax, 9, right),
        "broken between": (right, 9, wrong),
        "below the stub": (None, 6, right),
    }
    for name, (own, after, added) in changes.items():
        notebook = json.loads((course / "release.ipynb").read_bytes())
        cells = notebook["cells"]
        cells[5]["source"] = own or cells[5]["source"]
        cells[11]["source"] = "def sum_of_squares(n):\n    return sum(squares(n))"
        cells.insert(after, cell(added))
        write_files(tmp_path, {f"in/{name}.ipynb": json.dumps(notebook).encode()})
    if with_files:
        CliRunner().invoke(import_command, [str(course / "source.ipynb"), "--out", str(tmp_path)])
    rows = review(tmp_path)
    tested = {key: row for key, row in rows.items() if key[1] in ("squares", "sum_of_squares")}
    assert len(tested) == 8
    assert {key: row["cell"] for key, row in tested.items() if row["status"] != "passed"} == {
        ("mended between.ipynb", "squares"): "6",
        ("broken between.ipynb", "squares"): "10",
        ("broken between.ipynb", "sum_of_squares"): "10",
    }


def test_the_reports_headings_stay_whole_on_a_phone(rows, folder, missing):
    from playwright.sync_api import sync_playwright

    broken_words = """headings => headings.flatMap(heading => [...heading.childNodes])
        .filter(node => node.nodeType === Node.TEXT_NODE)
        .flatMap(node => [...node.data.matchAll(/\\w+/g)].filter(word => {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            return range.getClientRects().length > 1;
        }).map(String))"""
    chromium = shutil.which("chromium") or missing("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 340, "height": 700}
        )
        page.goto((folder / "review/report.html").as_uri())
        page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
        assert page.locator("thead th").count() > 3
        assert page.locator("thead th, .rows th").evaluate_all(broken_words) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 340
