"""A simulated class. Its bugs are planted and its words are scripted; all else is the real pipeline."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from hinttutor_ext.exercises.files.course import Course
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.classroom.course import COURSE
from hinttutor_ext.hub.classroom.stories import Lab, Story, labs, stories_of
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.settings import ServiceSettings
from hinttutor_ext.hub.storage.members import all_cohorts

DEMO_COHORT = "simulated-demo"
STUDENTS = tuple(Student(f"simulated/{number}", (DEMO_COHORT,)) for number in range(1, 13))
"""No Hub name holds a slash, so nobody can sign up as one of these."""

_WEEK, _PAUSE = 7 * 24 * 3600, 180
_SHARE_STUCK, _SHARE_STUCK_NOW = 0.1, 0.3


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
    """One lab a week, the last of them just now. A folder that has its simulated class is left as it is."""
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
