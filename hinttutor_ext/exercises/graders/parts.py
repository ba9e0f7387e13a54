"""What a course notebook is made of, whichever grader it was written for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TaskText:
    text: str


@dataclass(frozen=True)
class GivenCode:
    """Code that students get, and that is neither an answer nor a test."""

    code: str


@dataclass(frozen=True)
class Answer:
    cells: tuple[int, ...]
    name: str
    """Empty where the notebook gives it none."""
    starter: str
    reference: str = ""


@dataclass(frozen=True)
class Test:
    """A script, or a doctest."""

    __test__ = False

    cell: int
    code: str
    hidden: bool = False
    question: str = ""
    """The name of its answer, where the notebook says which that is."""
    stands_alone: bool = False
    """The grader lets no other test see what it defines."""


@dataclass(frozen=True)
class Skipped:
    what: str
    why: str

    def __str__(self) -> str:
        return f"{self.what}: {self.why}"


Part = TaskText | GivenCode | Answer | Test | Skipped
