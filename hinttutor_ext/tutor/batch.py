"""Diagnoses and hints for many submissions at once, with no gates and no store."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from hinttutor_ext.diagnosis.jobs import start_diagnosis, start_trial_of
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.models.advice import Advice
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.runner.client import Failure, Runner
from hinttutor_ext.tutor.coach import Coach

Item = TypeVar("Item")
Result = TypeVar("Result")

LEVELS = (1, 2, 3, 4)


@dataclass(frozen=True)
class Ladder:
    diagnosis: Diagnosis
    advice: tuple[Advice, ...]
    """One for each level; none where the checks pass or the code could not be run."""


def climb(runner: Runner, coach: Coach, submission: Submission, folder: Path | None = None) -> Ladder:
    found = start_diagnosis(runner, submission, folder).wait()
    if not isinstance(found, Diagnosis):
        return Ladder(
            Diagnosis("error", explanation=found.reason if isinstance(found, Failure) else None), ()
        )

    def prove(program: str, seconds: float) -> Diagnosis | None:
        result = start_trial_of(runner, submission, program, folder).wait(seconds)
        return result if isinstance(result, Diagnosis) else None

    given: list[Advice] = []
    for level in LEVELS if found.status not in ("passed", "error") else ():
        earlier = tuple(advice.hint.text for advice in given)
        given.append(coach.advise(HintRequest(submission, found, level, earlier=earlier), prove))
        found = given[-1].diagnosis
    return Ladder(found, tuple(given))


def on_all_cores(work: Callable[[Runner, Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Results in the order of the items. Each core has a worker of its own."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    runners = [Runner() for _ in range(cores)]
    idle: SimpleQueue[Runner] = SimpleQueue()
    for runner in runners:
        idle.put(runner)

    def with_a_runner(item: Item) -> Result:
        runner = idle.get()
        try:
            return work(runner, item)
        finally:
            idle.put(runner)

    pool = ThreadPoolExecutor(cores)
    try:
        yield from pool.map(with_a_runner, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for runner in runners:
            runner.close()
