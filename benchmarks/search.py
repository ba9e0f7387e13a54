"""The search's speed and the worker's memory, as ratios of processor time within one run.

python benchmarks/search.py [../shared/bugs/refactory.jsonl]
"""

import random
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from textwrap import indent

import psutil
from measuring import compile_the_package, fresh

from hinttutor_ext.diagnosis.entry import diagnose
from hinttutor_ext.diagnosis.investigation import Investigation
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.baseline import take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.instructor.evaluation import read_cases
from hinttutor_ext.runner.client import Runner

REAL_CASES = 60
SMALL = "def total(n):\n    return sum(range(n))\nassert total(3) == 6\nassert total(4) == 10\n"
# No small fix exists, so the search tries all that it can.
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


def used() -> float:
    """By this process's workers and their jobs. Unlike `cpu_times`, the scheduler counts in nanoseconds."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(OSError, psutil.Error):
            total += int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9
            total += sum(process.cpu_times()[2:4])
    return total + time.process_time()


def diagnosing(runner: Runner, submission: Submission) -> tuple[float, Diagnosis]:
    before = used()
    found = diagnose(runner, submission, None)
    return used() - before, found


def cell_of(functions: int, checks_each: int) -> str:
    parts = [
        f"def add_{n}(x):\n    return x {'+' if n else '-'} {n + 7}\n"
        + "".join(f"assert add_{n}({x}) == {x + n + 7}\n" for x in range(10, 10 + checks_each))
        for n in range(functions)
    ]
    return "".join(parts)


def main() -> None:
    def seconds(code: str, times: int = 1) -> float:
        return median(diagnosing(runner, Submission((Cell(code),)))[0] for _ in range(times))

    compile_the_package()
    with Runner() as runner:
        usual, candidates = seconds(cell_of(10, 5), 5), candidates_in_the_budget()
        turns = [
            (seconds(HOPELESS), fresh(f"try:\n{indent(HOPELESS, ' ')}except Exception: pass", "-I", times=9))
            for _ in range(3)
        ]
        whole, start = median(turn[0] for turn in turns), median(turn[1].processor for turn in turns)
        print(f"a fresh python -I: {start * 1000:.1f} ms")
        print(f"a search that finds no fix: {whole:.2f} s, {candidates} candidates")
        print(f"candidates in the time of one fresh interpreter: {start * candidates / whole:.1f}")
        print(f"ten times the cell: {seconds(cell_of(100, 5), 3) / usual:.1f} times the time")
        print(f"ten times the checks: {seconds(cell_of(10, 50), 3) / usual:.1f} times the time")
        for file in sys.argv[1:]:
            cases = random.Random(0).sample(read_cases(Path(file)), REAL_CASES)
            results = [diagnosing(runner, case.submission) for case in cases]
            typical = median(cost for cost, found in results if found.basis == "proven")
            print(f"the median proven case of {Path(file).name}: {typical / whole:.3f} of that search")
        held = sum(child.memory_info().rss for child in psutil.Process().children(recursive=True))
        print(f"the idle worker: {held / 1e6:.0f} MB")
    small = {}
    for fork in True, False:
        with Runner(fork=fork) as runner:
            seconds(SMALL)
            small[fork] = sum(seconds(SMALL) for _ in range(20))
    print(f"a small case without fork: {small[False] / small[True]:.2f} times the time")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
