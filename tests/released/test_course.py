"""A course for commit 8c58e99: its `import` wrote `part_a` and `q1`, and the other files were typed."""

import re
import shutil

import pytest
from click.testing import CliRunner
from released.cells import HERE, OPEN, SOURCES

from hinttutor_ext.cli.main import main


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(HERE / "course", tmp_path / "course")


def test_each_reference_passes_all_its_checks(course):
    result = CliRunner().invoke(main, ["check", str(course)])
    passed = re.findall(
        r"^(\w+)\n(?: +note .*\n)? +ok +the reference passes \(checks: (.*)\)", result.output, re.MULTILINE
    )
    assert dict(passed) == {
        "count_late": "2 visible, 1 hidden",
        "fine": "3 visible, 0 hidden",
        "part_a": "2 visible, 1 hidden",
        "q1": "1 visible, 1 hidden",
    }
    assert result.exit_code == 0


@pytest.mark.parametrize(("notebook", "name"), [("ps1.ipynb", "part_a"), ("hw1.ipynb", "q1")])
def test_importing_again_tells_its_own_files_from_edited_ones(course, notebook, name):
    (course / notebook).write_bytes(SOURCES[notebook].replace(b"Write", b"Define"))
    sheet, key = course / f"exercises/{name}.toml", course / f"instructor-only/{name}.toml"
    key.write_text(edited := key.read_text() + "# My note\n")
    output = CliRunner().invoke(main, ["import", str(course / notebook), "--out", str(course)]).output
    assert f"updated {sheet}\nkept {key}: it has been edited" in output
    assert ("Define" in sheet.read_text(), key.read_text()) == (True, edited)


def test_a_kernel_follows_the_starter_the_inputs_and_the_exam_switch(at_home):
    kernel = at_home().opens("lesson.ipynb")
    kernel.run("%%tutor q1\ndef half(n):\n    ...")
    assert kernel.status()["state"] == "not_started"
    kernel.run(OPEN["named"].code.format(">"))
    fine = "%%tutor fine\nfine = {} * count_late([int(input()), int(input())])\nprint(fine)"
    assert "2 of 3 checks fail" in kernel.run(fine.format(4)).panel
    assert "turned hints off" in kernel.run("%tutor hint the rate is too low").printed
    kernel.run(fine.format(5))
    assert kernel.status()["state"] == "passing"
