"""Records one test's run line by line, and finds where the student's run parts from the fixed one."""

import ast
import re
from dataclasses import dataclass, field
from inspect import CO_OPTIMIZED
from itertools import zip_longest
from types import FrameType, ModuleType
from typing import Any

from hinttutor_ext.diagnosis.code.listing import Listing, last_line
from hinttutor_ext.diagnosis.code.names import reads, variables
from hinttutor_ext.diagnosis.records import Departure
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
    """Run the test and note each line. `earlier` tests run first, unrecorded, for the state they leave."""

    def run(session: Session) -> Recording:
        for other in earlier:
            session.run(other, _STEP_LIMIT)
        watcher = _LineWatcher(version)
        watcher.recording.verdict = session.run(test, _STEP_LIMIT, watcher.observe)
        return watcher.recording

    return harness.trial(version.program, run, seconds=2)


class _LineWatcher:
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
        lines = version.listing.lines
        if line in version.lines.of_checks or lines[line - 1].lstrip().startswith(_DEFINITIONS):
            return
        self._open[frame] = Moment(line, self._frames.setdefault(frame, len(self._frames)), values, values)
        self.recording.moments.append(self._open[frame])
        self.recording.is_cut = len(self.recording.moments) >= MAX_MOMENTS

    def _values(self, frame: FrameType) -> dict[str, str]:
        found = dict(frame.f_locals)
        if frame.f_code.co_name == "<module>":
            found = {name: found[name] for name in self._top_level if name in found}
        if "self" in found:
            attributes = getattr(found.pop("self"), "__dict__", {})
            found |= {f"self.{name}": value for name, value in attributes.items()}
        kept = [
            (name, value)
            for name, value in found.items()
            if not callable(value) and not isinstance(value, ModuleType)
        ]
        return {name: _ADDRESS.sub("", show(value)) for name, value in kept[:_MAX_VARIABLES]}


def find_departure(
    listing: Listing, own: Recording, fixed: Recording, origins: dict[int, int]
) -> Departure | None:
    """Where the student's run first differs from the fixed one, told from the student's side only.

    Its line counts in the whole program. `origins` maps the fix's lines to the student's.
    """
    theirs = [moment for moment in fixed.moments if moment.line in origins]
    previous: Moment | None = None
    for mine, other in zip_longest(own.moments, theirs):
        if mine is None or other is None or mine.line != origins[other.line]:
            # The paths have parted, so the line before chose wrongly.
            is_unfinished = (mine is None and own.is_cut) or (other is None and fixed.is_cut)
            return None if is_unfinished else _describe(listing, own, previous or mine)
        if _differs(mine, other) and not _only_passes_on(listing, own, mine):
            return _describe(listing, own, mine)
        previous = mine
    return _describe(listing, own, previous) if previous and not own.is_cut else None


def _differs(mine: Moment, other: Moment) -> bool:
    shared = mine.after.keys() & other.after.keys()
    is_changed = any(mine.after[name] != other.after[name] for name in shared)
    return is_changed or mine.raised != other.raised or mine.returned != other.returned


def _only_passes_on(listing: Listing, own: Recording, moment: Moment) -> bool:
    """Whether the line calls more of the student's code, in which case the cause lies deeper."""
    position = own.moments.index(moment)
    return any(later.frame > moment.frame for later in own.moments[position + 1 : position + 2])


def _describe(listing: Listing, own: Recording, moment: Moment | None) -> Departure | None:
    statement = listing.statement_at(moment.line) if moment else None
    if moment is None or statement is None:
        return None
    head = getattr(statement, "test", None) or getattr(statement, "iter", None) or statement
    names = reads(head) + ([listing.of(statement.target)] if isinstance(statement, ast.AugAssign) else [])
    names += [listing.of(node) for node in ast.walk(head) if isinstance(node, ast.Attribute)]
    before = tuple((name, value) for name, value in moment.before.items() if name in names)
    upto = own.moments[: own.moments.index(moment) + 1]
    visit = sum(earlier.line == moment.line for earlier in upto)
    result = None if moment.raised else _result(listing, statement, moment)
    return Departure(moment.line, visit, before, result)


def _result(listing: Listing, statement: ast.stmt, moment: Moment) -> tuple[str, str] | None:
    if isinstance(statement, ast.If | ast.While):
        if statement.body[0].lineno == statement.lineno or statement.test.lineno != last_line(statement.test):
            return None
        return listing.of(statement.test), str(moment.next_line == statement.body[0].lineno)
    if isinstance(statement, ast.Return) and statement.value and moment.returned:
        return listing.of(statement.value), moment.returned
    changes = ((name, value) for name, value in moment.after.items() if moment.before.get(name) != value)
    return next(changes, None)
