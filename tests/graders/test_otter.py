import json
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from hinttutor_ext.cli import enable

QUESTIONS = "right", "wrong", "unstarted"

pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword", "ignore:Traits should be given")


@pytest.fixture
def grade(assignment):
    from otter.api import grade_submission
    from otter.generate import main as generate

    Path("tests").mkdir()
    for name in QUESTIONS:
        suites = [{"cases": [{"code": f">>> {name}(3)\n6", "hidden": False}]}]
        test = {"name": name, "suites": suites}
        Path("tests", f"{name}.py").write_text(f"OK_FORMAT = True\ntest = {test}")

    def check_of(name):
        return new_code_cell(f"import otter\notter.Notebook().check({name!r}).passed_all")

    def grade_it(form, *more_cells, **settings):
        Path("otter_config.json").write_text(json.dumps(settings))
        generate(config="otter_config.json")
        notebook = assignment.notebook(form, check_of)
        notebook.cells += map(new_code_cell, more_cells)
        nbformat.write(notebook, "work.ipynb")
        results = grade_submission("work.ipynb", quiet=True)
        return [results.get_score(name) for name in QUESTIONS], assignment.outputs(results.notebook)

    return grade_it


def test_grading_gives_the_same_scores_and_outputs(assignment, grade):
    graded = {form: grade(form) for form in assignment.forms}
    scores, outputs = graded["plain"]
    assert scores == [1, 0, 0]
    assert "[] False\n" in [text for _, _, text, *_ in outputs]
    assert graded.pop("unguarded_without_package")[0] == [0, 0, 0]
    for form, result in graded.items():
        assert result == (scores, outputs), form


def test_a_tutor_that_loads_before_otter_is_silent_and_keeps_the_seed(grade):
    draw = "import random\nprint(random.random())"
    scores, outputs = grade("plain", draw, seed=7)
    startup = Path("ipython/profile_default/startup/tutor.py")
    startup.write_text(enable._STARTUP_CODE + "get_ipython().run_line_magic('tutor', 'on')")
    # The one difference is the spy's: `%tutor on` has loaded the rest of the tutor, which starts no process.
    loaded = [tuple("[] True\n" if part == "[] False\n" else part for part in output) for output in outputs]
    assert loaded != outputs
    assert grade("plain", f"# Question 4\n%%tutor\n{draw}", seed=7) == (scores, loaded)
