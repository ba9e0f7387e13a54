"""A full run of one version: how near each test came to passing, the lines it reached, and the types seen."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from time import process_time
from types import FrameType
from typing import Any

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.code.names import defined_functions
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.nearness import nearness
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.outcome import Raised
from hinttutor_ext.exercises.readings import UNSET, Reading, Stopped
from hinttutor_ext.exercises.starter import is_blank_function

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
    checks: list[str] = field(default_factory=list)
    """The code of each test; empty for a bare run."""
    reads_unbound: bool = False
    """Whether a variable was read before it had a value, even if a check went on to catch that."""
    seconds: float = 0.0
    """The processor time of the tests that finished. It only sizes time limits, which are a backstop."""

    @property
    def failing(self) -> list[int]:
        return [index for index, value in enumerate(self.scores) if value < 1]

    @property
    def failing_checks(self) -> list[str]:
        return [self.checks[index] for index in self.failing]

    @property
    def reached(self) -> set[int]:
        return set().union(*self.coverage)

    @property
    def reached_by_failures(self) -> set[int]:
        return set().union(*(self.coverage[index] for index in self.failing))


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
            item = test.chain[test.position]
            own = version.program.blocks[item].text if isinstance(item, int) else ""
            profile.checks.append(test.check.source if test.check else own)
            profile.scores.append(score(verdict))
            profile.errors.append(version.lines.raised(verdict))
            profile.coverage.append(shared.union(watcher.lines))
            if verdict.was_stopped:
                allowed = min(allowed, max(limit // 10, _STEPS_AFTER_ONE_ENDLESS_TEST))
        return profile

    return harness.trial(version.program, run, seconds)


class _Watcher:
    def __init__(self, profile: Profile) -> None:
        self.lines: dict[int, None] = {}
        """In the order in which they were first reached."""
        self._profile = profile
        self._returns = 0

    def observe(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "line":
            self.lines[frame.f_lineno] = None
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
        for line in self.lines:
            if line in version.lines.of_checks:
                break
            if not version.listing.lines[line - 1].lstrip().startswith(("def ", "async def ", "class ")):
                lines.add(line)
        return lines


def visible_calls(version: Version, profile: Profile) -> list[str]:
    """The calls that the visible checks made."""
    pairs = zip(version.tests, profile.verdicts, strict=True)
    return [reading.call for test, verdict in pairs if not test.is_hidden for reading in verdict.readings]


def blank_lines_reached(listing: Listing, profile: Profile) -> dict[int, int]:
    """For each failing test that runs into a blank function, the line of that blank."""
    functions = (f for name, f in defined_functions(listing).items() if name != "__init__")
    blanks = {function.body[-1].lineno for function in functions if is_blank_function(function)}
    reached = {index: profile.coverage[index] & blanks for index in profile.failing}
    return {index: min(lines) for index, lines in reached.items() if lines}


def excusing(profile: Profile, tests: set[int]) -> Profile:
    """The profile as though these tests had passed, since they say nothing about the code that is written."""
    return replace(profile, scores=[1 if n in tests else score for n, score in enumerate(profile.scores)])


def score(verdict: Verdict) -> float:
    """How near a test came to passing, which the search climbs where no new check passes.

    1 for a pass. A crash scores least, and a little more the further it got.
    """
    if verdict.passed:
        return 1.0
    if (exception := verdict.exception) is not None:
        return score_error(exception, verdict.steps)
    return sum(map(_score_reading, verdict.readings)) / len(verdict.readings)


def score_error(error: BaseException, steps: int) -> float:
    if isinstance(error, Stopped | RecursionError | MemoryError):
        return 0.0
    return 0.01 + 0.04 * steps / (steps + 30)


def score_values(got: object, expected: object) -> float:
    """For a check that they failed."""
    if got is None or got is UNSET:
        return 0.1
    try:
        return 0.2 + 0.6 * nearness(got, expected)
    except Exception:  # The student's own classes decide how they compare.
        return 0.2


def _score_reading(reading: Reading) -> float:
    if reading.passed:
        return 1.0
    return reading.others_passed + (1 - reading.others_passed) * score_values(reading.got, reading.expected)
