"""Points Python's file functions at an `Overlay`. `pathlib`, `shutil`, NumPy and pandas all call these."""

import builtins
import io
import os
import shutil
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from hinttutor_ext.runner.files.listing import Listing
from hinttutor_ext.runner.files.overlay import Overlay

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

Function = Callable[..., Any]


def redirect_file_functions(overlay: Overlay) -> None:
    def reading(function: Function) -> Function:
        return lambda path, *args, **options: function(overlay.to_read(path), *args, **options)

    def writing(function: Function) -> Function:
        return lambda path, *args, **options: function(overlay.to_write(path), *args, **options)

    def only_checking(path: str, *_: object, **__: object) -> None:
        """Modes and times are not kept, but `Path.touch` relies on the error for a missing file."""
        Path(path).stat()

    changes: dict[str, Function] = {
        "open": partial(_open_descriptor, overlay, os.open),
        "mkdir": writing(os.mkdir),
        "truncate": writing(os.truncate),
        "remove": overlay.remove,
        "unlink": overlay.remove,
        "rmdir": overlay.remove_folder,
        "rename": partial(_move, overlay, os.rename),
        "replace": partial(_move, overlay, os.replace),
        "chdir": overlay.enter,
        "chmod": only_checking,
        "utime": only_checking,
    }
    views: dict[str, Function] = {
        "stat": reading(os.stat),
        "lstat": reading(os.lstat),
        "access": reading(os.access),
        "listdir": overlay.names_in,
        "scandir": lambda path: Listing(path, overlay.names_in(path)),
    }
    # From Python 3.12 on, Windows answers these without calling `os.stat`.
    for name in ("exists", "isdir", "isfile"):
        _redirect(os.path, name, reading(getattr(os.path, name)), lambda: overlay.is_untouched)
    for name, replacement in views.items():
        _redirect(os, name, replacement, lambda: overlay.is_untouched)
    for name, replacement in changes.items():
        _redirect(os, name, replacement)
    for module in (builtins, io):
        _redirect(module, "open", partial(_open_file, overlay, module.open))
    _redirect(shutil, "rmtree", _remove_tree)
    _redirect(sqlite3, "connect", partial(_connect, overlay, sqlite3.connect))
    _redirect(sqlite3.dbapi2, "connect", partial(_connect, overlay, sqlite3.dbapi2.connect))


def _redirect(module: object, name: str, replacement: Function, unless: Callable[[], bool] = bool) -> None:
    setattr(module, name, _Redirected(getattr(module, name), replacement, unless))


class _Redirected:
    """An object, as a plain function would turn into a method where a class keeps it as an attribute."""

    def __init__(self, original: Function, replacement: Function, unless: Callable[[], bool]) -> None:
        self._original, self._replacement, self._unless = original, replacement, unless
        self.__name__, self.__doc__ = original.__name__, original.__doc__

    def __call__(self, *args: Any, **options: Any) -> Any:
        if self._unless():
            return self._original(*args, **options)
        path, rest, others = self._split(args, options)
        if not isinstance(path, str | os.PathLike) or path == "" or others.pop("dir_fd", None) is not None:
            return self._original(*args, **options)
        try:
            return self._replacement(os.fspath(path), *rest, **others)
        except OSError as error:
            if error.filename:  # The student should not meet the name of a copy.
                error.filename = os.fspath(path)
            raise

    def _split(self, args: tuple[Any, ...], options: dict[str, Any]) -> tuple[Any, Any, dict[str, Any]]:
        others = dict(options)
        if args:
            return args[0], args[1:], others
        keyword = next((key for key in ("file", "path", "src", "database") if key in others), "")
        return others.pop(keyword, "." if self.__name__ in ("listdir", "scandir") else None), (), others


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
