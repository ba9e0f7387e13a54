"""A fixed sample of the bug sets, put through their own scorer, must not score worse than it has."""

import json
import random
import subprocess
import sys

import pytest

SAMPLE_SIZES = {"refactory": 60, "mcminer": 40, "humanevalfix": 30, "refactory_correct": 60}
# In percent, each about two cases under what the sample scores. Raise them as diagnosis gets better.
FLOORS = {"line": 80.5, "proven": 93, "sure_right": 82}


def sample(file, size):
    """Of the correct programs, or of the bugs whose line is known: only those count in every figure."""
    cases = map(json.loads, file.read_text("utf-8").splitlines())
    return random.Random(0).sample([c for c in cases if c.get("fault_lines") or c.get("correct")], size)


@pytest.mark.usefixtures("scripts_on_path")  # The scorer runs `hinttutor`.
def test_the_figures_stay_above_their_floors(shared, tmp_path):
    bugs, file = shared / "bugs", tmp_path / "cases.jsonl"
    cases = [case for name, size in SAMPLE_SIZES.items() for case in sample(bugs / f"{name}.jsonl", size)]
    file.write_text("".join(json.dumps(case) + "\n" for case in cases), "utf-8")
    command = [sys.executable, bugs / "score.py", file, "--", "--no-model"]
    figures = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert figures["false_alarm"] == 0
    assert {name: figures[name] for name, floor in FLOORS.items() if figures[name] < floor} == {}
