"""Prints whole exchanges with the tutor, as Markdown, for a reader to rate.

    python benchmarks/exchanges.py ../shared --functions 0:20 --scripts 0:10 --data 0:30

Each kind of case is shuffled with a fixed seed, and a range picks from that order, so ranges that do not
overlap share no case. Held-out cases are left out. A scripted student plays each case in a fresh kernel, in
watch mode. The tutor is as installed, except that every hint climbs a level.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import ndiff
from itertools import chain, zip_longest
from pathlib import Path
from threading import Timer

from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.manager import KernelManager, start_new_kernel

from hinttutor_ext.tutor.store.log import Store

START = """%load_ext hinttutor_ext
%config HintTutor.struggle_minutes = 0
__import__("hinttutor_ext.tutor.gates").tutor.gates.FAILED_ATTEMPTS_TO_CLIMB = 0
%tutor on"""
PATIENCE_SECONDS = 30
"""After this the student interrupts a cell, since watch mode does not stop an endless loop."""
BUG_SETS = ("socratic", "mcminer", "humanevalfix", "refactory")
VAGUE_THEORIES = (
    "one of my steps does not do what I think",
    "a variable ends up with a value that I did not plan",
    "I overlooked a detail in one line",
    "Python reads my code differently than I do",
)
OTHER_ANSWERS = {"truth": ("True", "False"), "kind": ("a list", "a number"), "contents": ("numbers", "text")}
_LIBRARY = re.compile(r"pandas|numpy|datascience|sklearn|matplotlib")
_HOW_TO_TYPE = re.compile(r"^.*(?:\(to answer, run: |`%tutor status` steps).*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    id: str
    cells: list[str]
    run: list[int]
    fixed: list[str]
    cause: str
    theories: tuple[str, ...] = ()
    postmortems: tuple[str, ...] = ()
    task: str = ""
    data: Path | None = None


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def functions(shared: Path) -> list[Case]:
    """The sets take turns, and no task comes twice."""

    def of_set(name: str) -> list[Case]:
        rows = shuffled(rows_of(shared / f"bugs/{name}.jsonl"))
        fit = (row for row in rows if row.get("fixed") and not (row["setup"] or "input(" in row["student"]))
        by_task = {row["problem"]: row for row in fit if zlib.crc32(str(row["problem"]).encode()) % 4}
        return [
            Case(
                row["id"],
                [row["student"].rstrip(), "\n".join(row["tests"])],
                [0, 1],
                [row["fixed"].rstrip(), "\n".join(row["tests"])],
                row.get("bug_description") or "",
                task=row["task"],
            )
            for row in by_task.values()
        ]

    return list(filter(None, chain.from_iterable(zip_longest(*map(of_set, BUG_SETS)))))


def notebooks(shared: Path) -> list[Case]:
    theirs, ours = shared / "notebooks", Path(__file__).with_name("notebooks")
    tuning = [case for case in cases_in(theirs / "cases.jsonl") if zlib.crc32(case.id.encode()) % 3]
    return shuffled(tuning + cases_in(ours / "tuning.jsonl"))


def cases_in(path: Path) -> list[Case]:
    return [
        Case(
            *(row[key] for key in ("id", "cells", "run", "fixed", "cause")),
            *(tuple(one["text"] for one in row.get(key, ())) for key in ("theories", "postmortems")),
            data=path.with_name("data"),
        )
        for row in rows_of(path)
    ]


def shuffled(items: list | tuple, seed: str = "") -> list:
    return random.Random(seed).sample(items, len(items))


class Student:
    def __init__(
        self, case: Case, kernel: KernelManager, client: BlockingKernelClient, notebook: Path, store: Store
    ) -> None:
        self._case, self._kernel, self._client = case, kernel, client
        self._notebook, self._store = notebook, store
        self._random = random.Random(case.id)

    def play(self) -> Iterator[str]:
        case = self._case
        yield from [f"The task: {fenced(case.task)}"] * bool(case.task)
        for number, cell in enumerate(case.cells, 1):
            yield f"Cell {number}:{fenced(numbered(cell))}"
        yield f"The cells were run in this order: {', '.join(str(index + 1) for index in case.run)}."
        self._execute(START, "start")
        yield f"**The panel**{fenced(self._run(case.cells, case.run))}"
        for theory in (*shuffled(case.theories, case.id), *shuffled(VAGUE_THEORIES, case.id))[:4]:
            yield from self._hint(theory)
        yield from self._fix()

    def _hint(self, theory: str) -> Iterator[str]:
        yield self._say("hint", theory)
        hint = self._latest("hinted")
        if hint.get("hypothesis") != theory:
            return
        if hint["question"]:
            yield self._say("answer", self._answer(hint["question"]))
        elif hint["level"] == 4:
            failure = next(iter(self._latest("ran").get("failures", ())), {})
            if failure.get("expected") and failure["call"] in hint["text"]:
                yield self._say("answer", f"it should come out as {failure['expected']}")

    def _fix(self) -> Iterator[str]:
        case = self._case
        lines = chain.from_iterable(
            (line for line in ndiff(*(tidy_lines(cell) for cell in (old, new))) if line[0] in "+-")
            for old, new in zip_longest(case.cells, case.fixed, fillvalue="")
        )
        yield f"For the reader only. The cause: {case.cause} A fix:{fenced(chr(10).join(lines))}"
        if any("restart" in row["data"]["text"] for row in self._store.export() if row["kind"] == "hinted"):
            self._kernel.restart_kernel()
            self._client.wait_for_ready()
            self._execute(START, "start")
        shown = self._run(case.fixed, list(range(len(case.fixed))))
        yield f"**The student fixes it, and runs all cells**{fenced(shown)}"
        if "why did the bug happen" in shown:
            own_words = self._random.choice(case.postmortems or case.theories or VAGUE_THEORIES)
            yield self._say("explain", own_words)
            if question := self._latest("explained").get("follow_up"):
                yield self._say("answer", self._answer(question))

    def _answer(self, question: dict) -> str:
        """What the run shows, or else a near miss, or no idea."""
        right = "none" if (question["form"], question["answer"]) == ("line", "0") else question["answer"]
        off = re.sub(r"\d+(?=\D*$)", lambda last: str(int(last[0]) + 1), right)
        wrong = next((one for one in OTHER_ANSWERS.get(question["form"], (off,)) if one != right), "idk")
        return self._random.choice((right, right, wrong, wrong, "I don't know"))

    def _say(self, command: str, text: str) -> str:
        return f"**Student** ({command}): {text}{fenced(self._execute(f'%tutor {command} {text}', 'ask'))}"

    def _latest(self, kind: str) -> dict:
        return next((row["data"] for row in reversed(list(self._store.export())) if row["kind"] == kind), {})

    def _run(self, cells: list[str], order: list[int]) -> str:
        """Save the notebook, run these cells, and return the last panel that they show."""
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        saved = [{**blank, "id": f"cell-{index}", "source": source} for index, source in enumerate(cells)]
        self._notebook.write_text(
            json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": saved})
        )
        panels = [self._execute(cells[index], f"cell-{index}") for index in order]
        return next(filter(None, reversed(panels)), "")

    def _execute(self, code: str, cell_id: str) -> str:
        """Return what the tutor shows, without its lines on how to type an answer."""
        shown = []

        def take(message: dict) -> None:
            content = message["content"]
            if message["msg_type"] == "stream" and cell_id == "ask":
                shown.append(content["text"])
            elif "ht-saved" in content.get("data", {}).get("text/html", "") and cell_id != "ask":
                shown[:] = [content["data"]["text/plain"]]

        self._client.session.metadata = {"cellId": cell_id}
        stop_button = Timer(PATIENCE_SECONDS * (4 if cell_id == "ask" else 1), self._kernel.interrupt_kernel)
        stop_button.start()
        self._client.execute_interactive(code, output_hook=take, allow_stdin=False, stop_on_error=False)
        stop_button.cancel()
        return _HOW_TO_TYPE.sub("", "".join(shown))


@contextmanager
def student_at(case: Case) -> Iterator[Student]:
    with tempfile.TemporaryDirectory() as home:
        notebook = Path(home, "course/work.ipynb")
        notebook.parent.mkdir()
        if case.data:
            shutil.copytree(case.data, notebook.with_name("data"))
        own = dict.fromkeys(("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR"), home)
        environment = {**os.environ, **own, "JPY_SESSION_NAME": str(notebook)}
        manager, client = start_new_kernel(cwd=notebook.parent, env=environment, stderr=subprocess.DEVNULL)
        try:
            yield Student(case, manager, client, notebook, Store(Path(home, "hinttutor/store.sqlite")))
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def tidy_lines(cell: str) -> list[str]:
    return [line.rstrip() for line in cell.split("\n") if line.strip()]


def numbered(cell: str) -> str:
    return "\n".join(f"{number:>2}  {line}" for number, line in enumerate(cell.split("\n"), 1))


def fenced(text: str) -> str:
    return f"\n````\n{text.rstrip() or '(nothing)'}\n````"


def span(text: str) -> slice:
    first, last = map(int, text.split(":"))
    return slice(first, last)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds bugs/ and notebooks/")
    for kind in "functions", "scripts", "data":
        parser.add_argument(f"--{kind}", type=span, default=slice(0), metavar="FROM:TO")
    parser.add_argument("--cases", type=Path, help="also play each case of this file in notebooks/")
    args = parser.parse_args()
    scripts, data = [], []
    for case in notebooks(args.shared):
        (data if _LIBRARY.search("\n".join(case.cells)) else scripts).append(case)
    chosen = [*functions(args.shared)[args.functions], *scripts[args.scripts], *data[args.data]]
    chosen += cases_in(args.cases) if args.cases else []
    for number, case in enumerate(chosen, 1):
        print(f"## {number}. {case.id}\n")
        with student_at(case) as student:
            for part in student.play():
                print(part, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
