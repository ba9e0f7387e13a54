"""One assignment with a right, a wrong and an unstarted answer, in each form that the docs give."""

import re
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook

PAGE = (Path(__file__).parents[2] / "docs" / "watch-mode.md").read_text(encoding="utf-8")
DOCUMENTED = dict(re.findall(r"<!-- (\w+) form -->\n```python\n(.*?)```", PAGE, re.DOTALL))
NO_PACKAGE = """\
import sys
class Absent:
    def find_spec(self, name, *_):
        if name == "hinttutor_ext":
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent())
"""

# The first cell, and what goes above each answer.
FORMS = {
    "plain": ("", ""),
    "watch": (DOCUMENTED["watch"], ""),
    "magic": (DOCUMENTED["magic"], "%%tutor\n"),
    "watch_without_package": (NO_PACKAGE + DOCUMENTED["watch"], ""),
    "magic_without_package": (NO_PACKAGE + DOCUMENTED["magic"], "%%tutor\n"),
    "unguarded_without_package": (NO_PACKAGE + "%load_ext hinttutor_ext", "%%tutor\n"),
}
ANSWERS = {
    "right": "def right(n):\n    return 2 * n",
    # With the tutor at work, the cell would go on after this assert and mend the function.
    "wrong": "def wrong(n):\n    return 2 + n\nassert wrong(3) == 6\nwrong = lambda n: 2 * n",
    "unstarted": "def unstarted(n):\n    raise NotImplementedError()",
}
SPY = (
    "import psutil, sys\nprint(psutil.Process().children(), 'hinttutor_ext.kernel.dispatcher' in sys.modules)"
)


class Assignment:
    forms = tuple(FORMS)

    def notebook(self, form, check_of, answer_metadata=lambda name: {}):
        first, header = FORMS[form]
        cells = [new_code_cell(first)]
        for name, answer in ANSWERS.items():
            cells += new_code_cell(header + answer, metadata=answer_metadata(name)), check_of(name)
        cells += new_code_cell("%tutor hint it adds" if header else "pass"), new_code_cell(SPY)
        return new_notebook(
            cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "Python"}}
        )

    def outputs(self, notebook):
        """A traceback counts by its error: its line numbers move by one under a header."""
        return [
            (
                output.output_type,
                output.get("name"),
                output.get("text"),
                output.get("ename"),
                list(output.get("data", ())),
            )
            for cell in notebook.cells
            for output in cell.get("outputs", ())
        ]


@pytest.fixture
def assignment(graders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ipython").mkdir()
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    yield Assignment()
    assert not (tmp_path / "data" / "hinttutor").exists()
