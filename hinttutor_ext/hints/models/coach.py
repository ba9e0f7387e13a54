"""Words hints and scores post-mortems with a model. Whatever the model does, the student gets an answer."""

from collections import deque
from dataclasses import replace

from hinttutor_ext.diagnosis.evidence.run import Comparison
from hinttutor_ext.diagnosis.records import SURE, Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints import postmortem, writer
from hinttutor_ext.hints.catalog import TOLD_OUTRIGHT
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.hypothesis import respond_to_hypothesis
from hinttutor_ext.hints.models.advice import Advice, Stopwatch
from hinttutor_ext.hints.models.analysis import Prove, analyse
from hinttutor_ext.hints.models.asking import Deadline, ask
from hinttutor_ext.hints.models.drafting import hint_prompt, refusal_of, tidied
from hinttutor_ext.hints.models.model import ALL_REFUSED, CUT_OFF, MALFORMED, ONLY_THOUGHT, Model, Trouble
from hinttutor_ext.hints.models.names import open_model
from hinttutor_ext.hints.models.refereeing import warmth_by_model
from hinttutor_ext.hints.models.scoring import score_by_model
from hinttutor_ext.hints.records import Hint, HintRequest, ScoredReply, Warmth

MAX_DRAFTS = 3
UNSURE = "I am not sure of this one, so take it as a lead."
"""A model cannot be relied on to say so itself."""
_ANALYSIS_SHARE, _VERDICT_SHARE = 0.5, 0.25
"""Of a hint's time. The rest is kept for wording it."""
_ANALYSES_KEPT = 64
_WOULD_RECUR = (CUT_OFF, MALFORMED, ONLY_THOUGHT)
"""At temperature 0 the same question gets the same useless answer."""


def open_coach(name: str, url: str | None, timeout: float) -> "ModelCoach":
    return ModelCoach(open_model(name, url), timeout)


class ModelCoach:
    def __init__(self, model: Model, timeout: float) -> None:
        self._model, self._timeout = model, timeout
        self._analysed: deque[tuple[str, Diagnosis, Diagnosis]] = deque(maxlen=_ANALYSES_KEPT)

    def wake(self) -> None:
        self._model.wake()

    def write_hint(self, request: HintRequest, prove: Prove | None = None) -> Hint:
        return self.advise(request, prove).hint

    def advise(self, request: HintRequest, prove: Prove | None = None) -> Advice:
        if request.diagnosis.status != "failed" or request.diagnosis.pattern in TOLD_OUTRIGHT:
            return Advice(writer.write_hint(request), request.diagnosis, {})
        deadline, watch = Deadline(self._timeout), Stopwatch()
        if request.diagnosis.basis not in SURE:
            with watch.timing("analysis"):
                request = replace(request, diagnosis=self._analyse(request, prove))
        response = respond_to_hypothesis(request, lambda: self._referee(request, watch))
        draft, refused = self.draft(request, deadline, watch)
        hint = writer.write_hint(request, response)
        if isinstance(draft, str):
            opener = response.text if request.diagnosis.basis in SURE else f"{response.text} {UNSURE}"
            mark = writer.mark_of(request, {"region": True})  # A model is asked to point at the region.
            hint = replace(hint, text=f"{opener} {draft}".strip(), source="model", mark=mark)
        return Advice(
            replace(hint, drafts_refused=refused, seconds=watch.total),
            request.diagnosis,
            watch.by_stage,
            drafts=refused + isinstance(draft, str),
            trouble=draft.reason if isinstance(draft, Trouble) else None,
        )

    def score_explanation(
        self,
        text: str,
        before: Submission,
        after: Submission,
        diagnosis: Diagnosis,
        runs: Comparison | None = None,
    ) -> ScoredReply:
        plain = postmortem.score_explanation(text, before, after, diagnosis, runs)
        scored = score_by_model(self._model, text, before, after, diagnosis, Deadline(self._timeout))
        # Small models are easily talked into full marks, so these need the other scorer not to object.
        if scored is None or (scored.score, plain.score) == ("explained", "not_yet"):
            return plain
        return scored

    def _referee(self, request: HintRequest, watch: Stopwatch) -> Warmth | None:
        with watch.timing("analysis"):
            return warmth_by_model(self._model, request, Deadline(self._timeout * _VERDICT_SHARE))

    def _analyse(self, request: HintRequest, prove: Prove | None) -> Diagnosis:
        """The model's diagnosis. Recent ones are kept, so that all hints on an attempt are about one line."""
        submission, diagnosis = request.submission, request.diagnosis
        for code, given, bettered in self._analysed.copy():
            if code == submission.code and diagnosis in (given, bettered):
                return bettered
        found = analyse(self._model, submission, diagnosis, prove, Deadline(self._timeout * _ANALYSIS_SHARE))
        bettered = diagnosis if isinstance(found, Trouble) else found
        if not isinstance(found, Trouble) or found in _WOULD_RECUR:
            self._analysed.append((submission.code, diagnosis, bettered))
        return bettered

    def draft(self, request: HintRequest, deadline: Deadline, watch: Stopwatch) -> tuple[str | Trouble, int]:
        """A draft that the student may see, and how many were refused before it."""
        with watch.timing("guard"):
            guard = Guard(request.submission, request.diagnosis, request.level)
        refusals: list[str] = []
        while len(refusals) < MAX_DRAFTS:
            with watch.timing("drafting"):
                answer = ask(self._model, hint_prompt(request, refusals), deadline)
            if isinstance(answer, Trouble):
                return answer, len(refusals)
            with watch.timing("guard"):
                draft = tidied(answer)
                reason = refusal_of(draft, request, guard)
            if reason is None:
                return draft, len(refusals)
            refusals.append(reason)
        return ALL_REFUSED, len(refusals)
