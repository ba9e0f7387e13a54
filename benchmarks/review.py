"""How long `hinttutor review` takes on real wrong submissions, half of them scripts and half notebooks.

python benchmarks/review.py ../shared/bugs/refactory.jsonl [--submissions 500] [--keep FOLDER]
"""

import csv
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import nbformat

from hinttutor_ext.exercises.files.records import AnswerKey, Sheet
from hinttutor_ext.exercises.files.saving import save_imported
from hinttutor_ext.exercises.files.spec import ExerciseSpec

FRESH_STARTS = 20


def lay_out(cases, folder):
    (folder / "submissions").mkdir(parents=True)
    for case in {case["problem"]: case for case in cases}.values():
        sheet = Sheet(task=case["task"], setup=case["setup"], checks=tuple(case["tests"]))
        spec = ExerciseSpec(case["problem"], sheet, AnswerKey(reference=case["reference"]))
        save_imported(spec, folder, "the case file", force=True)
    for number, case in enumerate(cases):
        path = folder / "submissions" / f"{number:03}"
        if number % 2:
            path.with_suffix(".py").write_text(case["student"], "utf-8")
        else:
            cells = [nbformat.v4.new_markdown_cell(case["task"]), nbformat.v4.new_code_cell(case["student"])]
            nbformat.write(nbformat.v4.new_notebook(cells=cells), path.with_suffix(".ipynb"))


def timed(command, folder):
    """Seconds by the clock, and of processor time in the command and all that it started."""
    started, before = time.perf_counter(), os.times()
    subprocess.run(command, cwd=folder, check=True)
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - started, used


@click.command()
@click.argument("case_file", type=click.Path(exists=True, path_type=Path))
@click.option("--submissions", default=500)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A new folder to leave the course and report in."
)
def main(case_file, submissions, keep):
    cases = [json.loads(line) for line in case_file.read_text("utf-8").splitlines()]
    with TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        lay_out(random.Random(0).sample(cases, submissions), folder)
        fresh = sum(timed([sys.executable, "-I", "-c", ""], folder)[1] for _ in range(FRESH_STARTS))
        wall, used = timed([Path(sys.executable).with_name("hinttutor"), "review", "submissions"], folder)
        with (folder / "review" / "report.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
    starts = used / submissions / (fresh / FRESH_STARTS)
    print(f"{submissions} submissions on {os.cpu_count()} cores")
    print(f"wall time {wall:.0f} s; processor time {used:.0f} s; cores kept busy {used / wall:.2f}")
    print(f"one submission costs {starts:.0f} starts of a fresh interpreter")
    print("answers:", dict(Counter(row["status"] for row in rows)))
    print("bugs:", dict(Counter(row["basis"] for row in rows if row["basis"])))


if __name__ == "__main__":
    main()
