"""The jobs that run in the confined process."""

import warnings
from dataclasses import replace
from itertools import islice

from hinttutor_ext.diagnosis.investigation import Investigation, make_fix
from hinttutor_ext.diagnosis.jobs import Commission, Proposal
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.syntax.mending import mend, syntax_error
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT, reproduces, take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import take_profile
from hinttutor_ext.diagnosis.trials.verdict import summarise
from hinttutor_ext.diagnosis.unproven import diagnose_syntax, diagnose_without_running, is_not_started
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome, Raised
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.bench import Bench

_MENDINGS_TRIED = 25


def carry_out(commission: Commission, bench: Bench) -> Diagnosis:
    return diagnose(commission.submission, bench, int(commission.share * work.BUDGET))


def diagnose(submission: Submission, bench: Bench, budget: int = work.BUDGET) -> Diagnosis:
    warnings.simplefilter("ignore")
    harness = Harness(submission, bench)
    if error := syntax_error(submission.code):
        return _repair(harness, error, budget)
    started = _investigate(harness)
    return started if isinstance(started, Diagnosis) else started.conclude(started.search(budget))


def try_proposal(proposal: Proposal, bench: Bench) -> Diagnosis:
    """A model's fix is held to the same standard as the search's own."""
    warnings.simplefilter("ignore")
    submission, text = proposal.submission, proposal.program.removesuffix("\n") + "\n"
    if syntax_error(submission.code):
        return diagnose_without_running(submission)
    started = _investigate(Harness(submission, bench))
    return started if isinstance(started, Diagnosis) else started.conclude(started.weigh(text))


def _investigate(harness: Harness) -> Investigation | Diagnosis:
    """A diagnosis at once where there is nothing to search for."""
    submission = harness.submission
    version = Version(submission.code, submission)
    profile = take_baseline(harness, version)
    if profile is None:
        hang = Outcome(error=Raised(ENDLESS, "it did not finish"))
        return diagnose_without_running(replace(submission, observed=submission.observed or hang))
    outcome = summarise(version.tests, profile.verdicts, version.lines)
    if (
        not outcome.failed
        or submission.stale
        or not reproduces(outcome, submission.observed)
        or is_not_started(submission, outcome)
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
