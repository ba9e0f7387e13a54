"""Refusals inside the interpreter. They work on every system, but only for code that goes through Python."""

import os
import socket
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from hinttutor_ext.runner import warmth
from hinttutor_ext.runner.files.redirects import WRITING
from hinttutor_ext.runner.ledger import Ledger

_REFUSED = {
    "start programs": "os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.system "
    "subprocess.Popen webbrowser.open _winapi.CreateProcess",
    "signal processes": "os.kill os.killpg _winapi.OpenProcess _winapi.TerminateProcess",
    "use the network": "socket.getaddrinfo socket.gethostbyaddr socket.gethostbyname socket.getnameinfo "
    "socket.sendmsg socket.sendto",
    "change files": "os.chflags os.chmod os.chown os.link os.removexattr os.setxattr os.symlink os.utime "
    "_winapi.CreateJunction winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.SaveKey "
    "winreg.SetValue",
    "change its limits": "resource.prlimit resource.setrlimit",
}
_PATHS_CHANGED = {"os.mkdir": 1, "os.remove": 1, "os.rename": 2, "os.rmdir": 1, "os.truncate": 1}
"""How many of an event's first arguments are paths that it changes."""
_GENERIC_READ, _OPEN_EXISTING, _DELETE_ON_CLOSE = 0x80000000, 3, 0x04000000

Arguments = tuple[Any, ...]


def add_audit_hook(writable: Path, ledger: Ledger) -> None:
    imported: set[str] = set()

    def note_import(args: Arguments) -> None:
        imported.add(args[0])
        ledger.imports = len(imported)
        warmth.note_import(args[0], ledger)

    handlers: dict[str, Callable[[Arguments], None]] = {
        **{event: partial(_refuse, deed) for deed, events in _REFUSED.items() for event in events.split()},
        **_file_checks(f"{writable}{os.sep}"),
        "socket.bind": _check_socket,
        "socket.connect": _check_socket,
        "import": note_import,
    }

    def hook(event: str, args: Arguments) -> None:
        if event in handlers:  # This runs for each `exec` and each look at a frame, so it does no more.
            handlers[event](args)

    sys.addaudithook(hook)


def _file_checks(inside: str) -> dict[str, Callable[[Arguments], None]]:
    """For each event that can change a file, what refuses it outside the one folder."""

    def check_paths(count: int, args: Arguments) -> None:
        for path in args[:count]:
            if isinstance(path, int) or path == os.devnull:
                continue
            if not os.path.abspath(os.fsdecode(path)).startswith(inside):  # noqa: PTH100 (it must fold "..")
                _refuse("change files")

    def check_open(args: Arguments) -> None:
        if args[2] & WRITING:
            check_paths(1, args)

    def check_handle(args: Arguments) -> None:
        _, access, _, disposition, flags = args
        if access & ~_GENERIC_READ or disposition != _OPEN_EXISTING or flags & _DELETE_ON_CLOSE:
            check_paths(1, args)

    def check_database(args: Arguments) -> None:
        if args[0] not in ("", ":memory:") and "mode=ro" not in os.fsdecode(args[0]):
            check_paths(1, args)

    return {
        **{event: partial(check_paths, count) for event, count in _PATHS_CHANGED.items()},
        "open": check_open,
        "_winapi.CreateFile": check_handle,
        "_winapi.CopyFile2": lambda args: check_paths(1, args[1:]),
        "sqlite3.connect": check_database,
    }


def _check_socket(_: Arguments) -> None:
    """asyncio needs a pair of sockets, which Windows can make only by connecting over loopback."""
    caller = sys._getframe(2)
    if caller.f_code is not socket.socketpair.__code__:
        _refuse("use the network")


def _refuse(deed: str, _: Arguments = ()) -> None:
    raise PermissionError(f"code that the tutor runs cannot {deed}")
