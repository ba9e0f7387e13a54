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
from urllib.parse import parse_qs, unquote, urlsplit

from hinttutor_ext.runner.files.listing import Listing
from hinttutor_ext.runner.files.overlay import Overlay
from hinttutor_ext.runner.files.redirected import Function, Redirected

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND | getattr(os, "O_TEMPORARY", 0)
_READING = ("stat", "lstat", "access", "listxattr", "getxattr")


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
        "setxattr": _only_check,
    }
    views: dict[str, Function] = {
        **{name: reading(getattr(os, name)) for name in _READING if hasattr(os, name)},
        "listdir": overlay.names_in,
        "scandir": lambda path: Listing(path, overlay.names_in(path)),
    }

    stand_ins: dict[int, Redirected] = {}

    def redirect(module: object, name: str, replacement: Function, *, is_view: bool = False) -> None:
        applies = (lambda: not overlay.is_untouched) if is_view else (lambda: overlay.is_on)
        if original := getattr(module, name, None):
            stand_ins[id(original)] = Redirected(original, replacement, applies)
            setattr(module, name, stand_ins[id(original)])

    # From Python 3.12 on, Windows answers these without calling `os.stat`.
    for name in ("exists", "lexists", "isdir", "isfile", "islink"):
        redirect(os.path, name, reading(getattr(os.path, name)), is_view=True)
    for name, replacement in (views | changes).items():
        redirect(os, name, replacement, is_view=name in views)
    for module in (builtins, io):
        redirect(module, "open", partial(_open_file, overlay, module.open))
    for module in (sqlite3, sqlite3.dbapi2):
        redirect(module, "connect", partial(_connect, overlay, module.connect))
    redirect(shutil, "rmtree", _remove_tree)
    redirect(sys.modules.get("_winapi"), "CopyFile2", _copy)
    _replace_kept(stand_ins)
    return overlay


def _replace_kept(stand_ins: dict[int, Redirected]) -> None:
    """The standard library keeps some originals as it is imported, and which ones depends on its version."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] not in sys.stdlib_module_names or name.lstrip("_") in ("io", os.name):
            continue
        classes = [value for value in vars(module).values() if issubclass(type(value), type)]
        for holder in (module, *(one for one in classes if one.__module__ == name)):
            for attribute, value in list(vars(holder).items()):
                kept = value.__func__ if type(value) is staticmethod else value
                if id(kept) in stand_ins:
                    setattr(holder, attribute, stand_ins[id(kept)])
    if "tempfile" in sys.modules:  # It keeps one as a parameter's default.
        reload(sys.modules["tempfile"])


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


def _copy(path: str, target: str, *_: object) -> None:
    """On Windows, `copy2` and `Path.copy` leave it all to one call of the system. This opens both files."""
    shutil.copyfile(path, target)


def _connect(overlay: Overlay, connect: Function, path: str, *args: Any, **options: Any) -> Any:
    if options.get("uri") and path.startswith("file:"):  # As `shelve` does from Python 3.13 on.
        uri = urlsplit(path)
        file, mode = unquote(uri.path), parse_qs(uri.query).get("mode")
        file = file[1:] if os.path.splitdrive(file[1:])[0] else file
        if mode == ["ro"]:
            path = f"{Path(overlay.to_read(file)).absolute().as_uri()}?{uri.query}"
        elif mode != ["memory"] and file != ":memory:":
            path = overlay.to_write(file)
    elif path != ":memory:":
        path = overlay.to_write(path)
    return connect(path, *args, **options)


def _remove_tree(path: str, ignore_errors: bool = False, *_: object, **__: object) -> None:
    """The standard one works through descriptors of folders, which lead past the overlay."""
    try:
        for entry in Path(path).iterdir():
            _remove_tree(str(entry)) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        Path(path).rmdir()
    except OSError:
        if not ignore_errors:
            raise
