"""The routes that kernels call. Each acts for the caller, and takes no name of a student."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from hinttutor_ext.diagnosis.evidence.run import Comparison
from hinttutor_ext.exercises.identity import AnswerCell, Exercise
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hub import wire
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.storage.students import current_request
from hinttutor_ext.hub.teaching.tutor import ClassTutor
from hinttutor_ext.hub.web.base import BaseHandler, Refused, Route
from hinttutor_ext.tutor.events import Ran
from hinttutor_ext.tutor.records import Work, circumstances_of

_MAX_REQUEST_NAME = 100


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
    status = tutor.submit(run.exercise, Work(run.submission, **circumstances_of(run)), is_live=run.is_live)
    return wire.Received(status, bool(status.run and tutor.awaits_report(run.exercise, status.run.id)))


def _explain(tutor: ClassTutor, said: wire.Explanation) -> wire.Result:
    def compare(failure: Ran, fix: Ran) -> Comparison | None:
        return said.runs if failure.id == said.failure else None

    return wire.Result.of(tutor.explain_with(said.exercise, said.text, compare))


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
    "explain": Call(wire.Explanation, _explain),
    "skip": Call(wire.About, lambda tutor, sent: wire.Result.of(tutor.skip(sent.exercise))),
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
    """Make a call once. A retry waits for the first try, and gets its event, even after a restart."""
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


class ApiHandler(BaseHandler):
    sends_strangers_to_login = False

    async def reply(self, work: Callable[[], Any]) -> None:
        with self.service.allowances.spending(self.caller.name) as is_allowed:
            if not is_allowed:
                self.service.health.count("rate_limited")
                raise Refused(429, "You have sent the service too many requests. Wait a few seconds.")
            try:
                body = await self.in_thread(lambda: msgspec.json.encode(work()))
            except (RecursionError, MemoryError) as error:  # These are how Python's parser gives up.
                raise Refused(400, "The code is nested too deeply for the service to read.") from error
        self.set_header("Content-Type", "application/json")
        self.finish(body)


class TutorHandler(ApiHandler):
    async def post(self, name: str) -> None:
        if len(self.request.body) > wire.MAX_REQUEST_BYTES:
            raise Refused(413, f"The service takes at most {wire.MAX_REQUEST_BYTES:,} bytes at a time.")
        call = CALLS[name]
        try:
            argument = msgspec.json.decode(self.request.body, type=call.takes)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise Refused(400, f"The service cannot read the request: {error}.") from error
        request = self.request.headers.get(wire.REQUEST_HEADER, "")[:_MAX_REQUEST_NAME]
        await self.reply(partial(answer_once, self.service, self.caller.student, call, argument, request))


class RecordsHandler(ApiHandler):
    async def get(self) -> None:
        await self.reply(self.service.store_of(self.caller.name).records)

    async def delete(self) -> None:
        await self.reply(partial(self.service.forget, self.caller.name))


ROUTES: list[Route] = [
    (f"api/tutor/({'|'.join(CALLS)})", TutorHandler),
    ("api/records", RecordsHandler),
]
