"""How often the diagnosis is right, on tasks that it was tuned on and on tasks that were held out.

    python benchmarks/diagnosis.py ../shared/bugs [SET ...]

The figures are those of `score.py` in that folder, through `hinttutor evaluate --no-model`.
"""

import csv
import json
import random
import runpy
import sys
import zlib
from collections import Counter
from pathlib import Path

SETS = ("socratic", "humanevalfix", "refactory", "refactory_correct", "mcminer", "refactory_no_reference")
SAMPLE_WITHOUT_REFERENCE = 400


def is_held_out(case: dict) -> bool:
    return zlib.crc32(str(case["problem"]).encode()) % 4 == 0


def pattern_figures(results: dict[str, dict]) -> dict[str, int]:
    with Path(__file__).with_name("pattern_labels.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["id"] in results]
    labels = [(row, results[row["id"]]["pattern"]) for row in rows]
    return {
        "labelled": len(labels),
        "the_first_bug": sum(pattern == row["pattern"] for row, pattern in labels),
        "any_of_its_bugs": sum(
            pattern in [row["pattern"], *row["other_bugs"].split()] for row, pattern in labels
        ),
    }


def report(folder: Path, name: str) -> None:
    scorer = runpy.run_path(str(folder / "score.py"))
    with_reference = not name.endswith("_no_reference")
    cases = scorer["read"](folder / f"{name.removesuffix('_no_reference')}.jsonl")
    if not with_reference:
        cases = random.Random(0).sample(cases, SAMPLE_WITHOUT_REFERENCE)
    results = scorer["evaluate"](cases, with_reference, ["--no-model"])
    held_out = [case for case in cases if is_held_out(case)]
    tuning = [case for case in cases if not is_held_out(case)]
    for part, chosen in (("all", cases), ("tuning", tuning), ("held out", held_out)):
        print(name, part, json.dumps(scorer["score"](chosen, results)[0]), flush=True)
    print(name, "basis", dict(Counter(row["basis"] for row in results.values())), flush=True)
    if name in ("refactory", "mcminer", "humanevalfix"):
        print(name, "patterns", json.dumps(pattern_figures(results)), flush=True)


if __name__ == "__main__":
    for chosen_set in sys.argv[2:] or SETS:
        report(Path(sys.argv[1]), chosen_set)
