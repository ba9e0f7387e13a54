"""What `os.scandir` gives once files have changed. Its own entries cannot be made from Python."""

import os
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import Self


class Entry:
    def __init__(self, folder: str, name: str) -> None:
        self.name = name
        self.path = os.path.join(folder, name)  # noqa: PTH118 (`Path` would drop a leading "./")

    def __fspath__(self) -> str:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return Path(self.path).stat(follow_symlinks=follow_symlinks)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return S_ISDIR(self.stat(follow_symlinks=follow_symlinks).st_mode)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return S_ISREG(self.stat(follow_symlinks=follow_symlinks).st_mode)

    def is_symlink(self) -> bool:
        return Path(self.path).is_symlink()

    def is_junction(self) -> bool:
        return False


class Listing:
    def __init__(self, folder: str, names: list[str]) -> None:
        self._entries = (Entry(folder, name) for name in names)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries.close()
