"""Each call of the tutor that a kernel can make, and how a retry of it counts once."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from hinttutor_ext.exercises.identity import AnswerCell, Exercise
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hub import wire
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.storage.students import current_request
from hinttutor_ext.hub.teaching.tutor import ClassTutor
from hinttutor_ext.tutor.events import Ran
from hinttutor_ext.tutor.records import Work


@dataclass(frozen=True)
class Call:
    takes: Any
    make: Callable[[ClassTutor, Any], object]


def _identify(tutor: ClassTutor, cell: AnswerCell) -> wire.Identified:
    wire.check_size(Submission((Cell(cell.source),)))
    found = tutor.identify(cell)
    is_kept = tutor.look_up(found.exercise).has_exercises
    return wire.Identified(**vars(found.exercise), assignment=found if is_kept else None)


def _submit(tutor: ClassTutor, run: wire.Run) -> wire.Received:
    wire.check_size(run.submission)
    wire.check_size(Submission((Cell(run.starter),)))
    work = Work(run.submission, None, run.starter, run.origin, run.is_watched, run.deleted_tests, run.recipe)
    status = tutor.submit(run.exercise, work, is_live=run.is_live)
    return wire.Received(status, bool(status.run and tutor.awaits_report(run.exercise, status.run.id)))


def _with_text(method: Callable[[ClassTutor, Exercise, str], Any]) -> Call:
    return Call(wire.Said, lambda tutor, said: wire.Result.of(method(tutor, said.exercise, said.text)))


CALLS = {
    "identify": Call(wire.CellToIdentify, _identify),
    "awaited": Call(wire.InCourse, lambda tutor, sent: tutor.awaited(sent.course)),
    "submit": Call(wire.Run, _submit),
    "report": Call(
        wire.Report, lambda tutor, sent: tutor.take_report(sent.exercise, sent.run, sent.diagnosis)
    ),
    "standing": Call(wire.Look, lambda tutor, look: tutor.status(look.exercise, wait=look.wait)),
    "hint": _with_text(ClassTutor.hint),
    "answer": _with_text(ClassTutor.answer),
    "explain": _with_text(ClassTutor.explain),
    "state_check": _with_text(ClassTutor.state_check),
    "withdraw_check": _with_text(ClassTutor.withdraw_check),
    "rate": Call(
        wire.Rating, lambda tutor, sent: wire.Result.of(tutor.rate(sent.exercise, helpful=sent.helpful))
    ),
    "ask_ta": Call(wire.Said, lambda tutor, said: tutor.ask_ta(said.exercise, said.text)),
    "weak_spots": Call(None, lambda tutor, _: tutor.weak_spots()),
}

_running: "WeakValueDictionary[tuple[str, str], Lock]" = WeakValueDictionary()
_running_lock = Lock()


def answer_once(service: Service, student: Student, call: Call, argument: Any, request: str) -> object:
    """A retry waits for its first try, and gets the event that this stored, even across a restart."""
    tutor = service.tutor_of(student)
    if not request:
        return call.make(tutor, argument)
    with _running_lock:
        turn = _running.setdefault((student.name, request), Lock())
    with turn:
        stored = service.store_of(student.name).made_by(request)
        if isinstance(stored, Ran) and isinstance(argument, wire.Run):
            wants_report = bool(tutor.awaits_report(argument.exercise, stored.id))
            return wire.Received(tutor.status(argument.exercise), wants_report)
        if stored:
            return wire.Result.of(stored)
        earlier = current_request.set(request)
        try:
            return call.make(tutor, argument)
        finally:
            current_request.reset(earlier)
