import json

import pytest
from click.testing import CliRunner

from hinttutor_ext.cli.main import main

BUGGY = "def double(n):\n    return n + 2\n"
TESTS = ["assert double(5) == 10", "assert double(21) == 42"]


def case(name, student, **rest):
    return json.dumps({"id": name, "student": student, "tests": TESTS, **rest})


def evaluate(folder, content):
    cases, results = folder / "cases.jsonl", folder / "results.jsonl"
    cases.write_bytes(content)
    run = CliRunner().invoke(main, ["evaluate", str(cases), "--out", str(results), "--no-model"])
    return run, [
        json.loads(line) for line in results.read_text("utf-8").splitlines()
    ] if run.exit_code == 0 else []


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    lines = [
        case("buggy", BUGGY, drafts=["Use `n * 2`.", "What does `double(5)` give you?"]),
        case("saved on windows", "\ufeff" + BUGGY.replace("\n", "\r\n")),
        case("right", "def double(n):\n    return twice(n)\n", setup="twice = lambda n: 2 * n"),
        case("typo", "def double(n)\n    return n * 2\n"),
        case("blank", "def double(n):\n    pass\n"),
        case("exits", "import os\nos._exit(1)\n"),
        case("bad test", BUGGY, tests=["assert ("]),
        json.dumps({"id": "no student", "tests": []}),
        "not JSON",
    ]
    content = "\ufeff" + "\r\n\r\n".join(lines)
    run, found = evaluate(tmp_path_factory.mktemp("evaluate"), content.encode())
    assert run.exit_code == 0, run.output
    return {row["id"]: row for row in found}


def test_every_case_gets_a_row_in_order(rows):
    statuses = [
        "failed",
        "failed",
        "passed",
        "syntax_error",
        "not_started",
        "failed",
        "error",
        "error",
        "error",
    ]
    assert [row["status"] for row in rows.values()] == statuses


def test_a_failing_case_has_its_line_fix_ladder_and_verdicts(rows):
    row = rows["buggy"]
    assert (row["line"], row["pattern"], row["fix"]) == (2, "wrong_operator", BUGGY.replace("+", "*"))
    assert len(set(row["hints"])) == 4
    assert row["drafts_allowed"] == [False, True]
    assert rows["saved on windows"]["hints"] == row["hints"]
    assert rows["right"]["hints"] == []


def test_a_bad_case_says_where_and_why(rows):
    assert "line 15" in rows["no student"]["error"]
    assert "student" in rows["no student"]["error"]
    assert "test 1" in rows["bad test"]["error"]


def test_a_file_that_is_not_utf8_is_refused(tmp_path):
    run, _ = evaluate(tmp_path, case("a", BUGGY).encode("utf-16"))
    assert run.exit_code == 1
    assert "UTF-8" in run.output


def test_the_case_file_is_never_overwritten(tmp_path):
    cases = tmp_path / "cases.jsonl"
    cases.write_text(case("a", BUGGY))
    run = CliRunner().invoke(main, ["evaluate", str(cases), "--out", str(cases)])
    assert (run.exit_code, cases.read_text()) == (2, case("a", BUGGY))


def test_a_file_of_another_kind_is_refused(tmp_path):
    run, _ = evaluate(tmp_path, b'task = "Count."\nchecks = []\n')
    assert run.exit_code == 1
    assert "No line of" in run.output


def test_a_mistyped_command_suggests_the_nearest():
    assert "Did you mean 'evaluate'?" in CliRunner().invoke(main, ["evalute"]).output
