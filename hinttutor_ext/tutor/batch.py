"""Diagnoses and hints for many submissions at once, with no gates and no store."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from hinttutor_ext.diagnosis.jobs import start_diagnosis, start_trial_of
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.models.advice import Advice
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.runner.client import Failure, Runner
from hinttutor_ext.tutor.coach import Coach
from hinttutor_ext.tutor.executors import borrowed_runner, close_runners, open_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

LEVELS = (1, 2, 3, 4)


@dataclass(frozen=True)
class Ladder:
    diagnosis: Diagnosis
    advice: tuple[Advice, ...]
    """One for each level; none where the checks pass or the code could not be run."""


def climb(
    runner: Runner, coach: Coach, submission: Submission, folder: Path | None = None, share: float = 1.0
) -> Ladder:
    """`share` is that of the search's usual budget."""
    found = start_diagnosis(runner, submission, folder, share).wait()
    if isinstance(found, Failure):  # As in a notebook, a search that fails leaves the rules to go by.
        found = start_diagnosis(runner, submission, folder, share=0).wait()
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


def on_all_cores(
    work: Callable[[Runner, Item], Result], items: Iterable[Item], scheduler: str = ""
) -> Iterator[Result]:
    """Results in the order of the items. Each core, here or of a Dask cluster, has a worker of its own."""
    try:
        with open_cores(scheduler) as cores:
            futures = [cores.executor.submit(_with_a_runner, work, item) for item in items]
            yield from (future.result() for future in futures)
    finally:
        close_runners("open")


def _with_a_runner(work: Callable[[Runner, Item], Result], item: Item) -> Result:
    with borrowed_runner() as runner:
        return work(runner, item)
