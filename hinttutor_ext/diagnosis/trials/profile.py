"""A full run of one version: verdicts, the lines that each test reached, and the variables' types."""

from collections import defaultdict
from dataclasses import dataclass, field
from time import process_time
from types import FrameType
from typing import Any

from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.nearness import score
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.outcome import Raised

_STEPS_AFTER_ONE_ENDLESS_TEST = 5_000
_RETURNS_SAMPLED = 20


@dataclass
class Profile:
    verdicts: list[Verdict] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    errors: list[Raised | None] = field(default_factory=list)
    coverage: list[set[int]] = field(default_factory=list)
    types: dict[tuple[str, str], set[type]] = field(default_factory=lambda: defaultdict(set))
    """By function and variable; the top level is the function `<module>`."""
    globals: set[str] = field(default_factory=set)
    reads_unbound: bool = False
    """Whether a variable was read before it had a value, even if a check went on to catch that."""
    seconds: float = 0.0
    """The processor time of the tests that finished. It only sizes time limits, which are a backstop."""

    @property
    def failing(self) -> list[int]:
        return [index for index, value in enumerate(self.scores) if value < 1]

    @property
    def reached(self) -> set[int]:
        return set().union(*self.coverage)

    @property
    def reached_by_failures(self) -> set[int]:
        return set().union(*(self.coverage[index] for index in self.failing))

    @property
    def first_error(self) -> Raised | None:
        return next(filter(None, self.errors), None)


def take_profile(harness: Harness, version: Version, limit: int, seconds: float) -> Profile | None:
    def run(session: Session) -> Profile:
        profile, allowed = Profile(), limit
        shared: set[int] = set()
        for index, test in enumerate(version.tests):
            if index and test.chain is not version.tests[index - 1].chain:
                shared = set()
            watcher = _Watcher(profile)
            started = process_time()
            verdict = session.run(test, allowed, watcher.observe)
            profile.seconds += 0 if verdict.was_stopped else process_time() - started
            harness.charge(2 * work.TEST + verdict.steps)
            # The state that top-level code builds up is part of every later test in the cell.
            shared |= watcher.top_level_lines(version)
            profile.verdicts.append(verdict)
            profile.scores.append(score(verdict))
            profile.errors.append(version.lines.raised(verdict))
            profile.coverage.append(watcher.lines | shared)
            if verdict.was_stopped:
                allowed = min(allowed, max(limit // 10, _STEPS_AFTER_ONE_ENDLESS_TEST))
        return profile

    return harness.trial(version.program, run, seconds)


class _Watcher:
    def __init__(self, profile: Profile) -> None:
        self.lines: set[int] = set()
        self._first_seen: list[int] = []
        self._profile = profile
        self._returns = 0

    def observe(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "line":
            if frame.f_lineno not in self.lines:
                self.lines.add(frame.f_lineno)
                self._first_seen.append(frame.f_lineno)
        elif event == "return":
            self._sample_types(frame)
        elif event == "exception":
            self._profile.reads_unbound |= argument[0] is UnboundLocalError

    def _sample_types(self, frame: FrameType) -> None:
        code, values = frame.f_code, frame.f_locals
        if len(frame.f_globals) > len(self._profile.globals):
            self._profile.globals.update(frame.f_globals)
        if code.co_name == "<module>":
            names = [name for name in code.co_names if name in values]
        else:
            self._returns += 1
            names = list(values) if self._returns <= _RETURNS_SAMPLED else []
        for name in names:
            self._profile.types[code.co_name, name].add(type(values[name]))

    def top_level_lines(self, version: Version) -> set[int]:
        """Lines that ran before the check began, definitions aside."""
        lines: set[int] = set()
        for line in self._first_seen:
            if line in version.lines.of_checks:
                break
            if not version.listing.lines[line - 1].lstrip().startswith(("def ", "async def ", "class ")):
                lines.add(line)
        return lines
