"""All that a student is told about each pattern's example, so that a change of wording shows in review.

Write it afresh with `UPDATE_TRANSCRIPT=1 pytest tests/hints/test_transcript.py`, and read the difference.
"""

import os
from pathlib import Path

from data_cases import CASES, data_case

from hinttutor_ext.diagnosis.entry import start_search
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.writer import write_hint
from hinttutor_ext.runner.client import Runner

TRANSCRIPT = Path(__file__).with_name("transcript.md")
EXAMPLES = Path(__file__).parents[1] / "diagnosis" / "examples"


def section(title, submission, diagnosis):
    given, lines = (), [f"## {title}", ""]
    for code in (*(cell.source for cell in submission.cells), *(check.source for check in submission.checks)):
        lines += ["```python", code.removesuffix("\n"), "```", ""]
    for level in (1, 2, 3, 4):
        for start in (f"{level}. ", "   - Asked again: "):
            given += (write_hint(HintRequest(submission, diagnosis, level, earlier=given)).text,)
            lines.append(start + given[-1])
    assert len(set(given)) == len(given)
    return "\n".join(lines) + "\n"


def assert_same(path, heading, sections):
    transcript = "\n".join([f"# {heading}\n", *sections])
    if os.environ.get("UPDATE_TRANSCRIPT"):
        path.write_text(transcript, "utf-8", newline="\n")
    assert transcript.splitlines() == path.read_text("utf-8").splitlines()


def test_the_examples_get_the_hints_in_the_transcript():
    examples = {
        path.stem: Submission((Cell(path.read_text("utf-8")),)) for path in sorted(EXAMPLES.glob("*.py"))
    }
    with Runner() as runner:
        sections = [
            section(name, one, start_search(runner, one, None).wait()) for name, one in examples.items()
        ]
    assert_same(TRANSCRIPT, "The ladder for each pattern's example", sections)


def test_mistakes_with_data_get_the_hints_in_their_transcript():
    sections = [section(name, *data_case(name)) for name in CASES]
    assert_same(TRANSCRIPT.with_stem("data_transcript"), "The ladder for each mistake with data", sections)
