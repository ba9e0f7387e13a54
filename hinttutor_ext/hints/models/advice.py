"""A hint from a model's coach, how it came about, and how the model fared over many hints."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean
from time import perf_counter
from typing import Literal, get_args

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.hints.records import Hint

Stage = Literal["analysis", "drafting", "guard"]
STAGES: tuple[Stage, ...] = get_args(Stage)


@dataclass(frozen=True)
class Advice:
    hint: Hint
    diagnosis: Diagnosis
    """What the hint is about: the request's diagnosis, unless the model's analysis bettered it."""
    seconds_by_stage: Mapping[Stage, float]
    """Empty where the model was not asked."""
    drafts: int = 0
    trouble: str | None = None
    """Why the hint is a template's although the model was asked, in words that are safe to show."""


class Stopwatch:
    def __init__(self) -> None:
        self.by_stage: dict[Stage, float] = {}
        self._started = perf_counter()

    @property
    def total(self) -> float:
        return perf_counter() - self._started

    @contextmanager
    def timing(self, stage: Stage) -> Iterator[None]:
        started = perf_counter()
        yield
        self.by_stage[stage] = self.by_stage.get(stage, 0) + perf_counter() - started


def summarise(advice: Iterable[Advice]) -> dict[str, float]:
    """Mean figures over the hints that the model was asked for. One with nothing to count is left out."""
    asked = [one for one in advice if one.seconds_by_stage]
    samples: dict[str, list[float]] = {
        "first_draft_refused_percent": [100 * bool(one.hint.drafts_refused) for one in asked if one.drafts],
        "fallback_percent": [100 * (one.hint.source != "model") for one in asked],
        **{
            f"{stage}_seconds": [
                one.seconds_by_stage[stage] for one in asked if stage in one.seconds_by_stage
            ]
            for stage in STAGES
        },
    }
    return {name: round(fmean(values), 3) for name, values in samples.items() if values}
