"""Writes imported exercises, and never over a person's edits."""

import os
from hashlib import sha256
from pathlib import Path
from typing import Literal

from hinttutor_ext.exercises.files.course import KEYS, STAMP, files_of
from hinttutor_ext.exercises.files.records import AnswerKey
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.files.writing import as_toml

Saved = Literal["wrote", "updated", "unchanged", "edited", "taken"]
"""A file that is `edited`, or `taken` by an exercise from elsewhere, was left as it is."""


def save_imported(spec: ExerciseSpec, folder: Path, origin: str, *, force: bool) -> dict[Path, Saved]:
    """A release has no answer key, and leaves alone the one that its source gave."""
    sheet_file, key_file = files_of(folder, spec.name)
    texts = {sheet_file: as_toml(spec.sheet)}
    if spec.key != AnswerKey():
        texts[key_file] = as_toml(spec.key)
    origin = "".join(filter(str.isprintable, origin))
    saved: dict[Path, Saved] = {}
    for path, text in texts.items():
        # A key must not go beside a sheet that is another exercise's.
        is_taken = "taken" in saved.values()
        saved[path] = "taken" if is_taken else _plan(path, text, origin, force)
        if saved[path] in ("wrote", "updated"):
            write_whole(path, f"# Imported from {origin} ({_digest(text)})\n{text}")
    return saved


def keep_keys_from_nbgrader(folder: Path) -> Path | None:
    """Makes the keys' folder in nbgrader's `source/NAME` a link to one outside it, and returns that one.

    nbgrader releases every file below an assignment's source, but follows no link to a folder there.
    It does follow one in `release/NAME`. Any other folder is left alone. Raises OSError.
    """
    as_typed = Path(os.path.normpath(folder.absolute()))  # `source` may itself be a link.
    assignment = as_typed if as_typed.parent.name in ("source", "release") else folder.resolve()
    link, keys = assignment / KEYS, assignment.parent.parent / KEYS / assignment.name
    if assignment.parent.name == "release":
        raise OSError(f"nbgrader would hand out the solutions with {folder}. Import into its source folder")
    if assignment.parent.name != "source":
        return None
    if link.is_symlink():
        keys = link.resolve()
    else:
        if link.exists() and keys.exists():
            raise OSError(f"nbgrader would hand out {folder / KEYS}. Move its files to {keys}, and remove it")
        for parent in assignment, keys.parent:
            parent.mkdir(parents=True, exist_ok=True)
        if link.exists():
            link.rename(keys)
        link.symlink_to(os.path.relpath(keys.resolve(), assignment.resolve()), target_is_directory=True)
    keys.mkdir(parents=True, exist_ok=True)
    return keys


def _plan(path: Path, text: str, origin: str, force: bool) -> Saved:
    if not path.exists():
        return "wrote"
    old = path.read_text("utf-8-sig", errors="replace")
    stamp = STAMP.match(old)
    body = old[stamp.end() :] if stamp else old
    if body == text:
        return "unchanged"
    if force:
        return "updated"
    if not stamp or stamp["origin"] != origin:
        return "taken"
    return "updated" if stamp["digest"] == _digest(body) else "edited"


def write_whole(path: Path, text: str) -> None:
    """A reader finds the old file or the new one, and never a part of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, "utf-8", errors="backslashreplace")
    draft.replace(path)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]
