"""What simulated students do: bugs planted in an exercise's reference, and scripted words."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from hinttutor_ext.diagnosis.audit.planting import plant_bugs
from hinttutor_ext.diagnosis.audit.records import PlantedBug
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.hints.catalog import lesson_of
from hinttutor_ext.hub.callers import Student

_WRONG_THEORIES = (
    "the def on line 1 has the wrong parameter",
    "something on line 1 is wrong, maybe the parameter",
    "I think the result has the wrong type",
)


@dataclass(frozen=True)
class Story:
    """What one student does on one exercise."""

    student: Student
    bug: PlantedBug
    theory: str
    flounders: bool
    """They fail twice more, and take a second hint."""
    fixes_it: bool
    explanation: str

    @property
    def right_theory(self) -> str:
        return f"line {self.bug.line} does not do what I meant it to"

    @property
    def further_attempts(self) -> list[str]:
        return [f"{self.bug.source}\nprint('try {number}')" for number in (2, 3)]


def stories_of(spec: ExerciseSpec, students: tuple[Student, ...], share_stuck: float) -> Iterator[Story]:
    """The same exercise always gets the same stories."""
    chance = Random(spec.name)
    common, rare = chance.sample(plant_bugs(spec.reference or ""), 2)
    for position, student in enumerate(chance.sample(students, len(students))):
        bug, is_stuck = rare if position % 4 == 3 else common, position < share_stuck * len(students)
        sees_it = not is_stuck and chance.random() < 0.5
        yield Story(
            student,
            bug,
            theory=f"the mistake must be on line {bug.line}" if sees_it else chance.choice(_WRONG_THEORIES),
            flounders=not sees_it and position % 3 != 2,
            fixes_it=not is_stuck,
            explanation=lesson_of(bug.pattern) if chance.random() < 0.6 else "I changed it until it worked",
        )
