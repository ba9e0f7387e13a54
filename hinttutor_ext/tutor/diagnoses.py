"""The part of a diagnosis that is stored: its pattern and place, never its fix."""

from collections.abc import Callable

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.tutor.events import Diagnosed, Ran
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.progress import has_moved_on
from hinttutor_ext.tutor.records import Exercise
from hinttutor_ext.tutor.runs import submission_of
from hinttutor_ext.tutor.standings import UNCLASSIFIED
from hinttutor_ext.tutor.store.log import Store


def record_diagnosis(
    store: Store, clock: Callable[[], float], exercise: Exercise, run: Ran, diagnosis: Diagnosis
) -> None:
    """Stores nothing that is already known, or for a run that the student has since deleted."""
    pattern, basis, place = diagnosis.pattern or UNCLASSIFIED, diagnosis.basis, diagnosis.place
    with store.writing(exercise) as log:
        history = History(log.events)
        known = history.diagnoses.get(run.id)
        if run.id not in history.runs or (
            known and (known.pattern, known.basis, known.place) == (pattern, basis, place)
        ):
            return
        moved_on = has_moved_on(history, run, diagnosis)
        log.add(
            Diagnosed(at=clock(), run=run.id, pattern=pattern, basis=basis, place=place, moved_on=moved_on)
        )


def recall_diagnosis(history: History, run: Ran) -> Diagnosis:
    """The diagnosis of a run from before a restart, which may have cut its search short."""
    if known := history.diagnoses.get(run.id):
        return Diagnosis(
            "failed", known.pattern, known.basis, known.place, outcome=Outcome(run.failures, run.error)
        )
    from hinttutor_ext.diagnosis.unproven import diagnose_without_running

    return diagnose_without_running(submission_of(run))
