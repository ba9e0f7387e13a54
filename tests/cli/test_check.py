from pathlib import Path

import pytest
from click.testing import CliRunner
from notebook_files import answer, graded, notebook_bytes, write_files

from hinttutor_ext.cli import import_
from hinttutor_ext.cli.main import main
from hinttutor_ext.exercises.files.course import Course
from hinttutor_ext.notebook.files import read_notebook

EXAMPLES = Path(__file__).parents[2] / "example_notebooks"
BIG = 'reference = "def big(n):\\n    return n > 3"\n'
COURSE = {
    "hinttutor.toml": "highest_level = 3",
    "exercises/weak.toml": 'exam = true\nchecks = ["assert big(6) == True", "assert big(1) == False"]',
    "instructor-only/weak.toml": BIG,
    "exercises/secret.toml": 'checks = ["assert big(6) == True", "assert big(1) == False"]',
    "instructor-only/secret.toml": BIG + 'hidden_checks = ["assert not big(3)", "assert big(4)"]',
    "exercises/wrong.toml": 'checks = ["assert big(3) == True"]',
    "instructor-only/wrong.toml": BIG,
    "week2/exercises/solved.toml": 'starter = "x = 1"\nchecks = ["assert x == 1"]',
    "exercises/endless.toml": 'checks = ["assert x"]',
    "instructor-only/endless.toml": 'reference = "while True: pass"',
    "exercises/typo.toml": "#\ntaks = 1",
    "exercises/helped.toml": 'setup = "from helper import N"\nchecks = [{ prints = "8", inputs = ["1"] }]',
    "instructor-only/helped.toml": 'reference = "print(N + int(input()))"',
    "helper.py": "N = 7",
    "instructor-only/waek.toml": "",
    "ps.ipynb": notebook_bytes(answer("%%tutor secrte\nx = 1"), graded("assert x")),
}


def run_check(folder):
    result = CliRunner().invoke(main, ["check", str(folder)], catch_exceptions=False)
    sections = (section.partition("\n") for section in result.output.split("\n\n"))
    return result.exit_code, {Path(title).name: " ".join(text.split()) for title, _, text in sections}


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    exit_code, sections = run_check(write_files(tmp_path_factory.mktemp("course"), COURSE))
    assert exit_code == 1
    return sections


@pytest.mark.parametrize(
    ("section", "says"),
    [
        (
            "weak",
            "missed, line 2: `return n >= 3` for `return n > 3`. This would catch it: assert big(3) == False",
        ),
        ("weak", "note `exam` is on"),
        ("secret", "catch 4 of 4 small changes to the reference (3 by hidden checks alone)"),
        ("wrong", "error the reference fails big(3): expected True, got False"),
        ("solved", "error the starter already passes"),
        ("solved", "note no reference"),
        ("endless", "error the reference fails Endless"),
        ("typo", "typo.toml, line 2: `taks` is not a key"),
        ("helped", "ok the reference passes"),
        ("waek.toml", "Did you mean `weak`?"),
        ("ps.ipynb", "cell 1: There is no exercise called `secrte`. Did you mean `secret`?"),
        ("ps.ipynb", "could change a grade cell 1: without the package"),
    ],
)
def test_each_finding(checked, section, says):
    assert says in checked[section]


def test_a_preview_stops_at_the_highest_level_and_shows_no_hidden_check(checked):
    preview = checked["secret"].partition("preview")[2]
    assert " 3. " in preview
    assert " 4. " not in preview
    assert "big(3)" not in preview
    assert "big(4)" not in preview


def test_an_empty_folder_is_an_error(tmp_path):
    result = CliRunner().invoke(main, ["check", str(tmp_path)])
    assert (result.exit_code, "holds no notebook" in result.output) == (1, True)


@pytest.mark.parametrize("grader", ["nbgrader", "otter"])
def test_real_sources_import_as_exercises_whose_references_pass(shared, tmp_path, grader):
    CliRunner().invoke(
        import_.command, [str(shared / "courses" / grader / "source.ipynb"), "--out", str(tmp_path)]
    )
    exit_code, sections = run_check(tmp_path)
    assert exit_code == 0
    assert all("the reference passes" in sections[name] for name in Course.around(tmp_path).sheets())


def test_the_example_course_has_no_error_and_no_missed_bug():
    assert "Errors: 0. Warnings: 0." in run_check(EXAMPLES)[1]


def test_the_example_notebooks_hold_each_exercises_task_and_starter():
    cells = [cell.text for path in EXAMPLES.glob("*.ipynb") for cell in read_notebook(path).cells]
    course = Course.around(EXAMPLES)
    assert len(course.sheets()) >= 12
    for name in course.sheets():
        sheet = course.find(name).sheet
        start = f"%%tutor {name}\n{sheet.starter.rstrip()}"
        (position,) = (n for n, text in enumerate(cells) if text.startswith(start))
        assert sheet.task.strip() in cells[position - 1]
