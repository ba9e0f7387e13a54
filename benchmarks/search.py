"""The search's speed and the worker's memory, as ratios within one run.

python benchmarks/search.py
"""

import subprocess
import sys
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil

from hinttutor_ext.diagnosis.entry import start_search
from hinttutor_ext.diagnosis.investigation import Investigation
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.baseline import take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.runner.client import Runner

EXAMPLES = Path(__file__).parents[1] / "tests" / "diagnosis" / "examples"
# No small fix exists, so this one uses the whole budget.
HOPELESS = """\
def runs(text):
    out = []
    count = 0
    for i in range(len(text)):
        if text[i] == text[0]:
            count += 1
        else:
            out.append(count)
    return out

assert runs("aabccc") == ["a2", "b1", "c3"]
assert runs("xxxy") == ["x3", "y1"]
assert runs("q") == ["q1"]
"""


class PlainTrials:
    """Only for counting the candidates of `HOPELESS`, which is this file's own code."""

    def run(self, run: Callable[[], object], seconds: float) -> object:
        return run()

    def out_of_time(self) -> bool:
        return False


def candidates_in_the_budget() -> int:
    """The budget counts steps, so the worker tries the same ones."""
    submission = Submission((Cell(HOPELESS),))
    harness, version = Harness(submission, PlainTrials()), Version(submission.code, submission)
    return (
        Investigation(harness, version, take_baseline(harness, version)).search(work.BUDGET).candidates_tried
    )


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    return median(timeit.repeat(action, number=1, repeat=repeats))


def cell_of(functions: int, checks_each: int) -> str:
    parts = [
        f"def add_{n}(x):\n    return x {'+' if n else '-'} {n + 7}\n"
        + "".join(f"assert add_{n}({x}) == {x + n + 7}\n" for x in range(10, 10 + checks_each))
        for n in range(functions)
    ]
    return "".join(parts)


def main() -> None:
    fresh = seconds(lambda: subprocess.run([sys.executable, "-I", "-c", HOPELESS], capture_output=True), 21)
    print(f"a fresh python -I: {fresh * 1000:.1f} ms")
    with Runner() as runner:

        def diagnosing(code: str, repeats: int = 1) -> float:
            return seconds(lambda: start_search(runner, Submission((Cell(code),)), None).wait(), repeats)

        usual = diagnosing(cell_of(10, 5), 5)
        whole, candidates = diagnosing(HOPELESS, 3), candidates_in_the_budget()
        print(f"the whole budget: {whole:.2f} s, {candidates} candidates")
        print(f"candidates in the time of one fresh interpreter: {fresh * candidates / whole:.1f}")
        typical = median(diagnosing(path.read_text()) for path in EXAMPLES.glob("*.py"))
        print(f"the median example: {typical / whole:.3f} of the budget")
        print(f"ten times the cell: {diagnosing(cell_of(100, 5), 3) / usual:.1f} times the time")
        print(f"ten times the checks: {diagnosing(cell_of(10, 50), 3) / usual:.1f} times the time")
        held = sum(child.memory_info().rss for child in psutil.Process().children(recursive=True))
        print(f"the idle worker: {held / 1e6:.0f} MB")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
