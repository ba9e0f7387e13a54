"""How the guard, the answer to a hypothesis and the post-mortem score agree with model-labelled texts.

    python benchmarks/wording.py ../shared/bugs [--misses]

Each case is diagnosed as a notebook would, so a bug that the search misses counts here too.
"""

import json
import tomllib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import click
import msgspec

from hinttutor_ext.diagnosis.entry import start_search
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.unproven import diagnose_without_running
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.hypothesis import respond_to_hypothesis
from hinttutor_ext.hints.postmortem import score_explanation
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.instructor.evaluation import Case
from hinttutor_ext.runner.client import Runner

TEXTS = Path(__file__).with_name("wording_texts")
SETS = ("humanevalfix", "mcminer", "refactory")
PARTS = ("tuning", "held_out", "second_tuning", "second_held_out")
QUESTION = "What do you think?"
"""A model's hint must end in a question, and the guard is harder on a text that asks none."""
WARMTH = {"warm": "warm", "partly": "partly", "cold": "cold", "vague": None}
SCORES = {"explained": "explained", "half": "partly", "not_yet": "not_yet", "unscored": "unscored"}
OPPOSITES = ({"warm", "cold"}, {"explained", "not_yet"})


@dataclass(frozen=True)
class Judged:
    kind: str
    text: str
    label: str | None
    verdict: str | None


def judge(row, texts, runner):
    if "with_reference" in texts:
        row = {**row, "reference": row["fixed"] if texts.pop("with_reference") else None}
    submission = msgspec.convert(row, Case).submission
    diagnosis = start_search(runner, submission, None).wait()
    if not isinstance(diagnosis, Diagnosis):
        diagnosis = diagnose_without_running(submission)
    guard, after = Guard(submission, diagnosis, 3), replace(submission, cells=(Cell(row["fixed"]),))
    for group, members in texts.items():
        for text in members:
            if group in ("leak", "fair"):
                yield Judged(f"{group} drafts", text, group, "leak" if guard.refusal(text) else "fair")
                if group == "leak":
                    verdict = "leak" if guard.refusal(f"{text} {QUESTION}") else "fair"
                    yield Judged("leak-then-question drafts", text, group, verdict)
            elif group in SCORES:
                verdict = score_explanation(text, submission, after, replace(diagnosis, fix=None))
                yield Judged("post-mortems", text, SCORES[group], verdict.score)
            elif diagnosis.basis == "proven":
                response = respond_to_hypothesis(HintRequest(submission, diagnosis, 1, text))
                yield Judged(f"{group} hypotheses", text, WARMTH[group], response.warmth)


def report(part, results, misses):
    by_kind = defaultdict(list)
    for result in results:
        by_kind[result.kind].append(result)
    for kind, group in by_kind.items():
        wrong = [result for result in group if result.verdict != result.label]
        silent = sum(result.verdict in (None, "unscored") for result in wrong)
        opposite = sum({result.label, result.verdict} in OPPOSITES for result in wrong)
        agreed = len(group) - len(wrong)
        detail = "" if kind.endswith("drafts") else f", {silent} left unjudged, {opposite} the opposite"
        click.echo(
            f"{part}, {kind}: {agreed} of {len(group)} as labelled ({agreed / len(group):.0%}){detail}"
        )
        for result in wrong if misses else ():
            click.echo(f"    {result.label} taken as {result.verdict}: {result.text}")


@click.command(help=__doc__)
@click.argument("bugs", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--misses", is_flag=True, help="List the misses of the tuning parts.")
def main(bugs, misses):
    lines = (line for name in SETS for line in (bugs / f"{name}.jsonl").read_text("utf-8").splitlines())
    rows = {row["id"]: row for row in map(json.loads, lines)}
    with Runner() as runner:
        for part in PARTS:
            cases = tomllib.loads((TEXTS / f"{part}.toml").read_text("utf-8"))
            results = [result for name, texts in cases.items() for result in judge(rows[name], texts, runner)]
            report(part, results, misses and part.endswith("tuning"))


if __name__ == "__main__":
    main()
