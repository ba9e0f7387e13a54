"""The object that `%tutor status --json` prints. Its keys are promised to later releases."""

from hinttutor_ext.tutor.records import Exercise, Standing

_HINT_KEYS = ("level", "line", "text", "hypothesis", "source")


def status_of(standing: Standing | None) -> dict[str, object]:
    known = standing or Standing(Exercise("", ""))
    return {
        "exercise": standing.exercise.name if standing else None,
        "state": known.state,
        "attempts": known.attempts,
        "level": known.level,
        "seconds_left": known.seconds_left,
        "hints": [{key: getattr(given.hint, key) for key in _HINT_KEYS} for given in known.hints],
    }
