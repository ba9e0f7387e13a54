"""A simulated class. Its bugs are planted and its words are scripted; all else is the real pipeline."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from random import Random

import msgspec

from hinttutor_ext.exercises.files.course import Course
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.classroom.config import COURSE
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.settings import ServiceSettings
from hinttutor_ext.hub.storage.cohorts import all_cohorts

DEMO_COHORT = "simulated-demo"
STUDENTS = tuple(Student(f"simulated/{number}", (DEMO_COHORT,)) for number in range(1, 13))
"""No Hub name holds a slash, so nobody can sign up as one of these."""

_WEEK, _PAUSE = 7 * 24 * 3600, 180
_SHARE_STUCK, _SHARE_STUCK_NOW = 0.1, 0.3


@dataclass(frozen=True)
class ScriptedBug:
    right: str
    wrong: str
    theories: tuple[str, ...]
    explanation: str


@dataclass(frozen=True)
class Lab:
    exercise: str
    wrong_theories: tuple[str, ...]
    bug: tuple[ScriptedBug, ScriptedBug]


@dataclass(frozen=True)
class Story:
    """What one student does on one exercise."""

    student: Student
    source: str
    theory: str
    second_theory: str | None
    """For one who fails twice more, and takes a second hint."""
    fixes_it: bool
    explanation: str

    @property
    def further_attempts(self) -> list[str]:
        header, body = self.source.split("\n", 1)
        return [f"{header}\n    print({probe})\n{body}" for probe in ('"called"', "locals()")]


def labs() -> list[Lab]:
    script = files(__package__).joinpath("stories.toml").read_bytes()
    return msgspec.toml.decode(script, type=dict[str, list[Lab]])["lab"]


def stories_of(
    lab: Lab, reference: str, students: tuple[Student, ...], share_stuck: float
) -> Iterator[Story]:
    """Script what each student does in a lab. The same lab always gets the same stories."""
    chance, (common, rare) = Random(lab.exercise), lab.bug
    for position, student in enumerate(chance.sample(students, len(students))):
        bug, is_stuck = rare if position % 4 == 3 else common, position < share_stuck * len(students)
        sees_it, right_theory = not is_stuck and position % 2 == 1, chance.choice(bug.theories)
        yield Story(
            student,
            reference.replace(bug.right, bug.wrong),
            theory=right_theory if sees_it else chance.choice(lab.wrong_theories),
            second_theory=None if sees_it else right_theory,
            fixes_it=not is_stuck,
            explanation=bug.explanation if chance.random() < 0.6 else "I changed it until it worked",
        )


class _Simulation:
    def __init__(self, folder: Path) -> None:
        self.now = time.time()
        self.service = Service(ServiceSettings(folder), clock=lambda: self.now)

    def hold_lab(self, lab: Lab, reference: str, weeks_ago: int) -> None:
        exercise = Exercise(COURSE, lab.exercise)
        stories = list(stories_of(lab, reference, STUDENTS, _SHARE_STUCK if weeks_ago else _SHARE_STUCK_NOW))
        steps = self._fail, self._ask, self._flounder, partial(self._finish, reference)
        self.now = time.time() - weeks_ago * _WEEK - len(steps) * _PAUSE
        for step in steps:
            with ThreadPoolExecutor(self.service.health.slots) as pool:
                list(pool.map(partial(step, exercise), stories))
            self.now += _PAUSE
        if not weeks_ago:
            self.service.tutor_of(stories[0].student).ask_ta(exercise, "I have run out of things to try.")

    def _fail(self, exercise: Exercise, story: Story) -> None:
        self.service.try_out(story.student, exercise, story.source)
        self.service.tutor_of(story.student).weak_spots()  # This waits for the search.

    def _ask(self, exercise: Exercise, story: Story) -> None:
        tutor = self.service.tutor_of(story.student)
        tutor.hint(exercise, story.theory)
        tutor.rate(exercise, helpful=not story.second_theory)

    def _flounder(self, exercise: Exercise, story: Story) -> None:
        if story.second_theory:
            for source in story.further_attempts:
                self.service.try_out(story.student, exercise, source)
            self.service.tutor_of(story.student).hint(exercise, story.second_theory)

    def _finish(self, reference: str, exercise: Exercise, story: Story) -> None:
        if story.fixes_it:
            self.service.try_out(story.student, exercise, reference)
            self.service.tutor_of(story.student).explain(exercise, story.explanation)


def simulate_class(folder: Path, tell: Callable[[str], None]) -> None:
    """Simulate one lab a week, the last just now. A folder that has its simulated class is left as it is."""
    simulation = _Simulation(folder)
    with closing(simulation.service) as service:
        with service.database.reading() as connection:
            if DEMO_COHORT in all_cohorts(connection):
                return
        for student in STUDENTS:  # An earlier simulation may have been interrupted.
            service.forget(student.name)
        course, term = Course((service.courses.folder(DEMO_COHORT) / COURSE,)), labs()
        for number, lab in enumerate(term, 1):
            tell(f"Simulating {len(STUDENTS)} students on {lab.exercise} ({number} of {len(term)})")
            spec = course.find(lab.exercise, with_key=True)
            if isinstance(spec, ExerciseSpec) and spec.reference:
                simulation.hold_lab(lab, spec.reference, weeks_ago=len(term) - number)
        for student in STUDENTS:
            service.admit({"name": student.name, "groups": student.cohorts, "scopes": []}, by_login=False)
