"""Follows docs/nbgrader.md word for word, with the real nbgrader, and tries the cases that it warns of."""

import csv
import re
import shlex
import subprocess
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from kernel.conftest import Kernel
from nbformat.v4 import new_code_cell, new_notebook
from notebook_files import write_files

from hinttutor_ext.cli.main import main

PAGE = (Path(__file__).parents[2] / "docs" / "nbgrader.md").read_text("utf-8")
STEP = re.compile(r"Save this as `(.+?)`.*?```toml\n(.*?)```|^\$ ([^\n]+)\n(.*?)(?=^\$ |```)", re.S | re.M)
SOLUTION, HIDDEN_TEST = "n * (n + 1) // 2", "total(77) == 3003"
ANSWER = f"def total(n):\n    ### BEGIN SOLUTION\n    return {SOLUTION}\n    ### END SOLUTION"
TESTS = f"""\
assert total(3) == 6
assert total(1) == 1
### BEGIN HIDDEN TESTS
assert {HIDDEN_TEST}
### END HIDDEN TESTS"""
ATTEMPT = "def total(n):\n    found = 0\n    for i in range({}):\n        found += i\n    return found"

pytestmark = pytest.mark.usefixtures("scripts_on_path")


@pytest.fixture
def course(graders, tmp_path, monkeypatch):
    """The current folder, with an assignment's source in it and an exchange beside it."""
    for name in "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR":
        monkeypatch.setenv(name, str(tmp_path / name))
    config = f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\nc.CourseDirectory.course_id = 'intro'"
    write_files(tmp_path, {"JUPYTER_CONFIG_DIR/nbgrader_config.py": config})
    for folder in "exchange", "student", "course/source/ps1":
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "course")
    usual = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    cells = [
        new_code_cell(ANSWER, metadata={"nbgrader": usual | {"grade_id": "total", "solution": True}}),
        new_code_cell(TESTS, metadata={"nbgrader": usual | {"grade_id": "test", "grade": True, "points": 1}}),
    ]
    nbformat.write(new_notebook(cells=cells), "source/ps1/ps1.ipynb")
    return tmp_path / "course"


def type_in(folder, command):
    done = subprocess.run(shlex.split(command), cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def import_into(folder):
    return CliRunner().invoke(main, ["import", "source/ps1/ps1.ipynb", "--out", folder])


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}


def secrets_in(folder):
    texts = [(folder / name).read_text() for name in files_in(folder)]
    return {secret for secret in (SOLUTION, HIDDEN_TEST) if any(secret in text for text in texts)}


def work_on(fetched, data):
    """Gets a hint, and leaves an answer that only the hidden test fails."""
    notebook = nbformat.read(fetched / "ps1.ipynb", 4)
    answer, tests = notebook.cells
    kernel = Kernel(fetched, data, JPY_SESSION_NAME=str(fetched / "ps1.ipynb"))
    try:
        kernel.load()  # As `hinttutor enable` would, and with no timer. Only the course's file says to watch.
        kernel.run(ATTEMPT.format("1, n"))
        assert "total(3): expected 6, got 3" in kernel.run(tests.source).panel
        kernel.run("%tutor hint the range stops too early")
        status = kernel.status()
        assert (status["exercise"], [hint["level"] for hint in status["hints"]]) == ("total", [1])
    finally:
        kernel.stop()
    answer.source = ATTEMPT.format("1, min(n, 9) + 1")
    nbformat.write(notebook, fetched / "ps1.ipynb")


def test_an_assignment_goes_out_with_its_exercises_and_comes_back_for_review(course, tmp_path):
    student = tmp_path / "student"
    for file, text, command, shown in STEP.findall(PAGE):
        if file:
            Path(file).write_text(text)
            continue
        done = type_in(
            student if command.startswith(("nbgrader fetch", "nbgrader submit")) else course, command
        )
        assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), done.stdout, re.S), done.stdout
        if command.startswith("hinttutor check"):
            assert "2 visible, 1 hidden" in done.stdout
        elif command.startswith("nbgrader fetch"):
            work_on(student / "ps1", tmp_path / "records")
        elif command.startswith("nbgrader submit"):
            assert "WARNING" not in done.stderr
    assert files_in(student / "ps1") == {"ps1.ipynb", "hinttutor.toml", "exercises/total.toml"}
    assert secrets_in(course / "instructor-only") == {SOLUTION, HIDDEN_TEST}
    assert [secrets_in(folder) for folder in (course / "release", tmp_path / "exchange", student)] == [
        set()
    ] * 3
    (row,) = csv.DictReader(Path("review/report.csv").read_text("utf-8-sig").splitlines())
    assert (Path(row["file"]).name, row["exercise"], row["status"]) == ("ps1.ipynb", "total", "failed")
    assert row["hint"]


def test_a_real_folder_of_keys_is_released_unless_the_pages_line_is_in_the_config(course):
    write_files(course, {"source/ps1/instructor-only/total.toml": f"# {SOLUTION}"})
    type_in(course, "nbgrader generate_assignment ps1")
    assert secrets_in(course / "release") == {SOLUTION}
    Path("nbgrader_config.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.S)[1])
    type_in(course, "nbgrader generate_assignment ps1 --force")
    assert files_in(course / "release") == {"ps1/ps1.ipynb"}


def test_keys_that_are_already_in_the_source_are_moved_out(course):
    write_files(course, {"source/ps1/instructor-only/typed.toml": "# Mine"})
    assert import_into("source/ps1").exit_code == 0
    assert Path("source/ps1/instructor-only").is_symlink()
    assert files_in(course / "instructor-only/ps1") == {"typed.toml", "total.toml"}


def test_the_link_outlasts_a_move_of_the_course_and_a_second_import(course, monkeypatch):
    import_into("source/ps1")
    monkeypatch.chdir(course.rename(course.with_name("next year")))
    assert "unchanged source/ps1/instructor-only/total.toml" in import_into("source/ps1").output


def test_a_source_that_is_itself_a_link_gets_no_keys(course, tmp_path):
    Path("source").symlink_to(Path("source").rename(tmp_path / "drafts"))
    assert import_into("source/ps1").exit_code == 0
    assert files_in(tmp_path / "drafts") == {"ps1/ps1.ipynb", "ps1/exercises/total.toml"}
    assert SOLUTION in Path("source/ps1/instructor-only/total.toml").read_text()


def test_two_folders_of_keys_are_not_merged(course):
    keys = {"source/ps1/instructor-only/total.toml": "# One", "instructor-only/ps1/total.toml": "# Another"}
    result = import_into(str(write_files(course, keys) / "source/ps1"))
    assert (result.exit_code, "nbgrader would hand out" in result.output) == (1, True)
    assert {name: Path(name).read_text() for name in keys} == keys


def test_solutions_are_never_imported_into_a_release(course):
    result = import_into("release/ps1")
    assert (result.exit_code, "nbgrader would hand out" in result.output) == (1, True)
    assert files_in(course) == {"source/ps1/ps1.ipynb"}
