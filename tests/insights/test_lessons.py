import asyncio
from ast import PyCF_ALLOW_TOP_LEVEL_AWAIT

import nbformat
import pytest

from hinttutor_ext.diagnosis.entry import start_search
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.catalog import lesson_of, patterns
from hinttutor_ext.hub.insights.class_figures import Spread
from hinttutor_ext.hub.insights.disclosure import Share
from hinttutor_ext.hub.insights.lessons import code_of, lesson_notebook
from hinttutor_ext.runner.client import Runner


@pytest.fixture(scope="module")
def runner():
    with Runner() as running:
        yield running


@pytest.mark.parametrize("pattern", ["off_by_one", "wrong_approach", "from_another_release"])
def test_every_pattern_gets_a_valid_notebook(pattern):
    notebook = nbformat.reads(lesson_notebook(Spread(pattern, Share(6, 8), 1, {})), 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "6 of the 8 students" in text
    assert lesson_of(pattern) in text
    assert ("%%tutor" in text) == (pattern == "off_by_one")


@pytest.mark.parametrize("pattern", [pattern for pattern in patterns() if code_of(pattern)])
def test_a_lesson_prints_something_and_has_the_bug_that_it_is_about(pattern, runner, capsys, tmp_path):
    code = code_of(pattern)
    if running := eval(compile(code.predict, pattern, "exec", PyCF_ALLOW_TOP_LEVEL_AWAIT), {}):
        asyncio.new_event_loop().run_until_complete(running)
    assert capsys.readouterr().out
    diagnosis = start_search(runner, Submission((Cell(code.practice),)), tmp_path).wait()
    assert (diagnosis.pattern, diagnosis.basis) == (pattern, "proven")
