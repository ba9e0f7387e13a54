"""A mini-lesson on one pattern, as a notebook to teach from. It holds no student's code or words."""

from dataclasses import dataclass
from importlib.resources import files

import msgspec

from hinttutor_ext.hints.catalog import lesson_of
from hinttutor_ext.hub.insights.class_figures import Spread

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_PREDICT = "## Predict\n\nWrite down what this prints, and compare with your neighbour. Only then run it."
_PRACTISE = (
    "## Debug\n\nThis code has one bug. Run it, and say what you think is wrong before you change anything."
)
_RECALL = (
    "## Look back\n\nFind a cell of your own where this happened. What did you expect it to do, and what did"
    " it do? What is the smallest example that shows the difference?"
)
_EXPLAIN = (
    "## Explain\n\nIn one sentence: why does this kind of bug happen?"
    " Then write an `assert` that would have caught it in your own code."
)


@dataclass(frozen=True)
class LessonCode:
    predict: str
    """Runs, and prints what a student with this misconception does not expect."""
    practice: str
    """Fails its own checks, by a bug of this pattern."""


def code_of(pattern: str) -> LessonCode | None:
    """A pattern needs no file: its lesson then has the class look back at its own work."""
    file = files(__package__).joinpath("lesson_code", f"{pattern}.toml")
    return msgspec.toml.decode(file.read_bytes(), type=LessonCode) if file.is_file() else None


def lesson_notebook(spread: Spread) -> str:
    # nbformat takes seconds to import, which the service's start should not wait for.
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, writes

    met = f"{spread.students.count:,} of the {spread.students.of:,} students in this class have met this."
    idea = new_markdown_cell(f"## The idea\n\n{lesson_of(spread.pattern)}")
    cells = [new_markdown_cell(f"# Mini-lesson: {spread.title}\n\n{met}")]
    if code := code_of(spread.pattern):
        cells += [
            new_markdown_cell(_PREDICT),
            new_code_cell(code.predict.strip()),
            idea,
            new_markdown_cell(_PRACTISE),
            new_code_cell("%load_ext hinttutor_ext"),
            new_code_cell(f"%%tutor\n{code.practice.strip()}", metadata={"tags": ["raises-exception"]}),
        ]
    else:
        cells += [idea, new_markdown_cell(_RECALL)]
    cells += [new_markdown_cell(_EXPLAIN), new_code_cell()]
    return str(writes(new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})))
