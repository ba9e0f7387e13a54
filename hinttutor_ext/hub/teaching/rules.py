"""The rules for one student on one exercise. Nothing that a kernel sends has a say in them."""

from dataclasses import fields, replace
from sqlite3 import Connection

from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.storage.overrides import Override, exempt_students, overrides_of
from hinttutor_ext.tutor.records import Exercise, Rules


def rules_for(connection: Connection, student: Student, exercise: Exercise, settings: Settings) -> Rules:
    """An override beats the files, and the narrowest wins, but no override lifts another's exam."""
    overrides = [
        override
        for cohort in student.cohorts
        for override in overrides_of(connection, cohort)
        if _covers(override, exercise)
    ]
    for override in overrides:
        settings = Settings(struggle_minutes=override.struggle_minutes, exam=bool(override.exam)).over(
            settings
        )
    if any(student.name in exempt_students(connection, cohort) for cohort in student.cohorts):
        settings = replace(settings, struggle_minutes=0)
    chosen = {rule.name: getattr(settings, rule.name, None) for rule in fields(Rules)}
    return Rules(**{name: value for name, value in chosen.items() if value is not None})


def _covers(override: Override, exercise: Exercise) -> bool:
    in_course = not override.course or f"{exercise.course}/".startswith(f"{override.course}/")
    return in_course and override.exercise in ("", exercise.name)
