"""All that a student is told about each pattern's example, so that a change of wording shows in review.

Write it afresh with `UPDATE_TRANSCRIPT=1 pytest tests/hints/test_transcript.py`, and read the difference.
"""

import os
from pathlib import Path

from hinttutor_ext.diagnosis.entry import start_search
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.hints.writer import write_hint
from hinttutor_ext.runner.client import Runner

TRANSCRIPT = Path(__file__).with_name("transcript.md")
EXAMPLES = Path(__file__).parents[1] / "diagnosis" / "examples"


def section(path, runner):
    submission = Submission((Cell(path.read_text("utf-8")),))
    diagnosis = start_search(runner, submission, None).wait()
    given, lines = (), [f"## {path.stem}", "", "```python", submission.code + "```", ""]
    for level in (1, 2, 3, 4):
        for start in (f"{level}. ", "   - Asked again: "):
            given += (write_hint(HintRequest(submission, diagnosis, level, earlier=given)).text,)
            lines.append(start + given[-1])
    assert len(set(given)) == len(given)
    return "\n".join(lines) + "\n"


def test_the_examples_get_the_hints_in_the_transcript():
    with Runner() as runner:
        sections = [section(path, runner) for path in sorted(EXAMPLES.glob("*.py"))]
    transcript = "\n".join(["# The ladder for each pattern's example\n", *sections])
    if os.environ.get("UPDATE_TRANSCRIPT"):
        TRANSCRIPT.write_text(transcript, "utf-8", newline="\n")
    assert transcript.splitlines() == TRANSCRIPT.read_text("utf-8").splitlines()
