"""Points Python's file functions at an `Overlay`. `pathlib`, `shutil`, NumPy and pandas all call these."""

import builtins
import io
import os
import shutil
import sqlite3
import sys
from functools import cache, partial
from importlib import reload
from pathlib import Path
from typing import Any

from hinttutor_ext.runner.files.listing import Listing
from hinttutor_ext.runner.files.overlay import Overlay
from hinttutor_ext.runner.files.redirected import Function, Redirected

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND


@cache
def redirected_files() -> Overlay:
    """The process's one overlay, off at first. Call this before importing a library that may keep `open`."""
    overlay = Overlay()

    def reading(function: Function) -> Function:
        return lambda path, *args, **options: function(overlay.to_read(path), *args, **options)

    changes: dict[str, Function] = {
        "open": partial(_open_descriptor, overlay, os.open),
        "mkdir": partial(_make_folder, overlay, os.mkdir),
        "truncate": _truncate,
        "remove": overlay.remove,
        "unlink": overlay.remove,
        "rmdir": overlay.remove_folder,
        "rename": partial(_move, overlay, os.rename),
        "replace": partial(_move, overlay, os.replace),
        "chdir": overlay.enter,
        "chmod": _only_check,
        "utime": _only_check,
    }
    views: dict[str, Function] = {
        "stat": reading(os.stat),
        "lstat": reading(os.lstat),
        "access": reading(os.access),
        "listdir": overlay.names_in,
        "scandir": lambda path: Listing(path, overlay.names_in(path)),
    }

    def redirect(module: object, name: str, replacement: Function, *, is_view: bool = False) -> None:
        applies = (lambda: not overlay.is_untouched) if is_view else (lambda: overlay.is_on)
        setattr(module, name, Redirected(getattr(module, name), replacement, applies))

    # From Python 3.12 on, Windows answers these without calling `os.stat`.
    for name in ("exists", "isdir", "isfile"):
        redirect(os.path, name, reading(getattr(os.path, name)), is_view=True)
    for name, replacement in (views | changes).items():
        redirect(os, name, replacement, is_view=name in views)
    for module in (builtins, io):
        redirect(module, "open", partial(_open_file, overlay, module.open))
    for module in (sqlite3, sqlite3.dbapi2):
        redirect(module, "connect", partial(_connect, overlay, module.connect))
    redirect(shutil, "rmtree", _remove_tree)
    for name in sys.modules.keys() & {"bz2", "tempfile"}:  # These took the originals as they were imported.
        reload(sys.modules[name])
    return overlay


def has_changed_files() -> bool:
    """Whether the running trial has. Outside a job there is no overlay to tell."""
    return bool(redirected_files.cache_info().currsize) and not redirected_files().is_untouched


def _open_file(
    overlay: Overlay, open_file: Function, path: str, mode: str = "r", *args: Any, **options: Any
) -> Any:
    writes = isinstance(mode, str) and set(mode) & set("wax+")
    where = overlay.to_write(path, keep_content="w" not in mode) if writes else overlay.to_read(path)
    file = open_file(where, mode, *args, **options)
    binary: Any = getattr(file, "buffer", file)
    getattr(binary, "raw", binary).name = path
    return file


def _open_descriptor(
    overlay: Overlay, open_descriptor: Function, path: str, flags: int, *args: Any, **options: Any
) -> Any:
    keep_content = not flags & os.O_TRUNC
    where = overlay.to_write(path, keep_content=keep_content) if flags & WRITING else overlay.to_read(path)
    return open_descriptor(where, flags, *args, **options)


def _make_folder(overlay: Overlay, make: Function, path: str, mode: int = 0o777) -> None:
    make(overlay.to_write(path), mode)


def _truncate(path: str, length: int) -> None:
    """Through an open file, since the confinement refuses truncation by name."""
    with Path(path).open("r+b") as file:
        file.truncate(length)


def _only_check(path: str, *_: object, **__: object) -> None:
    """Modes and times are not kept, but `Path.touch` relies on the error for a missing file."""
    Path(path).stat()


def _move(overlay: Overlay, move: Function, path: str, dst: str) -> None:
    overlay.move(path, os.fspath(dst), move)


def _connect(overlay: Overlay, connect: Function, path: str, *args: Any, **options: Any) -> Any:
    is_file = path != ":memory:" and not options.get("uri")
    return connect(overlay.to_write(path) if is_file else path, *args, **options)


def _remove_tree(path: str, ignore_errors: bool = False, *_: object, **__: object) -> None:
    """The standard one works through descriptors of folders, which lead past the overlay."""
    try:
        for entry in Path(path).iterdir():
            _remove_tree(str(entry)) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        Path(path).rmdir()
    except OSError:
        if not ignore_errors:
            raise
