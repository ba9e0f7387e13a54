"""Where an exercise stands, as a query over its history."""

from dataclasses import replace

from hinttutor_ext.diagnosis.records import Evidence
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hints.records import Mark
from hinttutor_ext.tutor.gates import next_level, seconds_left
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.records import ExerciseStatus, GivenHint, Rules
from hinttutor_ext.tutor.stated import StatedCheck


def status_of(
    exercise: Exercise, history: History, rules: Rules, now: float, evidence: Evidence
) -> ExerciseStatus:
    """The `evidence` is for the last run, and shows only once a hint on that run has been earned."""
    run, fixed = history.last_run, history.just_fixed
    if rules.exam:
        return ExerciseStatus(exercise, run and replace(run, typo=None), len(history.versions), exam=True)
    hints = tuple(
        GivenHint(
            hint,
            history.is_current(hint),
            history.ratings.get(hint.id),
            history.answers.get(hint.id),
        )
        for hint in history.hints
    )
    return ExerciseStatus(
        exercise,
        run,
        attempts=len(history.versions),
        level=next_level(history, rules),
        seconds_left=seconds_left(history, rules, now),
        hints=hints,
        is_climbing=history.ladder.latest is not None,
        held=history.held,
        asks_why=bool(fixed and not fixed.is_explained),
        explanation=fixed.explanations[-1] if fixed and fixed.explanations else None,
        trace=evidence.trace if hints and hints[-1].is_current else (),
        traced=evidence.check.call if evidence.check else "",
        trace_is_cut=evidence.trace_is_cut,
        stated=tuple(
            StatedCheck(one.call, one.value, one.is_printed).check for one in history.stated.values()
        ),
        statements=tuple(history.stated.values()),
        mark=_mark(history),
    )


def _mark(history: History) -> Mark | None:
    run, hint = history.last_run, history.ladder.latest
    if run and run.typo and run.typo.line:
        return Mark(run.cells[-1].source, "line", run.typo.line, run.typo.line)
    return hint.mark if hint and history.is_current(hint) else None
