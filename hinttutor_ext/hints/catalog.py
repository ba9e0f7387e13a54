"""The template files: what there is to say about each pattern."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec


@dataclass(frozen=True)
class Template:
    title: str
    lesson: str


@cache
def templates() -> dict[str, Template]:
    return {
        file.name.removesuffix(".toml"): msgspec.toml.decode(file.read_bytes(), type=Template)
        for file in (files(__package__) / "templates").iterdir()
    }


def title_of(pattern: str) -> str:
    template = templates().get(pattern)
    return template.title if template else pattern.replace("_", " ")


def lesson_of(pattern: str) -> str:
    return templates().get(pattern, templates()["unclassified"]).lesson
