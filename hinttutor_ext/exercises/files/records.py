"""The three kinds of file. Each field is a key of format 1, which every later release must read."""

from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Literal

from msgspec import Meta

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None leaves a setting to the course, and then to the kernel."""

    struggle_minutes: Annotated[float, Meta(ge=0, le=24 * 60)] | None = None
    time_limit: Annotated[float, Meta(ge=0, le=24 * 60 * 60)] | None = None
    highest_level: Annotated[int, Meta(ge=1, le=4)] | None = None
    typos: Literal["explained", "gated"] | None = None
    avoid: tuple[str, ...] | None = None
    exam: bool = False

    def over(self, course: "Settings") -> "Settings":
        """An exercise's own settings win, except that it cannot leave the course's exam."""
        own = {f.name: getattr(self, f.name) for f in fields(Settings)}
        chosen = {name: getattr(course, name) if value is None else value for name, value in own.items()}
        return replace(Settings(**chosen), exam=self.exam or course.exam)


@dataclass(frozen=True, kw_only=True)
class CourseSettings(Settings):
    """`hinttutor.toml`."""

    watch: bool = False


@dataclass(frozen=True, kw_only=True)
class CheckTable:
    """A check that has answers to `input()` of its own, or that is about what the program prints."""

    code: str | None = None
    prints: str | None = None
    inputs: tuple[str, ...] | None = None


WrittenCheck = str | CheckTable


@dataclass(frozen=True, kw_only=True)
class Sheet(Settings):
    """`exercises/NAME.toml`: all that students may see."""

    task: str = ""
    uses: tuple[str, ...] = ()
    """The exercises whose answers this one builds on."""
    setup: str = ""
    starter: str = ""
    inputs: tuple[str, ...] = ()
    checks: tuple[WrittenCheck, ...] = ()


@dataclass(frozen=True, kw_only=True)
class AnswerKey:
    """`instructor-only/NAME.toml`: all that they may not."""

    reference: str = field(default="", repr=False)
    hidden_checks: tuple[WrittenCheck, ...] = field(default=(), repr=False)
