from pathlib import Path

import pytest
from click.testing import CliRunner
from notebook_files import answer, graded, notebook_bytes

from hinttutor_ext.cli.import_ import command

SHEET, KEY = Path("course/exercises/q1.toml"), Path("course/instructor-only/q1.toml")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(value, *options, name="ps1.ipynb"):
        cells = answer(f"x = {value} * 7", "q1"), graded(f"assert x > {value}"), answer("y = 0", "essay")
        Path(name).write_bytes(notebook_bytes(*cells))
        return CliRunner().invoke(command, [name, "--out", "course", *options]).output

    return run


def test_it_says_what_it_wrote_and_skipped(run):
    assert run(1).startswith(f"wrote {SHEET}\nwrote {KEY}\nskipped essay (cell 3): it has no tests\n")
    assert "* 7" in KEY.read_text()
    assert "* 7" not in SHEET.read_text()
    assert f"unchanged {SHEET}" in run(1)


def test_only_files_that_nobody_edited_follow_the_notebook(run):
    run(1)
    edited = SHEET.read_text() + "exam = true\n"
    SHEET.write_text(edited)
    assert f"kept {SHEET}: it has been edited" in run(2)
    assert SHEET.read_text() == edited
    assert "2 * 7" in KEY.read_text()
    run(2, "--force")
    assert "x > 2" in SHEET.read_text()


def test_a_typed_file_is_kept_and_gets_no_key_of_another_exercise(run):
    SHEET.parent.mkdir(parents=True)
    SHEET.write_text('task = "Mine"')
    assert f"kept {SHEET}" in run(1)
    assert SHEET.read_text() == 'task = "Mine"'
    assert not KEY.exists()


def test_another_notebooks_exercise_of_the_same_name_is_kept(run):
    run(1)
    assert "it did not come from this notebook" in run(2, name="ps2.ipynb")
    assert "x > 1" in SHEET.read_text()
    assert "1 * 7" in KEY.read_text()


def test_a_bad_notebook_writes_nothing(tmp_path):
    (tmp_path / "bad.ipynb").write_text("{")
    result = CliRunner().invoke(command, [str(tmp_path / "bad.ipynb"), "--out", str(tmp_path / "course")])
    assert result.exit_code == 1
    assert "bad.ipynb: this is not a notebook" in result.output
    assert not (tmp_path / "course").exists()
