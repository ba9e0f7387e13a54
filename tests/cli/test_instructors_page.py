"""Follows the instructors' pages word for word."""

import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from hinttutor_ext.cli.main import main
from hinttutor_ext.exercises.files.course import Course
from hinttutor_ext.exercises.files.reading import read_text
from hinttutor_ext.exercises.files.records import AnswerKey, CourseSettings, Sheet
from hinttutor_ext.exercises.files.spec import as_checks

DOCS = Path(__file__).parents[2] / "docs"
STEP = re.compile(r"(?:Save this as `(.+?)`[^\n]*\n\n```\w+\n|```console\n\$ ([^\n]+)\n)(.*?)```", re.DOTALL)


def test_the_steps_work_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, typed, text in STEP.findall((DOCS / "instructors.md").read_text("utf-8")):
        program, *arguments = shlex.split(typed) or [""]
        if file:
            Path(file).write_text(text)
        elif program == "mkdir":
            for name in arguments:
                Path(name).mkdir()
        else:
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert re.fullmatch(".*".join(map(re.escape, text.split("...\n"))), result.stdout, re.DOTALL)
    assert "line 6" in Path("review/hints/first.py.txt").read_text()


def test_the_exam_step_keeps_a_courses_other_settings(tmp_path):
    page = (DOCS / "instructors.md").read_text("utf-8")
    line = re.search(r"Add this line to the `hinttutor.toml`.*?```toml\n(.*?)```", page, re.DOTALL)[1]
    (tmp_path / "hinttutor.toml").write_text(f"watch = true\n{line}")
    assert Course.around(tmp_path).settings() == CourseSettings(watch=True, exam=True)


def test_the_format_page_has_every_key_and_a_sound_example():
    page = (DOCS / "exercise-files.md").read_text("utf-8")
    keys = {*vars(Sheet()), *vars(AnswerKey()), *vars(CourseSettings())}
    assert set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)) == keys
    sheet = read_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], Sheet, "the page")
    assert {check.kind for check in as_checks(sheet.checks)} == {"script", "doctest", "output"}
