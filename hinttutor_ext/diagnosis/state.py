"""Notebook state as the cause: what the kernel saw itself, and what a replay from the top shows."""

from dataclasses import replace

from hinttutor_ext.diagnosis.records import Basis, Cause
from hinttutor_ext.diagnosis.trials.baseline import reproduces, take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.verdict import summarise
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.submission import Cell, Lapse, Submission
from hinttutor_ext.notebook.text import parse

RESTS_ON_THE_PAGE = ("never_ran", "edited", "set_further_down", "changed_below", "left_over")
"""Where only a saved copy shows the page, these are worded as its claims."""
_UNDONE = ("never_ran", "cell_failed")


def known_lapse(submission: Submission) -> Lapse | None:
    """The lapse that needs no replay to be told."""
    older = (Lapse(stale.reason, stale.name, "likely") for stale in submission.stale)
    told = [lapse for lapse in (*submission.lapses, *older) if lapse.certainty != "possible"]
    return min(told, key=lambda lapse: lapse.certainty != "seen", default=None)


def find_lapse(harness: Harness) -> Lapse | None:
    """The lapse behind the kernel's failure. None where the code is at fault, or nothing shows otherwise."""
    submission, known = harness.submission, known_lapse(harness.submission)
    program, observed = submission.from_the_top, submission.observed
    if not (program and observed) or not _gets_past(_run(harness, program), observed):
        return known
    untested = []
    for lapse in submission.lapses:
        if (altered := _as_it_happened(program, lapse)) is None:
            untested.append(lapse)
        elif (outcome := _run(harness, altered)) and reproduces(outcome, observed):
            return replace(lapse, certainty="seen")
    return replace((*untested, *submission.lapses)[0], certainty="seen")


def cause_of(lapse: Lapse, submission: Submission) -> tuple[Cause, Basis]:
    is_second_hand = lapse.is_as_saved and lapse.reason in RESTS_ON_THE_PAGE
    label = "" if lapse.cell is None else submission.cells[lapse.cell].label
    values = {"name": lapse.name, "cell": label or "this cell"}
    cause = Cause(f"{lapse.reason}_as_saved" if is_second_hand else lapse.reason, values)
    return cause, "observed" if lapse.certainty == "seen" else "rule"


def _run(harness: Harness, program: str) -> Outcome | None:
    if parse(program) is None:
        return None
    submission = replace(harness.submission, cells=(Cell(program),))
    version = Version(submission.code, submission)
    profile = take_baseline(Harness(submission, harness.trials), version)
    return summarise(version.tests, profile.verdicts, version.lines) if profile else None


def _gets_past(outcome: Outcome | None, observed: Outcome) -> bool:
    """Whether nothing raises, and no check fails that the kernel saw fail. A later one may."""
    if outcome is None or outcome.error:
        return False
    failed, tried = {check.call for check in observed.failures}, {check.call for check in outcome.checks}
    return not outcome.failed or (failed <= tried and failed.isdisjoint(c.call for c in outcome.failures))


def _as_it_happened(program: str, lapse: Lapse) -> str | None:
    """The program with this one lapse in it. None for a lapse that cannot be acted out so."""
    if lapse.span is None or lapse.reason not in (*_UNDONE, "ran_twice"):
        return None
    lines, (start, end) = program.split("\n"), lapse.span
    lines[start:end] *= 0 if lapse.reason in _UNDONE else 2
    return "\n".join(lines)
