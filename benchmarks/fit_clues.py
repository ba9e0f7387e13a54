"""Fits the weights by which theories and post-mortems are judged, and writes `listening/weights.json`.

    python benchmarks/fit_clues.py [--cache DIR]

It plays the cases of `notebooks/fitting/`, and runs two logistic regressions on the clues in their texts:
right against wrong, and vague against either. A text that is right for another bug counts as a wrong one too.
Without those, any sentence that sounds like an explanation would be taken for the right one. The texts
of `idle.txt`, which say nothing of any cause, count as both wrong and vague.
"""

import json
import random
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from wording import HERE, played, texts_in

from hinttutor_ext.hints import listening
from hinttutor_ext.hints.listening.account import Account
from hinttutor_ext.hints.listening.clues import GENERAL, clues_in
from hinttutor_ext.hints.listening.fault import mended_fault, open_fault
from hinttutor_ext.runner.client import Runner

FITTING = HERE / "notebooks/fitting"
SCALES, OF_A_SIGN = {"outline": 1.0, "words": 0.45, "roles": 0.2}, 0.3
"""The smaller a group's scale, the harder the fit draws its weights towards 0."""
FROM_SIBLINGS, FROM_OTHERS, WEIGHT_OF_BORROWED = 4, 3, 0.5
LEAST_NOTEBOOKS = 3
"""A clue that fewer have is about one program, and not about a kind of bug."""


class Sample(NamedTuple):
    notebook: str
    label: str
    clues: list[tuple[str, str]]


def kinds_of(texts, case):
    return {case.diagnosis.pattern, *texts.case.get("patterns", ())}


def notebook_of(texts):
    return texts.case.get("notebook", texts.case["id"])


def borrowed(texts, case, cases, label):
    """Right texts of other kinds of bug: in the same notebook, and in others on the same theme."""
    chance, kinds = random.Random(texts.case["id"] + label), kinds_of(texts, case)
    others = [one for one, its in cases if one.part == texts.part and kinds.isdisjoint(kinds_of(one, its))]
    siblings = [one for one in others if notebook_of(one) == notebook_of(texts)]
    for sources, count in (siblings, FROM_SIBLINGS), (others, FROM_OTHERS):
        pool = [text for one in sources for text in one.by_label[label]]
        yield from chance.sample(pool, min(count, len(pool)))


def samples_of(texts, case, lent):
    faults, idle = {}, (FITTING / "idle.txt").read_text("utf-8").splitlines()
    if case.diagnosis.basis != "guess":  # On a guess, no theory is judged.
        faults["warm", "cold", "vague"] = open_fault(case.before, case.diagnosis)
    if case.after:
        diagnosis = replace(case.diagnosis, fix=None)
        faults["explained", "not_yet"] = mended_fault(case.before, case.after, diagnosis, case.runs)
    found = []
    for labels, fault in faults.items():
        groups = dict(zip(("right", "wrong", "vague"), map(texts.by_label.__getitem__, labels), strict=False))
        groups["idle"] = [random.Random(texts.case["id"] + labels[0]).choice(idle)]
        for label, group in {**groups, "borrowed": lent[labels[0]]}.items():
            for clues in (clues_in(Account(text, fault)) for text in group):
                pairs = [(name, clue) for name, some in clues.items() for clue in some]
                found.append(Sample(notebook_of(texts), label, pairs))
    return found


def fit(samples, wanted, size, groups=None):
    """The weights that tell the samples with a `wanted` label from the rest: the largest, fitted again."""
    seen = {(sample.notebook, clue) for sample in samples for clue in sample.clues}
    counts = Counter(clue for _, clue in seen if groups is None or clue[0] in groups)
    kept = {clue for clue, count in counts.items() if count >= LEAST_NOTEBOOKS}
    for _ in range(2):
        vectors = DictVectorizer(dtype=np.float64)
        rows = vectors.fit_transform(
            {clue: SCALES.get(clue[0], OF_A_SIGN) for clue in one.clues if clue in kept} for one in samples
        )
        model = LogisticRegression(fit_intercept=False, max_iter=500).fit(
            rows,
            [one.label in wanted for one in samples],
            [WEIGHT_OF_BORROWED if one.label == "borrowed" else 1 for one in samples],
        )
        pairs = zip(vectors.feature_names_, model.coef_[0], strict=True)
        weights = {clue: weight * SCALES.get(clue[0], OF_A_SIGN) for clue, weight in pairs}
        kept = set(sorted(weights, key=lambda clue: -abs(weights[clue]))[:size])
    grouped = defaultdict(dict)
    for group, clue in sorted(kept):
        grouped[group][clue] = round(weights[group, clue], 2)
    return grouped


def as_json(tables):
    """With a line for each group, so that a change can be read."""

    def lines(table):
        return ",\n".join(
            f"{json.dumps(name)}: {json.dumps(one, separators=(',', ':'))}" for name, one in table.items()
        )

    return "{" + ",\n".join(f'"{name}": {{\n{lines(table)}}}' for name, table in tables.items()) + "}\n"


@click.command(help=__doc__)
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="Keep the diagnoses here.")
def main(cache):
    paths = HERE / "notebooks/tuning.jsonl", *sorted(FITTING.glob("*.jsonl"))
    every = (texts for path in paths for texts in texts_in(path))
    with Runner() as runner:
        cases = [(texts, case) for texts in every if (case := played(texts, runner, cache))]
    lent = [{kind: list(borrowed(*one, cases, kind)) for kind in ("warm", "explained")} for one in cases]
    with ProcessPoolExecutor() as pool:
        found = pool.map(samples_of, *zip(*cases, strict=True), lent, chunksize=20)
        samples = [sample for some in found for sample in some]
    tables = {
        "right": fit([one for one in samples if one.label != "vague"], {"right"}, 24_000),
        "vague": fit([one for one in samples if one.label != "borrowed"], {"vague", "idle"}, 4000, GENERAL),
    }
    Path(listening.__file__).with_name("weights.json").write_text(as_json(tables), "utf-8")
    click.echo(f"{len(cases)} cases: {dict(Counter(sample.label for sample in samples))}")


if __name__ == "__main__":
    main()
