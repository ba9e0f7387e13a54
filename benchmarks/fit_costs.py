"""Fit `diagnosis/costs.toml` to the known fixes of the bug sets' tuning tasks.

    python benchmarks/fit_costs.py ../shared/bugs [--rankings FILE] [--write]

Where fixes at several lines pass, the cheapest should be at a line that the known fix changes. The costs are
moved to make that likelier, by conditional logistic regression, and are held near their present values. Each
task counts for about as much as any other, so that five tasks with hundreds of submissions do not decide.
"""

import argparse
import json
from collections import Counter
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import numpy as np
import tomlkit
from diagnosis import is_held_out

from hinttutor_ext.diagnosis import jobs
from hinttutor_ext.diagnosis.costs import PLAIN, TABLE
from hinttutor_ext.diagnosis.entry import BACKSTOP_SECONDS
from hinttutor_ext.diagnosis.records import RankedFix
from hinttutor_ext.instructor.evaluation import Case
from hinttutor_ext.runner.client import Runner

SETS = ("humanevalfix", "mcminer", "refactory", "socratic")
SHARPNESS = 2.0
STIFFNESS = 4.0
"""How hard a row is pulled back to its present value."""
STEPS, STEP_SIZE = 400, 0.02
ROWS = {f"{section}.{row}": cost for section, rows in TABLE.items() for row, cost in rows.items()}


def rank(cases: list[dict]) -> dict[str, list[dict]]:
    rankings = {}
    with Runner() as runner:
        for case in cases:
            given = Case(
                case["id"], case["student"], tuple(case["tests"]), None, case["setup"], case["reference"]
            )
            job = runner.start(jobs.rank_fixes, given.submission, list[RankedFix], seconds=BACKSTOP_SECONDS)
            fixes = job.wait()
            rankings[case["id"]] = list(map(asdict, fixes)) if isinstance(fixes, list) else []
    return rankings


def contests(cases: list[dict], rankings: dict[str, list[dict]]) -> list[tuple]:
    """For each case with both right and wrong fixes: their costs, their rows, which are right, its weight."""
    judged = [(c, [fix["line"] in c["fault_lines"] for fix in rankings.get(c["id"], [])]) for c in cases]
    mixed = [(case, hits) for case, hits in judged if any(hits) and not all(hits)]
    sizes, column = Counter(case["problem"] for case, _ in mixed), {row: n for n, row in enumerate(ROWS)}
    found = []
    for case, hits in mixed:
        fixes, times = rankings[case["id"]], np.zeros((len(hits), len(ROWS)))
        for number, fix in enumerate(fixes):
            for row, count in fix["terms"]:
                times[number, column[row]] += count
        costs = np.array([fix["cost"] for fix in fixes])
        found.append((costs, times, np.array(hits), sizes[case["problem"]] ** -0.5))
    return found


def fit(tuning: list[tuple]) -> np.ndarray:
    """How far each row moves. Those that mark an edit as plain stay, since the search treats them apart."""
    present = np.array(list(ROWS.values()))
    is_free, shift = present > PLAIN, np.zeros(len(ROWS))
    for _ in range(STEPS):
        slope = STIFFNESS * shift
        for costs, times, hits, weight in tuning:
            odds = np.exp(-SHARPNESS * (costs + times @ shift))
            slope += weight * SHARPNESS * ((odds * hits / odds[hits].sum() - odds / odds.sum()) @ times)
        shift = is_free * np.maximum(shift - STEP_SIZE * slope, PLAIN + 0.1 - present)
    return np.round(shift, 1)


def won(part: list[tuple], shift: np.ndarray) -> int:
    return sum(bool(hits[np.argmin(costs + times @ shift)]) for costs, times, hits, _ in part)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rankings", type=Path, help="keep the searches' results here, and use them again")
    parser.add_argument("--write", action="store_true", help="put the fitted costs into costs.toml")
    given = parser.parse_args()
    lines = (
        line for name in SETS for line in (given.folder / f"{name}.jsonl").read_text("utf-8").splitlines()
    )
    cases = [case for case in map(json.loads, lines) if case.get("fault_lines")]
    is_kept = given.rankings and given.rankings.exists()
    rankings = json.loads(given.rankings.read_text()) if is_kept else rank(cases)
    if given.rankings:
        given.rankings.write_text(json.dumps(rankings))
    tuning = contests([case for case in cases if not is_held_out(case)], rankings)
    held_out = contests([case for case in cases if is_held_out(case)], rankings)
    shift = fit(tuning)
    for name, part in (("tuning", tuning), ("held out", held_out)):
        print(
            f"{name}: of {len(part)} contests, {won(part, 0 * shift)} won before and {won(part, shift)} after"
        )
    path = Path(str(files("hinttutor_ext.diagnosis") / "costs.toml"))
    table = tomlkit.parse(path.read_text("utf-8"))
    for (name, cost), by in zip(ROWS.items(), shift, strict=True):
        if by:
            section, row = name.split(".")
            table[section][row] = round(float(cost + by), 2)
            print(f"{name}: {cost} to {table[section][row]}")
    if given.write:
        path.write_text(tomlkit.dumps(table), "utf-8")


if __name__ == "__main__":
    main()
