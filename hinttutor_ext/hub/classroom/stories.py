"""What simulated students do: bugs planted in an exercise's reference, and scripted words."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from random import Random

import msgspec

from hinttutor_ext.hub.callers import Student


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
    """The same lab always gets the same stories."""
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
