"""The processor time of `hinttutor evaluate` on a case file, against that of another commit.

    python benchmarks/processor_time.py ../shared/bugs/refactory.jsonl COMMIT [--sample N]

The two take turns on parts of the file, so that other load falls on both alike.
The dependencies of both must be installed.
"""

import argparse
import compileall
import json
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import used_by_children

CHECKOUT = Path(__file__).parents[1]
CASES_IN_A_TURN = 150


def evaluate(home: Path, cases: Path) -> Counter[str]:
    """With the package that lies in `home`."""
    results, used = cases.with_suffix(".out"), used_by_children()
    command = "from hinttutor_ext.cli.main import main; main()", "evaluate", cases, "--no-model", "--out"
    environment = os.environ | {"PYTHONPATH": str(home)}
    subprocess.run([sys.executable, "-Pc", *command, results], env=environment, check=True)
    fixes = sum(bool(json.loads(line)["fix"]) for line in results.read_text("utf-8").splitlines())
    return Counter(seconds=used_by_children() - used, fixes=fixes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("commit")
    parser.add_argument("--sample", type=int, help="take this many of the cases, drawn with a fixed seed")
    options = parser.parse_args()
    lines = options.cases.read_text("utf-8").splitlines(keepends=True)
    lines = random.Random(0).sample(lines, options.sample or len(lines))
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", options.commit, "hinttutor_ext"], cwd=CHECKOUT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        totals, part = {Path(folder): Counter(), CHECKOUT: Counter()}, Path(folder, "cases.jsonl")
        for home in totals:
            compileall.compile_dir(home / "hinttutor_ext", quiet=1)
        for start in range(0, len(lines), CASES_IN_A_TURN):
            part.write_text("".join(lines[start : start + CASES_IN_A_TURN]), "utf-8")
            for home, total in totals.items():
                total.update(evaluate(home, part))
    then, now = totals.values()
    for name, total in (options.commit, then), ("now", now):
        print(f"{name}: {total['seconds']:.0f} s, with a fix for {total['fixes']} of {len(lines)}")
    print(f"now takes {now['seconds'] / then['seconds']:.2f} of the time")


if __name__ == "__main__":
    main()
