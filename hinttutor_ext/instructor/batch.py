"""Diagnoses and hints for many submissions at once, with no gates and no store."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from hinttutor_ext.diagnosis.entry import diagnose, start_proof
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.models.advice import Advice
from hinttutor_ext.hints.records import HintRequest
from hinttutor_ext.instructor.executors import borrowed_runner, close_runners, open_cores
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.tutor.coach import Coach, TemplateCoach

Item = TypeVar("Item")
Result = TypeVar("Result")

LEVELS = (1, 2, 3, 4)
_NO_SETTINGS, _TEMPLATES = Settings(), TemplateCoach()


@dataclass(frozen=True)
class HintedDiagnosis:
    diagnosis: Diagnosis
    advice: tuple[Advice, ...]
    """One for each level; none where the checks pass or the code could not be run."""


def climb(
    runner: Runner,
    submission: Submission,
    folder: Path | None = None,
    settings: Settings = _NO_SETTINGS,
    coach: Coach = _TEMPLATES,
    share: float = 1.0,
) -> HintedDiagnosis:
    """Diagnose a submission, and word each hint that the exercise's settings allow."""
    found = diagnose(runner, submission, folder, share)

    def prove(program: str, seconds: float) -> Diagnosis | None:
        result = start_proof(runner, submission, program, folder).wait(seconds)
        return result if isinstance(result, Diagnosis) else None

    given: list[Advice] = []
    for level in LEVELS[: settings.highest_level] if found.status not in ("passed", "error") else ():
        earlier = tuple(advice.hint.text for advice in given)
        given.append(
            coach.advise(HintRequest(submission, found, level, "", earlier, settings.avoid or ()), prove)
        )
        found = given[-1].diagnosis
    return HintedDiagnosis(found, tuple(given))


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
