"""The tutor of a kernel on a Hub. It decides nothing: with no service, there are no hints."""

import ast
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.files.course import Course
from hinttutor_ext.exercises.identity import AnswerCell, Assignment, Exercise, assignment_of
from hinttutor_ext.hub import wire
from hinttutor_ext.hub.client.line import Line
from hinttutor_ext.tutor.events import Answered, Explained, Hinted, Ran, Rated, Skipped, Stated, Withdrawn
from hinttutor_ext.tutor.records import ExerciseStatus, WeakSpot, Work, circumstances_of
from hinttutor_ext.tutor.refusals import NotNow, Refusal, reading_files
from hinttutor_ext.tutor.searches import OwnWorker, Searches

_REPORT_WITHIN_SECONDS = 12
"""The service waits somewhat longer for a report, and then falls back on the rules."""
_LISTS_FILES = {"glob", "iglob", "rglob", "iterdir", "listdir", "scandir", "walk"}


class HubTutor:
    """Implements `Tutor`."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._searches = Searches(OwnWorker(hurry_after=_REPORT_WITHIN_SECONDS), self._report)
        self._sent: dict[Exercise, tuple[Ran | None, Work]] = {}
        self._failed: dict[Exercise, tuple[Ran, Work]] = {}

    def identify(self, cell: AnswerCell) -> Assignment:
        folder = Path(cell.course)
        course = _without_home(folder)
        helpers = tuple(replace(helper, course=course) for helper in cell.helpers)
        found = self._line.call("identify", replace(cell, course=course, helpers=helpers), wire.Identified)
        exercise = Exercise(found.course, found.name, found.notebook, found.file, found.helpers)
        with reading_files():
            return found.assignment or assignment_of(exercise, Course.around(folder))

    def awaited(self, course: str) -> tuple[str, ...]:
        return self._line.call("awaited", wire.InCourse(_without_home(Path(course))), tuple[str, ...])

    def submit(self, exercise: Exercise, work: Work) -> ExerciseStatus:
        wire.check_size(work.submission)
        submission = replace(work.submission, variables=b"")
        sent = wire.Run(exercise, submission, is_live(work), **circumstances_of(work))
        received = self._line.call("submit", sent, wire.Received, is_slow=True)
        run = received.status.run
        self._sent[exercise] = run, work
        if run and run.state == "failing" and not run.typo:
            self._failed[exercise] = run, work
        if run and received.wants_report:
            self._searches.start(exercise, run, work)
            if (search := self._searches.of(exercise)) and search.found:  # The service has lost it.
                self._report(exercise, run, search.found)
        return received.status

    def status(self, exercise: Exercise, *, wait: bool = False) -> ExerciseStatus:
        return self._line.call("standing", wire.Look(exercise, wait), ExerciseStatus, is_slow=wait)

    def hint(self, exercise: Exercise, hypothesis: str) -> Hinted | Refusal:
        return self._say("hint", exercise, hypothesis, Hinted)

    def answer(self, exercise: Exercise, text: str) -> Answered | Refusal:
        return self._say("answer", exercise, text, Answered)

    def rate(self, exercise: Exercise, *, helpful: bool) -> Rated | Refusal:
        return self._line.call("rate", wire.Rating(exercise, helpful), wire.Result).unpack(Rated)

    def explain(self, exercise: Exercise, text: str) -> Explained | Refusal:
        from hinttutor_ext.tutor.postmortems import runs_around

        said, (latest, _) = wire.Explanation(exercise, text), self._sent.get(exercise, (None, None))
        if latest and exercise in self._failed:
            failure, work = self._failed[exercise]
            said = replace(said, failure=failure.id, runs=runs_around(work, failure.cells, latest.cells))
        return self._line.call("explain", said, wire.Result, is_slow=True).unpack(Explained)

    def skip(self, exercise: Exercise) -> Skipped | Refusal:
        return self._line.call("skip", wire.About(exercise), wire.Result).unpack(Skipped)

    def state_check(self, exercise: Exercise, text: str) -> Stated | Refusal:
        return self._say("state_check", exercise, text, Stated)

    def withdraw_check(self, exercise: Exercise, call: str) -> Withdrawn | Refusal:
        return self._say("withdraw_check", exercise, call, Withdrawn)

    def ask_ta(self, exercise: Exercise, note: str) -> ExerciseStatus:
        return self._line.call("ask_ta", wire.Said(exercise, note), ExerciseStatus)

    def weak_spots(self) -> tuple[WeakSpot, ...]:
        return self._line.call("weak_spots", None, tuple[WeakSpot, ...], is_slow=True)

    def close(self) -> None:
        self._searches.close()
        self._line.close()

    def _say(self, name: str, exercise: Exercise, text: str, gives: type[wire.Made]) -> wire.Made | Refusal:
        def say() -> wire.Made | Refusal:
            return self._line.call(name, wire.Said(exercise, text), wire.Result, is_slow=True).unpack(gives)

        result = say()
        return say() if result == NotNow("run_again") and self._send_again(exercise) else result

    def _send_again(self, exercise: Exercise) -> bool:
        """A service that has restarted knows the last run, but has lost its search."""
        run, work = self._sent.get(exercise, (None, None))
        if work is None or self.status(exercise).run != run:
            return False
        self.submit(exercise, work)
        return True

    def _report(self, exercise: Exercise, run: Ran, diagnosis: Diagnosis) -> None:
        self._line.call("report", wire.Report(exercise, run.id, diagnosis), type(None))


def _without_home(folder: Path) -> str:
    """A class shares its courses, and a path that is one student's own would also name them."""
    home = Path.home().resolve()
    if folder == home:
        return "~"
    return folder.relative_to(home).as_posix() if folder.is_relative_to(home) else folder.name


def is_live(work: Work) -> bool:
    """Whether it reads the notebook's variables, or names a file or module of the notebook's folder."""
    submission = work.submission
    if submission.variables:
        return True
    sources = submission.code, submission.setup, *(c.source for c in submission.checks if c.kind == "script")
    paths = (path for source in sources for path in _paths_in(source))
    # Unlike `Path.exists`, this takes any text.
    return work.folder is not None and any(os.path.exists(work.folder / path) for path in paths)  # noqa: PTH110


def _paths_in(source: str) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=str(text)) if text.strip("./\\ "):
                yield text
            case ast.alias(name=module) | ast.ImportFrom(module=str(module)):
                yield from (module.partition(".")[0] + suffix for suffix in ("", ".py"))
            case ast.Attribute(attr=name) | ast.Name(id=name) if name in _LISTS_FILES:
                yield "."
