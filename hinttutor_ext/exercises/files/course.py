"""A course on disk: its settings, and its exercises by name.

hinttutor.toml               the course's settings
exercises/NAME.toml          what students get
instructor-only/NAME.toml    the reference and the hidden checks
"""

import os
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from hinttutor_ext.exercises.files.finding import SETTINGS_FILE, folders_up_to_settings, has_settings
from hinttutor_ext.exercises.files.mistakes import FileMistake, line_of, nearest
from hinttutor_ext.exercises.files.reading import read_file
from hinttutor_ext.exercises.files.records import AnswerKey, CourseSettings, Sheet
from hinttutor_ext.exercises.files.spec import ExerciseSpec

SHEETS = "exercises"
KEYS = "instructor-only"

STAMP = re.compile(r"^# Imported from (?P<origin>.*) \((?P<digest>[0-9a-f]{12})\)\n", re.MULTILINE)
"""The line that `import` puts at the top of a file. An instructor may type above it."""

_NAME = re.compile(r"\w[\w .-]{0,99}(?<![ .])")


@dataclass(frozen=True)
class UnknownExercise:
    name: str
    nearest: str | None

    def __str__(self) -> str:
        advice = f" Did you mean `{self.nearest}`?" if self.nearest else ""
        return f"There is no exercise called `{self.name}`.{advice}"


@dataclass(frozen=True)
class Course:
    """The files are read each time, so a change counts at once. Reading raises FileMistake."""

    folders: tuple[Path, ...]
    """From a notebook's folder up to the one that holds the settings. The nearest exercise wins."""

    @classmethod
    def around(cls, folder: Path) -> "Course":
        return cls(folders_up_to_settings(folder) or (folder,))

    def settings(self) -> CourseSettings:
        """The nearest file's, except that an exam holds in every folder below the file that sets it."""
        if not has_settings(self.folders[-1]):
            return CourseSettings()
        own = read_file(self.folders[-1] / SETTINGS_FILE, CourseSettings)
        outer = (one / SETTINGS_FILE for one in self.folders[-1].resolve().parents if has_settings(one))
        return replace(own, exam=own.exam or any(read_file(file, CourseSettings).exam for file in outer))

    def sheets(self) -> dict[str, Path]:
        """Each exercise's name, with its file."""
        nearest_last = (_named_files(folder / SHEETS) for folder in reversed(self.folders))
        return dict(sorted({name: path for files in nearest_last for name, path in files.items()}.items()))

    def find(self, name: str, *, with_key: bool = False) -> ExerciseSpec | UnknownExercise:
        sheets = self.sheets()
        if name not in sheets:
            return UnknownExercise(name, nearest(name, sheets))
        return _Loader(sheets, with_key).load(name)


def is_name(name: str) -> bool:
    """Whether an exercise may be called that: it is a file's name, and follows `%%tutor`."""
    return bool(_NAME.fullmatch(name))


def files_of(folder: Path, name: str) -> tuple[Path, Path]:
    """Where an exercise's sheet and its answer key belong."""
    if not is_name(name):
        raise ValueError(f"{name!r} cannot name an exercise. Use letters, digits, spaces, `_`, `-` and `.`")
    return folder / SHEETS / f"{name}.toml", folder / KEYS / f"{name}.toml"


def _named_files(folder: Path) -> dict[str, Path]:
    try:
        return _named(folder, tuple(os.listdir(folder)))  # noqa: PTH208 (paths are slow to make)
    except OSError:
        return {}


@lru_cache(maxsize=256)
def _named(folder: Path, names: tuple[str, ...]) -> dict[str, Path]:
    paths = (folder / name for name in sorted(names) if name.lower().endswith(".toml"))
    return {path.stem: path for path in paths if is_name(path.stem)}


class _Loader:
    def __init__(self, sheets: dict[str, Path], with_key: bool) -> None:
        self._sheets, self._with_key = sheets, with_key
        self._loaded: dict[str, ExerciseSpec] = {}

    def load(self, name: str, users: tuple[str, ...] = ()) -> ExerciseSpec:
        if name not in self._loaded:
            sheet = read_file(self._sheets[name], Sheet)
            direct = [self._load_used(other, (*users, name)) for other in sheet.uses]
            used = {one.name: one for spec in direct for one in (*spec.used, spec)}
            stamp = STAMP.search(self._sheets[name].read_text("utf-8-sig"))
            origin = stamp["origin"] if stamp else ""
            self._loaded[name] = ExerciseSpec(name, sheet, self._key(name), tuple(used.values()), origin)
        return self._loaded[name]

    def _load_used(self, name: str, users: tuple[str, ...]) -> ExerciseSpec:
        if name in self._sheets and name not in users:
            return self.load(name, users)
        circle = f"these exercises use each other: {', '.join((*users, name))}"
        cause = circle if name in users else str(UnknownExercise(name, nearest(name, self._sheets)))
        path = self._sheets[users[-1]]
        raise FileMistake(path, line_of(path.read_text("utf-8-sig"), "uses"), cause)

    def _key(self, name: str) -> AnswerKey:
        keys = _named_files(self._sheets[name].parent.parent / KEYS) if self._with_key else {}
        return read_file(keys[name], AnswerKey) if name in keys else AnswerKey()
