"""The kernel's costs, as ratios within one run. Run: python benchmarks/kernel.py"""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from statistics import median
from tempfile import TemporaryDirectory

from jupyter_client.manager import start_new_kernel

CELL = """def sum_to_n(n):
    total = {start}
    for i in range(1, {stop}):
        total += i
    return total
{more}
assert sum_to_n(3) == 6
assert sum_to_n(1) == 1"""


def cell(stop="n + 1", more="", start=0):
    return CELL.format(stop=stop, more=more, start=start)


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


@contextmanager
def kernel(folder):
    environment = os.environ | {"JUPYTER_DATA_DIR": folder, "IPYTHONDIR": folder}
    manager, client = start_new_kernel(cwd=folder, env=environment)

    def run(code):
        return seconds(lambda: client.execute_interactive(code, output_hook=id, stop_on_error=False))

    run("pass")
    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def added(run, sources):
    return median(run(f"%%tutor\n{source}") - run(source) for source in sources)


def main(folder):
    start = median(seconds(lambda: subprocess.run([sys.executable, "-I", "-c", ""])) for _ in range(15))
    print(f"a fresh interpreter: {start * 1000:.0f} ms")
    with kernel(folder) as run:
        widgets = run("import ipywidgets")
        run("%load_ext hinttutor_ext")
        print(
            f"first cell ever, which makes the store: {run(f'%%tutor{os.linesep}x = 1') / start:.1f} starts"
        )
    with kernel(folder) as run:
        print(f"%load_ext: {run('%load_ext hinttutor_ext') / widgets:.2f} imports of ipywidgets")
        print(f"first cell of a kernel: {run(f'%%tutor{os.linesep}x = 1') / start:.1f} starts")
        run("%config HintTutor.struggle_minutes = 0")
        print(f"a passing cell: {added(run, [cell(more=f'a = {n}') for n in range(15)]) / start:.2f} starts")
        run("import numpy\ntable = numpy.ones(125_000_000)")
        reading = [cell(more=f"a = len(table) + {n}") for n in range(15)]
        print(f"one that reads a 1 GB array: {added(run, reading) / start:.2f} starts")
        print(f"a failing cell: {added(run, [cell('n', f'a = {n}') for n in range(5)]) / start:.2f} starts")
        run("%tutor weak-spots")
        hints = median(run(f"%tutor hint the loop misses {n}") for n in range(9))
        print(f"a hint after the search: {hints / start:.2f} starts")
        for n in range(300):
            run(f"%%tutor\n{cell(more=f'b = {n}')}")
        late = [cell(more=f"c = {n}") for n in range(15)]
        print(f"a passing cell after 300 more attempts: {added(run, late) / start:.2f} starts")
        for lines in 200, 2000:
            long = [cell(more=f"a = {n}\n" * lines).replace("sum_to_n", f"f{lines}") for n in range(3)]
            print(f"a passing cell of {lines} lines: {added(run, long) / start:.2f} starts")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(scratch)
