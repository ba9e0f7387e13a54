"""What the tutor costs a notebook that works on data, in real kernels and as ratios within one run.

    python benchmarks/data_costs.py [tables] [repeats] [passing] [slow] [cases] [--sample N]

Memory is the PSS of a kernel and its workers, so this needs Linux. It is counted above that of a kernel that
runs the same cells without the tutor.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import time
from functools import cache
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from measuring import Cost, compile_the_package, fresh, interpreter_start, kernel, under

CASES = Path(__file__).parents[2] / "shared/notebooks/cases.jsonl"
MB = 10**6
TABLE_BYTES = 90 * MB
IMPORTS = "import numpy as np\nimport pandas as pd"
NUMBERS = "np.random.default_rng(0).integers(0, 99, (1_406_250, 8))"
MADE = f"df = pd.DataFrame({NUMBERS}, columns=['fare', 'tip', *'abcdef'])"
WITH_TEXT = "df = df.head(740_000).assign(f=lambda rides: 'ride ' + rides.index.astype(str))"
TABLES = {
    "made in memory": MADE,
    "read from a file": "df = pd.read_csv('rides.csv')",
    "with text, from a file": "df = pd.read_csv('named.csv')",
}
FAILURES = {
    "crash": "paid = df[df['fare'] > 0]\ntop = paid['Tip'].max()",
    "assert": "paid = df[df['fare'] > 0]\ntop = paid['tip'].min()\nassert top == 98",
}
PLOT = """def draw(rides):
    plt.plot(rides['fare'])
    plt.title('Fares')
    plt.savefig('fares.png')
    return rides['fare'].min()
