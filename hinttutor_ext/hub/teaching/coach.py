"""One model for a whole class, behind a queue that is bounded."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Semaphore

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.models.advice import Advice
from hinttutor_ext.hints.records import HintRequest, ScoredReply
from hinttutor_ext.hub.health import Health
from hinttutor_ext.tutor.coach import Coach, Prove, TemplateCoach

MODEL_REQUESTS = 8


class BoundedCoach:
    """Implements `Coach`. A request that finds the queue full gets the templates at once."""

    def __init__(self, model: Coach, health: Health) -> None:
        self._model, self._health = model, health
        self._places = Semaphore(MODEL_REQUESTS)

    def advise(self, request: HintRequest, prove: Prove) -> Advice:
        with self._place() as has_place:
            if has_place:
                return self._model.advise(request, prove)
        return replace(
            TemplateCoach().advise(request, prove), trouble="the model is busy with other students"
        )

    def score_explanation(
        self, text: str, before: Submission, after: Submission, diagnosis: Diagnosis
    ) -> ScoredReply:
        with self._place() as has_place:
            coach = self._model if has_place else TemplateCoach()
            return coach.score_explanation(text, before, after, diagnosis)

    @contextmanager
    def _place(self) -> Iterator[bool]:
        if not self._places.acquire(blocking=False):
            self._health.count("model_busy")
            yield False
            return
        try:
            with self._health.counting("model_requests"):
                yield True
        finally:
            self._places.release()
