"""Records one test's run line by line, with the student's variables."""

import re
from dataclasses import dataclass, field
from inspect import CO_OPTIMIZED
from types import FrameType, ModuleType
from typing import Any

from hinttutor_ext.diagnosis.code.names import variables
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.shown import show

MAX_MOMENTS = 400
_MAX_VARIABLES = 12
_STEP_LIMIT = 100_000
_DEFINITIONS = ("def ", "async def ", "class ", "import ", "from ", "@")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


@dataclass(eq=False)
class Moment:
    """One run of one line."""

    line: int
    frame: int
    before: dict[str, str]
    after: dict[str, str] = field(default_factory=dict)
    next_line: int | None = None
    """In the same frame."""
    returned: str | None = None
    raised: bool = False


@dataclass
class Recording:
    moments: list[Moment] = field(default_factory=list)
    arguments: dict[str, str] | None = None
    """Of the first of the student's functions that was called."""
    is_cut: bool = False
    verdict: Verdict = field(default_factory=Verdict)


def record(harness: Harness, version: Version, test: Test, earlier: list[Test]) -> Recording | None:
    """`earlier` tests run first, unrecorded, for the state that they leave."""

    def run(session: Session) -> Recording:
        for other in earlier:
            session.run(other, _STEP_LIMIT)
        recorder = _Recorder(version)
        recorder.recording.verdict = session.run(test, _STEP_LIMIT, recorder.observe)
        return recorder.recording

    return harness.trial(version.program, run, seconds=2)


class _Recorder:
    def __init__(self, version: Version) -> None:
        self.recording = Recording()
        self._version = version
        self._top_level = variables(version.listing.tree)
        self._open: dict[FrameType, Moment] = {}
        self._frames: dict[FrameType, int] = {}

    def observe(self, frame: FrameType, event: str, argument: Any) -> None:
        name = frame.f_code.co_name
        if self.recording.is_cut or (name.startswith("<") and name != "<module>"):
            return
        if name != "<module>" and not frame.f_code.co_flags & CO_OPTIMIZED:
            return  # The body of a class.
        values = self._values(frame)
        if event == "call" and name != "<module>" and self.recording.arguments is None:
            self.recording.arguments = values
        if previous := self._open.get(frame):
            previous.after = values
            previous.raised |= event == "exception"
            previous.returned = show(argument) if event == "return" and not previous.raised else None
        if event == "line":
            self._start_line(frame, values, previous)

    def _start_line(self, frame: FrameType, values: dict[str, str], previous: Moment | None) -> None:
        line, version = frame.f_lineno, self._version
        if previous:
            previous.next_line = line
            del self._open[frame]
        if line in version.lines.of_checks or version.listing.lines[line - 1].lstrip().startswith(
            _DEFINITIONS
        ):
            return
        self._open[frame] = Moment(line, self._frames.setdefault(frame, len(self._frames)), values, values)
        self.recording.moments.append(self._open[frame])
        self.recording.is_cut = len(self.recording.moments) >= MAX_MOMENTS

    def _values(self, frame: FrameType) -> dict[str, str]:
        found = dict(frame.f_locals)
        if frame.f_code.co_name == "<module>":
            found = {name: found[name] for name in self._top_level if name in found}
        if "self" in found:
            found |= {
                f"self.{name}": value for name, value in getattr(found.pop("self"), "__dict__", {}).items()
            }
        kept = [
            (name, value)
            for name, value in found.items()
            if not callable(value) and not isinstance(value, ModuleType)
        ]
        return {name: _ADDRESS.sub("", show(value)) for name, value in kept[:_MAX_VARIABLES]}
