"""A copy-on-write view of the file system.

It is a convenience and no barrier: a write that goes round it meets the confinement, and fails.
"""

# Path objects would call the redirected functions, and are several times slower.
# ruff: noqa: PTH100, PTH118, PTH120

import errno
import os
from collections.abc import Callable
from pathlib import Path

from hinttutor_ext.runner.files import real

_DEVICES = ("/dev/", "/proc/", "\\\\.\\")


class Overlay:
    def __init__(self) -> None:
        self._store = self._home = ""
        self._generation = 0
        self._removed: set[str] = set()
        self.is_untouched = True

    @property
    def is_on(self) -> bool:
        return bool(self._store)

    def switch_on(self, store: Path) -> None:
        """Keep the copies in `store`, and come back to the current folder at each `restore`."""
        self._store, self._home = str(store), str(Path.cwd())

    def restore(self) -> None:
        """Forget every change."""
        if self.is_untouched:
            return
        real.chdir(self._home)
        real.delete(self._root)
        self._generation += 1  # Windows cannot delete a file that student code has left open.
        self._removed.clear()
        self.is_untouched = True

    def to_read(self, path: str) -> str:
        """Where the file really is, or a path with nothing there if it has been removed."""
        if self.is_untouched:
            return path
        original = self._original(path)
        copy = self._copy_of(original)
        return copy if real.exists(copy) or self._is_removed(original) else original

    def to_write(self, path: str, *, keep_content: bool = True) -> str:
        """The path of the file's copy, which exists if the file does."""
        original = self._original(path)
        if original.startswith(_DEVICES) or path == os.devnull:
            return path
        self.is_untouched = False
        source, copy = self.to_read(original), self._copy_of(original)
        if not real.is_folder(self.to_read(os.path.dirname(original))):
            raise real.error(errno.ENOENT, path)
        real.make_folders(os.path.dirname(copy))
        if source != copy and real.is_folder(source):
            real.mkdir(copy)
        elif source != copy and real.exists(source):
            real.copy_file(source, copy, keep_content)
        return copy

    def names_in(self, path: str) -> list[str]:
        original, source = self._original(path), self.to_read(path)
        names = real.listdir(source)
        if source != original and not self._is_removed(original) and real.is_folder(original):
            names += real.listdir(original)
        return [name for name in dict.fromkeys(names) if self._shows(os.path.join(original, name))]

    def remove(self, path: str) -> None:
        real.remove(self.to_write(path, keep_content=False))
        self._removed.add(self._original(path))

    def remove_folder(self, path: str) -> None:
        if self.names_in(path):
            raise real.error(errno.ENOTEMPTY, path)
        real.rmdir(self.to_write(path))
        self._removed.add(self._original(path))

    def move(self, source: str, target: str, move: Callable[[str, str], None]) -> None:
        move(self._copy_tree(source), self.to_write(target))
        self._removed |= {self._original(source), self._original(target)}

    def enter(self, path: str) -> None:
        self.is_untouched = False
        original = self._original(path)
        real.chdir(original if real.is_folder(original) and self._shows(original) else self.to_read(path))

    @property
    def _root(self) -> str:
        return os.path.join(self._store, str(self._generation))

    def _original(self, path: str) -> str:
        """A path among the copies, as after `chdir` into a new folder, stands for its original."""
        absolute = os.path.abspath(path)
        if not absolute.startswith(self._root + os.sep):
            return absolute
        drive, _, rest = absolute.removeprefix(self._root + os.sep).partition(os.sep)
        return bytes.fromhex(drive.removeprefix("drive")).decode() + os.sep + rest

    def _copy_of(self, original: str) -> str:
        drive, rest = os.path.splitdrive(original)
        return os.path.join(self._root, "drive" + drive.upper().encode().hex()) + rest.rstrip(os.sep)

    def _copy_tree(self, path: str) -> str:
        copy = self.to_write(path)
        for name in self.names_in(path) if real.is_folder(copy) else ():
            self._copy_tree(os.path.join(path, name))
        return copy

    def _shows(self, original: str) -> bool:
        return real.exists(self.to_read(original))

    def _is_removed(self, original: str) -> bool:
        path = os.path.normcase(original) + os.sep
        return any(path.startswith(os.path.normcase(gone) + os.sep) for gone in self._removed)
