import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

# nbgrader runs `alembic` whenever it makes a gradebook.
pytestmark = pytest.mark.usefixtures("scripts_on_path")


def marks(name, **own):
    usual = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
    return {"nbgrader": usual | {"grade_id": name} | own}


def write(assignment, form, path):
    def check_of(name):
        return new_code_cell(f"assert {name}(3) == 6", metadata=marks(f"test_{name}", grade=True, points=1))

    Path(path).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(assignment.notebook(form, check_of, lambda name: marks(name, solution=True)), path)


def nbgrader(*arguments):
    patience = "--Execute.timeout=300", "--Execute.startup_timeout=300"
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments, *patience], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_autograde_gives_the_same_scores_and_outputs(assignment):
    from nbgrader.api import Gradebook

    write(assignment, "plain", "source/ps/ps.ipynb")
    nbgrader("generate_assignment", "ps", "--ClearSolutions.enforce_metadata=False")
    for form in assignment.forms:
        write(assignment, form, f"submitted/{form}/ps/ps.ipynb")
    nbgrader("autograde", "ps")
    with Gradebook("sqlite:///gradebook.db") as book:
        scores = {
            form: {
                grade.name: grade.score for grade in book.find_submission_notebook("ps", "ps", form).grades
            }
            for form in assignment.forms
        }
    assert scores["plain"] == {"test_right": 1, "test_wrong": 0, "test_unstarted": 0}
    assert scores.pop("unguarded_without_package")["test_right"] == 0
    outputs = {
        form: assignment.outputs(nbformat.read(f"autograded/{form}/ps/ps.ipynb", 4)) for form in scores
    }
    assert outputs["plain"][-1][2] == "[] False\n"
    for form in scores:
        assert (scores[form], outputs[form]) == (scores["plain"], outputs["plain"]), form


def test_validate_fails_the_same_cells(assignment):
    from nbgrader.validator import Validator

    for form in "plain", "watch", "magic":
        write(assignment, form, f"{form}.ipynb")
        report = Validator().validate(str(Path(f"{form}.ipynb").resolve()))
        failed = [cell["source"] for cell in report.pop("failed")]
        assert (failed, report) == (["assert wrong(3) == 6", "assert unstarted(3) == 6"], {}), form
