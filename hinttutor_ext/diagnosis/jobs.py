"""What a diagnosis does in the confined process. `entry` starts these jobs."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from time import process_time

from hinttutor_ext.diagnosis.doubts import diagnose_doubt
from hinttutor_ext.diagnosis.investigation import Investigation, make_fix
from hinttutor_ext.diagnosis.records import Diagnosis, RankedFix
from hinttutor_ext.diagnosis.requests import Proposal, SearchRequest
from hinttutor_ext.diagnosis.state import find_lapse
from hinttutor_ext.diagnosis.syntax.mending import mend, syntax_error
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT, reproduces, take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import Profile, take_profile
from hinttutor_ext.diagnosis.trials.verdict import summarise
from hinttutor_ext.diagnosis.unproven import (
    diagnose_lapse,
    diagnose_syntax,
    diagnose_without_running,
    is_not_started,
    is_only_printed_form,
)
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome, Raised
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.trials import Result, Trials

_MENDINGS_TRIED = 25


@dataclass(frozen=True)
class _CutShort:
    """Implements `Trials`, with less time than the job's own clock allows."""

    trials: Trials
    until: float

    def run(self, run: Callable[[], Result], seconds: float) -> Result:
        return self.trials.run(run, seconds)

    def out_of_time(self) -> bool:
        return self.trials.out_of_time() or process_time() > self.until


def search(request: SearchRequest, trials: Trials) -> Diagnosis:
    """Reproduce the failure, look for a fix, and select the pattern and line."""
    warnings.simplefilter("ignore")
    submission, budget = request.submission, int(request.share * work.BUDGET)
    if request.seconds is not None:
        trials = _CutShort(trials, process_time() + request.seconds)
    harness = Harness(submission, trials)
    if error := syntax_error(submission.code):
        return _repair(harness, error, budget)
    started = _investigate(harness)
    return started if isinstance(started, Diagnosis) else started.conclude(started.search(budget))


def rank_fixes(submission: Submission, trials: Trials) -> list[RankedFix]:
    """Search, and give every fix that passed in place of a diagnosis."""
    warnings.simplefilter("ignore")
    started = None if syntax_error(submission.code) else _investigate(Harness(submission, trials))
    return started.ranking(started.search(work.BUDGET)) if isinstance(started, Investigation) else []


def run_checks(submission: Submission, trials: Trials) -> Outcome:
    """Run the code and its checks as they are."""
    if error := syntax_error(submission.code):
        return Outcome(error=Raised(type(error).__name__, error.msg, error.lineno))
    version = Version(submission.code, submission)
    return _outcome(version, take_baseline(Harness(submission, trials), version))


def run_given_checks(submission: Submission, trials: Trials) -> Outcome:
    """Run `submission.checks` alone, and leave out the asserts and doctests in the code."""
    version = Version(submission.code, submission)
    version.tests = version.tests[-len(submission.checks) :]
    return _outcome(version, take_baseline(Harness(submission, trials), version))


def prove(proposal: Proposal, trials: Trials) -> Diagnosis:
    """Hold a fix that a model proposed to the same standard as the search's own."""
    warnings.simplefilter("ignore")
    submission, text = proposal.submission, proposal.program.removesuffix("\n") + "\n"
    if syntax_error(submission.code):
        return diagnose_without_running(submission)
    started = _investigate(Harness(submission, trials))
    return started if isinstance(started, Diagnosis) else started.conclude(started.weigh(text))


def _outcome(version: Version, profile: Profile | None) -> Outcome:
    if profile is None:
        return Outcome(error=Raised(ENDLESS, "it did not finish"))
    return summarise(version.tests, profile.verdicts, version.lines)


def _investigate(harness: Harness) -> Investigation | Diagnosis:
    """Run the code, and set up the search. Where there is nothing to search for, give the diagnosis."""
    submission = harness.submission
    if lapse := find_lapse(harness):
        return diagnose_lapse(submission, lapse)
    version = Version(submission.code, submission)
    profile = take_baseline(harness, version)
    outcome = _outcome(version, profile)
    if submission.is_doubted and not outcome.failed:
        return diagnose_doubt(harness, version)
    if (
        profile is None
        or not outcome.failed
        or not reproduces(outcome, submission.observed)
        or is_not_started(submission, outcome)
        or is_only_printed_form(outcome)
    ):
        return diagnose_without_running(replace(submission, observed=submission.observed or outcome))
    return Investigation(harness, version, profile)


def _repair(harness: Harness, error: SyntaxError, budget: int) -> Diagnosis:
    """Of the repairs that compile, the first that also passes; else the best, with a search on top of it."""
    submission, tried = harness.submission, []
    for mended in islice(mend(submission.code, error), _MENDINGS_TRIED):
        version = harness.version(mended.text)
        profile = version and take_profile(harness, version, STEP_LIMIT, seconds=1)
        if version and profile:
            tried.append((sum(profile.scores) / len(profile.scores), mended, version, profile))
            if not profile.failing:
                break
    if not tried:
        return diagnose_without_running(submission)
    _, mended, version, profile = max(tried, key=lambda entry: round(entry[0], 1))
    fixed = [mended.text]
    if profile.failing:
        fixed = [fix.text for fix in Investigation(harness, version, profile).search(budget // 2).fixes]
    diagnosis = diagnose_syntax(submission, error, mended)
    return (
        replace(diagnosis, basis="proven", fix=make_fix(submission.code, fixed[0], fixed[1:]))
        if fixed
        else diagnosis
    )