assert draw(pd.DataFrame({'fare': [3, 9, 4]})) == 9"""
TRAINING = """from sklearn.ensemble import GradientBoostingRegressor
X = np.random.default_rng(0).random((6000, 12))
model = GradientBoostingRegressor(random_state=0).fit(X, X.sum(axis=1))"""


def pandas_import(times: int = 3) -> Cost:
    return fresh("import pandas", times=times)


def in_imports(cost: Cost, unit: Cost) -> str:
    clock, processor = (own / one for own, one in zip(cost, unit, strict=True))
    return f"{clock:.1f} imports of pandas by the clock, {processor:.1f} in processor time"


@cache
def write_tables(folder: Path) -> None:
    saving = "df.to_csv('{}.csv', index=False)".format
    code = "\n".join([IMPORTS, MADE, saving("rides"), WITH_TEXT, saving("named")])
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True)


def tables(folder: Path) -> None:
    """A cell fails on a table of 90 MB."""
    write_tables(folder)
    print(f"Targets: a peak of {100 + 3 * TABLE_BYTES // MB} MB more, and a return 10 starts later")
    for (source, table), (failure, code) in product(TABLES.items(), FAILURES.items()):
        with kernel(folder, "alone", IMPORTS, table) as alone:
            peak, resting = alone.peak(lambda: alone.run(code)), alone.memory()  # noqa: B023
        with kernel(folder, "alone", IMPORTS, table) as alone:
            first, usual = alone.run(code), median(alone.run(code) for _ in range(3))
        for mode in "%%tutor", "watch":
            cell = under(mode, code)
            with kernel(folder, mode, IMPORTS, table) as tutored:
                added = tutored.peak(lambda: tutored.diagnose(cell)) - peak  # noqa: B023
                stays, found = tutored.memory() + tutored.on_disk() - resting, tutored.found()
            with kernel(folder, mode, IMPORTS, table) as tutored:  # Looking at memory would slow this one.
                tutored.pause()
                start, delays = interpreter_start(), [tutored.run(cell) - first]
                for attempt in range(3):
                    tutored.run("%tutor weak-spots")
                    delays.append(
                        tutored.run(cell.replace("> 0", f"> {attempt + 1}"), str(hash(cell))) - usual
                    )
            print(
                f"{source}, {failure}, {mode}: peak +{added / MB:.0f} MB, afterwards {stays / MB:+.0f} MB;"
                f" returns {median(delays[1:]) / start:.1f} starts later,"
                f" a kernel's first failure {delays[0] / start:.1f}; {found}"
            )


def repeats(folder: Path) -> None:
    """Ten exercises fail on one table."""
    write_tables(folder)
    with kernel(folder, "%%tutor", IMPORTS, TABLES["read from a file"]) as tutored:
        held = []
        for number in range(10):
            tutored.diagnose(f"%%tutor q{number}\ntop{number} = df['tip'].min()\nassert top{number} == 98")
            time.sleep(0.5)
            held.append(tutored.memory() + tutored.on_disk())
    print(f"ten failed exercises hold {(held[-1] - held[0]) / TABLE_BYTES:.2f} tables more than one does")


def passing(folder: Path) -> None:
    """Cells that work, in watch mode."""
    cells = "top = df['tip'].max()", "df['tip'] = df['tip'] + 0", "assert df.shape[1] == 8"
    parts = "parts = {'all': df, 'fares': df['fare'].to_numpy()}", "assert len(parts) == 2"
    costs = {}
    for mode in "alone", "watch":
        with kernel(folder, mode, IMPORTS, MADE, parts[0]) as one:
            times = [median(one.run(cell) for _ in range(9)) for cell in (*cells, parts[1])]
            costs[mode] = times, one.peak(lambda: [one.run(cell) for cell in cells])
    (alone, least), (watched, most), start = costs["alone"], costs["watch"], interpreter_start()
    delay = max(own - other for own, other in zip(watched, alone, strict=True))
    print(f"a passing watched cell: at most {delay / start:.1f} starts later, +{(most - least) / MB:.0f} MB")


def slow(folder: Path) -> None:
    """Work that the search must not repeat: drawing a figure, and training a model."""
    unit = pandas_import()
    with kernel(folder, "%%tutor", IMPORTS, "import matplotlib.pyplot as plt") as tutored:
        tutored.pause()
        cost = tutored.diagnose(under("%%tutor", PLOT))
        print(f"a function with savefig: {in_imports(cost, unit)}; {tutored.found()}")
    crash = "guess = model.predict(X[0])"
    for place, cells in {"an earlier": (TRAINING, crash), "the failing": (f"{TRAINING}\n{crash}",)}.items():
        with kernel(folder, "watch", IMPORTS, "import sklearn.ensemble") as tutored:
            training = tutored.run(TRAINING, "training")
            tutored.pause()
            cost = tutored.diagnose(cells[-1], "training" if len(cells) == 1 else "")
            added = cost.processor / training - (len(cells) == 1)
            print(
                f"a model trained in {place} cell: a diagnosis takes {added:.1f} trainings; {tutored.found()}"
            )


def cases(folder: Path, sample: int | None) -> None:
    """Each case fails twice in a new kernel. The first time also starts the worker and makes the store."""
    chosen = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    chosen = random.Random(0).sample(chosen, sample or len(chosen))
    shutil.copytree(CASES.parent / "data", folder / "data")
    ratios = []
    for case in chosen:
        cells = [{"cell_type": "code", "id": f"cell-{n}", "source": s} for n, s in enumerate(case["cells"])]
        (folder / "work.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))
        *earlier, last = ((case["cells"][number], f"cell-{number}") for number in case["run"])
        with kernel(folder, "watch") as tutored:
            for cell in earlier:
                tutored.run(*cell)
            tutored.pause()
            costs = tutored.diagnose(*last), tutored.diagnose(f"{last[0]}\n# Again.", last[1])
        unit = pandas_import(1)
        ratios.append([own / one for cost in costs for own, one in zip(cost, unit, strict=True)])
    kinds = product(("a kernel's first diagnosis", "its second"), ("by the clock", "in processor time"))
    for (turn, measure), values in zip(kinds, zip(*ratios, strict=True), strict=True):
        middle, high = median(values), quantiles(values, n=20, method="inclusive")[-1]
        print(
            f"{len(values)} cases, {turn}, {measure}: median {middle:.1f} imports of pandas, p95 {high:.1f}"
        )


def main() -> None:
    parts = {part.__name__: part for part in (tables, repeats, passing, slow)}
    parts["cases"] = lambda folder: cases(folder, options.sample)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--sample", type=int, help="time this many of the cases, drawn with a fixed seed")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"there is no part called {min(unknown)}")
    compile_the_package()
    print(f"a start: {interpreter_start() * 1000:.0f} ms; an import of pandas: {pandas_import().clock:.2f} s")
    with TemporaryDirectory() as folder:
        for name in options.parts or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
