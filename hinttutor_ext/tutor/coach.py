"""Who finds the words: the templates, or a model with the templates behind it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

from hinttutor_ext.diagnosis.evidence.run import Comparison
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.models.advice import Advice
from hinttutor_ext.hints.records import HintRequest, ScoredReply

Prove = Callable[[str, float], Diagnosis | None]


class Coach(Protocol):
    def wake(self) -> None:
        """A cell has failed, so a hint may soon be asked for. This returns at once."""

    def advise(self, request: HintRequest, prove: Prove) -> Advice: ...

    def score_explanation(
        self,
        text: str,
        before: Submission,
        after: Submission,
        diagnosis: Diagnosis,
        runs: Comparison | None = None,
    ) -> ScoredReply: ...


class TemplateCoach:
    """Imports on first use, since a cell that passes needs neither templates nor guard."""

    def wake(self) -> None:
        pass

    def advise(self, request: HintRequest, prove: Prove) -> Advice:
        from hinttutor_ext.hints.writer import write_hint

        return Advice(write_hint(request), request.diagnosis, {})

    def score_explanation(
        self,
        text: str,
        before: Submission,
        after: Submission,
        diagnosis: Diagnosis,
        runs: Comparison | None = None,
    ) -> ScoredReply:
        from hinttutor_ext.hints.postmortem import score_explanation

        return score_explanation(text, before, after, diagnosis, runs)


@lru_cache(maxsize=1)  # A model's coach remembers its analysis from one hint to the next.
def choose_coach(model: str, url: str, timeout: float) -> Coach:
    if not model:
        return TemplateCoach()
    from hinttutor_ext.hints.models.coach import open_coach

    return open_coach(model, url, timeout)
