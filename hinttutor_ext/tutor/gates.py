"""Whether a hint may be given, and at which level: pure functions of the history and the time."""

from math import ceil

from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.hypotheses import flaw_in
from hinttutor_ext.tutor.records import Rules
from hinttutor_ext.tutor.refusals import KeepTrying, NeedsHypothesis, NotNow, Refusal

FAILED_ATTEMPTS_TO_CLIMB = 2


def refuse_hint(history: History, rules: Rules, now: float, hypothesis: str) -> Refusal | None:
    run = history.last_run
    if rules.exam:
        return NotNow("exam")
    if run is None:
        return NotNow("not_started")
    if run.state != "failing":
        return NotNow("run_again" if run.unmet else run.state)
    if run.typo:
        return NotNow("typo")
    if flaw := flaw_in(hypothesis, (hint.hypothesis for hint in history.hints)):
        return NeedsHypothesis(flaw)
    if seconds := seconds_left(history, rules, now):
        return KeepTrying(seconds)
    return None


def seconds_left(history: History, rules: Rules, now: float) -> int:
    """The struggle timer holds back an exercise's first hint and no other."""
    if history.first_failed_at is None or not history.open_episode or history.hints or history.has_passed:
        return 0
    if now < history.first_failed_at:  # The clock was set back, so nobody can tell how long it has been.
        return 0
    return max(0, ceil(rules.struggle_minutes * 60 - (now - history.first_failed_at)))


def next_level(history: History, rules: Rules) -> int:
    ladder = history.ladder
    if ladder.latest is None:
        return 1
    has_climbed = ladder.failed_attempts >= FAILED_ATTEMPTS_TO_CLIMB
    return min(ladder.latest.level + has_climbed, rules.highest_level)
