"""The file system as it really is. The functions are bound here before `redirects` replaces them."""

# ruff: noqa: PTH102, PTH106, PTH107, PTH116, PTH118, PTH120, PTH208

import os
from contextlib import suppress
from os import chdir, listdir, lstat, mkdir, remove, rmdir, stat
from shutil import copyfileobj
from stat import S_ISDIR

__all__ = ["chdir", "listdir", "mkdir", "remove", "rmdir"]

_open = open


def error(number: int, path: str) -> OSError:
    return OSError(number, os.strerror(number), path)


def exists(path: str) -> bool:
    with suppress(OSError):
        return bool(lstat(path))
    return False


def is_folder(path: str) -> bool:
    with suppress(OSError):
        return S_ISDIR(stat(path).st_mode)
    return False


def make_folders(path: str) -> None:
    if not exists(path):
        make_folders(os.path.dirname(path))
        mkdir(path)


def copy_file(source: str, copy: str, keep_content: bool) -> None:
    with _open(copy, "wb") as new:
        if keep_content:
            with _open(source, "rb") as old:
                copyfileobj(old, new)


def delete(path: str) -> None:
    with suppress(OSError):
        if not S_ISDIR(lstat(path).st_mode):
            remove(path)
            return
        for name in listdir(path):
            delete(os.path.join(path, name))
        rmdir(path)
