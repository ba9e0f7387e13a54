"""Sends each search to the sandbox, or waits for the student's own worker to report it."""

from dataclasses import dataclass, field
from threading import Timer

from hinttutor_ext.diagnosis.entry import BACKSTOP_SECONDS
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.hub.sandbox.queue import Sandbox
from hinttutor_ext.hub.sandbox.records import KeyedSubmission
from hinttutor_ext.runner.job import LATE, Failure, Job
from hinttutor_ext.tutor.records import Work

REPORT_SECONDS = BACKSTOP_SECONDS + 5


@dataclass(frozen=True, kw_only=True)
class ClassWork(Work):
    case: KeyedSubmission
    report: Job[Diagnosis] | None = field(default=None, compare=False)
    """Set where the student's own worker searches. What it reports finishes this job."""


class ClassSearcher:
    """Implements `Searcher`. A job that fails leaves the diagnosis to the rules."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def start_search(self, work: Work) -> Job[Diagnosis]:
        assert isinstance(work, ClassWork)
        if work.report is None:
            return self._sandbox.start_search(work.case)
        deadline = Timer(REPORT_SECONDS, work.report.finish, [LATE])
        deadline.start()
        work.report.add_done_callback(lambda _: deadline.cancel())
        return work.report

    def start_proof(self, work: Work, program: str) -> Job[Diagnosis]:
        assert isinstance(work, ClassWork)
        if work.report is None:
            return self._sandbox.start_proof(work.case, program)
        refused: Job[Diagnosis] = Job()
        refused.finish(Failure("the code needs the notebook's data"))
        return refused

    def close(self) -> None:
        """The sandbox is the whole class's."""
