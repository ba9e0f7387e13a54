"""How the guard, the answer to a theory and the post-mortem score agree with model-labelled texts.

    python benchmarks/wording.py ../shared [--cache DIR] [--misses]

Each case is diagnosed as a notebook would, so a bug that the search misses counts here too.
"""

import json
import pickle
import tomllib
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import click
import msgspec
from wording_notebooks import Played, play

from hinttutor_ext.diagnosis.entry import diagnose
from hinttutor_ext.diagnosis.evidence.comparison import compare_runs
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.hypothesis import respond_to_hypothesis
from hinttutor_ext.hints.postmortem import score_explanation
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.instructor.evaluation import Case
from hinttutor_ext.runner.client import Runner

HERE = Path(__file__).parent
QUESTION = "What do you think?"
"""A model's hint must end in a question, and the guard is harder on a text that asks none."""
GROUPS = {
    "theories": {"right": "warm", "wrong": "cold", "vague": "vague"},
    "postmortems": {"right": "explained", "wrong": "not_yet"},
}
"""The name that `wording_texts/` has for each kind of text in a notebook case."""
THEORIES, POSTMORTEMS = ("warm", "partly", "cold", "vague"), ("explained", "half", "not_yet", "unscored")


@dataclass(frozen=True)
class Texts:
    part: str
    case: dict
    data: Path | None
    """The folder of a notebook case's tables. None for a case of the bug sets."""
    by_label: dict[str, list[str]]

    @property
    def is_held_out(self):
        return self.part.startswith("held out")


def rows_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def texts_in(path, data=HERE / "notebooks/data"):
    """Those of a file of notebook cases."""
    for case in rows_of(path):
        is_kept_back = path.stem == "cases" and zlib.crc32(case["id"].encode()) % 3 == 0
        by_label = defaultdict(list)
        for kind, labels in GROUPS.items():
            for text in case.get(kind, ()):
                by_label[labels[text["label"]]].append(text["text"])
        use = "held out" if "held_out" in path.stem or is_kept_back else "tuning"
        yield Texts(f"{use}, {path.name}", case, data, by_label)


def all_texts(shared):
    known = {row["id"]: (row, None) for path in shared.glob("bugs/*.jsonl") for row in rows_of(path)}
    for path in (shared / "notebooks/cases.jsonl", *sorted(HERE.glob("notebooks/*.jsonl"))):
        for texts in texts_in(path, path.with_name("data")):
            known[texts.case["id"]] = texts.case, texts.data
            yield texts
    for path in sorted(HERE.glob("wording_texts/*.toml")):
        for name, by_label in tomllib.loads(path.read_text("utf-8")).items():
            case, data = known[name]
            if "with_reference" in by_label:
                case = {**case, "reference": case["fixed"] if by_label.pop("with_reference") else None}
            yield Texts(
                f"{'held out' if 'held_out' in path.stem else 'tuning'}, wording_texts", case, data, by_label
            )


def played(texts, runner, cache):
    code = json.dumps({key: value for key, value in texts.case.items() if key not in GROUPS})
    kept = cache / f"{zlib.crc32(code.encode())}.pickle" if cache else None
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    if texts.data:
        found = play(texts.case, texts.data, runner)
    else:
        before = msgspec.convert(texts.case, Case).submission
        after = replace(before, cells=(Cell(texts.case["fixed"]),))
        found = Played(
            before, diagnose(runner, before, None), after, compare_runs(runner, before, after, None)
        )
    if kept:
        cache.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(found))
    return found


def verdicts(label, text, case):
    """Each kind of text that this one counts as, with the tutor's verdict."""
    if case is None or (label in POSTMORTEMS and case.after is None):
        return {label: "not played"}
    if label in THEORIES:
        return {label: respond_to_hypothesis(HintRequest(case.before, case.diagnosis, 1, text)).warmth}
    if label in POSTMORTEMS:
        diagnosis = replace(case.diagnosis, fix=None)
        return {label: score_explanation(text, case.before, case.after, diagnosis, case.runs).score}
    guard = Guard(case.before, case.diagnosis, 3)
    drafts = {label: text} | ({"leak, then a question": f"{text} {QUESTION}"} if label == "leak" else {})
    return {kind: "leak" if guard.refusal(draft) else "fair" for kind, draft in drafts.items()}


def report(cases, misses):
    counts = defaultdict(Counter)
    for texts, case in cases:
        for label, text in ((label, text) for label, group in texts.by_label.items() for text in group):
            for kind, verdict in verdicts(label, text, case).items():
                counts[texts.part, kind][verdict or "no verdict"] += 1
                if misses and not texts.is_held_out and verdict != label:
                    click.echo(f"{texts.case['id']}: {kind} taken as {verdict}: {text}")
    for (part, kind), count in sorted(counts.items()):
        shares = (f"{verdict} {n} ({n / count.total():.0%})" for verdict, n in count.most_common())
        click.echo(f"{part}, {count.total()} labelled {kind}: {', '.join(shares)}")


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="Keep the diagnoses here.")
@click.option("--misses", is_flag=True, help="List the misses of the tuning texts.")
def main(shared, cache, misses):
    with Runner() as runner:
        cases = [(texts, played(texts, runner, cache)) for texts in all_texts(shared)]
    report(cases, misses)


if __name__ == "__main__":
    main()
