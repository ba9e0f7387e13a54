"""Writes imported exercises as a person would type them, and never over a person's edits."""

import os
import re
import shutil
from dataclasses import fields
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import tomlkit
from tomlkit.items import Item

from hinttutor_ext.exercises.files.course import KEYS, STAMP, files_of
from hinttutor_ext.exercises.files.reading import CHECK_LISTS
from hinttutor_ext.exercises.files.records import FORMAT, AnswerKey, CheckTable, CourseSettings, Sheet
from hinttutor_ext.exercises.files.spec import ExerciseSpec

Saved = Literal["wrote", "updated", "unchanged", "edited", "taken"]
"""A file that is `edited`, or `taken` by an exercise from elsewhere, was left as it is."""
WHY_KEPT = {"edited": "it has been edited", "taken": "it did not come from this notebook"}


def save_imported(spec: ExerciseSpec, folder: Path, origin: str, *, force: bool) -> dict[Path, Saved]:
    """Write an exercise's files. A release has no answer key, and leaves the one that its source gave."""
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
    stamp, body = STAMP.search(old), STAMP.sub("", old, count=1)
    if body == text:
        return "unchanged"
    if force:
        return "updated"
    if not stamp or stamp["origin"] != origin:
        return "taken"
    return "updated" if stamp["digest"] == _digest(body) else "edited"


def write_whole(path: Path, text: str) -> None:
    """Replace a file, so that a reader finds the old one or the new one, and never a part of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, "utf-8", errors="backslashreplace")
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def as_toml(record: Sheet | AnswerKey | CourseSettings) -> str:
    """Write a record with its code unescaped, and without the keys that have their default."""
    document = tomlkit.document()
    if isinstance(record, AnswerKey):
        document.add(tomlkit.comment("For instructors only: do not give this folder to students."))
    document["format"] = FORMAT
    for key, value in _chosen(record).items():
        if key in CHECK_LISTS:
            checks = tomlkit.array()
            checks.extend(map(_check, value))
            document[key] = checks.multiline(True)
        else:
            document[key] = _item(value)
    return tomlkit.dumps(document)


def _chosen(record: Any) -> dict[str, Any]:
    return {f.name: getattr(record, f.name) for f in fields(record) if getattr(record, f.name) != f.default}


def _check(check: str | CheckTable) -> Item:
    if isinstance(check, str):
        return _item(check)
    table = tomlkit.inline_table()
    table.update({key: _item(value) for key, value in _chosen(check).items()})
    return table


def _item(value: Any) -> Item:
    if isinstance(value, str) and _suits_literal(value):
        # TOML drops a line end that follows the opening quotes.
        opening = "'''\n" if "\n" in value else "'''"
        return tomlkit.value(opening + value + "'''")
    item: Item = tomlkit.item(list(value) if isinstance(value, tuple) else value)
    return item


def _suits_literal(text: str) -> bool:
    """Whether the text would need escapes between double quotes, and can stand between three single ones."""
    is_plain = re.sub(r"[\n\t]", "", text).isprintable()
    return is_plain and "'''" not in text and bool(re.search(r'["\\\n]', text))
