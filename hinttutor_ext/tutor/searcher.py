"""Where searches run: in the student's own worker, or wherever a service sends them."""

from typing import Protocol

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.runner.client import Job, Runner
from hinttutor_ext.tutor.records import Work


class Searcher(Protocol):
    """It is given one job at a time."""

    def start_diagnosis(self, work: Work) -> Job[Diagnosis]: ...

    def start_trial_of(self, work: Work, program: str) -> Job[Diagnosis]: ...

    def close(self) -> None: ...


class OwnWorker:
    """Imports on first use, on the search's thread, so that the student's cell does not wait for it."""

    def __init__(self) -> None:
        self._runner = Runner()

    def start_diagnosis(self, work: Work) -> Job[Diagnosis]:
        from hinttutor_ext.diagnosis.jobs import start_diagnosis

        return start_diagnosis(self._runner, work.submission, work.folder)

    def start_trial_of(self, work: Work, program: str) -> Job[Diagnosis]:
        from hinttutor_ext.diagnosis.jobs import start_trial_of

        return start_trial_of(self._runner, work.submission, program, work.folder)

    def close(self) -> None:
        self._runner.close()
