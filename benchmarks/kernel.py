"""The kernel's costs, as ratios within one run. Run: python benchmarks/kernel.py"""

from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

from measuring import Kernel, compile_the_package, interpreter_start, kernel

from hinttutor_ext.tutor.events import Ran
from hinttutor_ext.tutor.store.log import Store

STORED_RUNS = 1400
CELL = """def sum_to_n(n):
    total = 0
    for i in range(1, {stop}):
        total += i
    return total
{more}
assert sum_to_n(3) == 6
assert sum_to_n(1) == 1"""


def cell(stop: str = "n + 1", more: str = "") -> str:
    return CELL.format(stop=stop, more=more)


def added(one: Kernel, sources: list[str]) -> float:
    return median(one.run(f"%%tutor\n{source}", "tutored") - one.run(source, "plain") for source in sources)


def first_cells(folder: Path, start: float) -> None:
    """Each of these also makes the store."""
    with kernel(folder, "alone", "pass") as one:
        widgets = one.run("import ipywidgets")
    with kernel(folder, "alone", "pass") as one:
        print(f"%load_ext: {one.run('%load_ext hinttutor_ext') / widgets:.2f} imports of ipywidgets")
        print(f"the first cell, straight after that: {added(one, [cell()]) / start:.1f} starts")
    with kernel(folder, "%%tutor") as one:
        one.pause()
        print(f"the first cell, after a pause: {added(one, [cell()]) / start:.1f} starts")


def later_cells(folder: Path, start: float) -> None:
    with kernel(folder, "%%tutor", f"%%tutor\n{cell()}") as one:
        print(f"a passing cell: {added(one, [cell(more=f'a = {n}') for n in range(15)]) / start:.2f} starts")
        one.run("import numpy\ntable = numpy.ones(125_000_000)")
        reading = [cell(more=f"a = len(table) + {n}") for n in range(15)]
        print(f"one that reads a 1 GB array: {added(one, reading) / start:.2f} starts")
        for lines in 200, 2000:
            long = [cell(more=f"a = {n}\n" * lines).replace("sum_to_n", f"f{lines}") for n in range(3)]
            print(f"a passing cell of {lines} lines: {added(one, long) / start:.2f} starts")


def long_history(folder: Path, start: float) -> None:
    def failure_and_hint(number: int) -> float:
        failing = one.run(f"%%tutor sums\n{cell('n', f'a = {number}')}", "sums")
        one.pause()
        return failing + one.run(f"%tutor hint the loop misses number {number}")

    with kernel(folder, "%%tutor", "%config HintTutor.struggle_minutes = 0") as one:
        few = median(map(failure_and_hint, range(7)))
        store = Store(one.home / "hinttutor/store.sqlite")
        ((exercise, events),) = store.everything().items()
        run = next(event for event in events if isinstance(event, Ran))
        with store.writing(exercise) as log:
            for number in range(STORED_RUNS):
                log.add(replace(run, id=uuid4().hex, version=str(number)))
        many = median(map(failure_and_hint, range(7, 14)))
    print(
        f"a failure and a hint: {few / start:.1f} starts; after {STORED_RUNS} runs, {many / few:.2f} of that"
    )


if __name__ == "__main__":
    compile_the_package()
    unit = interpreter_start()
    print(f"a start: {unit * 1000:.0f} ms")
    with TemporaryDirectory() as scratch:
        for part in first_cells, later_cells, long_history:
            part(Path(scratch), unit)
