"""Stands in for a function whose first parameter is a path."""

import os
from collections.abc import Callable
from functools import update_wrapper
from typing import Any

Function = Callable[..., Any]

_PATH_KEYWORDS = ("file", "path", "src", "database")


class Redirected:
    """An object, as a plain function would turn into a method where a class keeps it as an attribute."""

    def __init__(self, original: Function, replacement: Function, applies: Callable[[], bool]) -> None:
        update_wrapper(self, original, updated=())
        self._original, self._replacement, self._applies = original, replacement, applies
        self._default = "." if original.__name__ in ("listdir", "scandir") else None

    def __call__(self, *args: Any, **options: Any) -> Any:
        if not self._applies():
            return self._original(*args, **options)
        others = dict(options)
        keyword = next((key for key in _PATH_KEYWORDS if key in others), "")
        given, *rest = args or (others.pop(keyword, self._default),)
        path = os.fspath(given) if isinstance(given, os.PathLike) else given
        # Descriptors, bytes and mistakes are left to the original, and to its own errors.
        if not isinstance(path, str) or not path or others.pop("dir_fd", None) is not None:
            return self._original(*args, **options)
        try:
            return self._replacement(path, *rest, **others)
        except OSError as error:
            if error.filename:  # The student should not meet the name of a copy.
                error.filename = path
            raise
