"""Landlock (Linux 5.13 and later): files can be changed in one folder only. See landlock(7)."""

import ctypes
import os
import struct
import sys
from pathlib import Path

from hinttutor_ext.runner.confinement.libc import syscall

assert sys.platform == "linux"

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_EXECUTE, _WRITE_FILE, _REFER, _TRUNCATE = 1 << 0, 1 << 1, 1 << 13, 1 << 14
_READ_FILE, _READ_FOLDER = 1 << 2, 1 << 3
_REMOVE_AND_MAKE = sum(1 << bit for bit in range(4, 13))
_MAKE_DEVICES = 1 << 6 | 1 << 11
_TCP_BIND_AND_CONNECT = _ABSTRACT_SOCKETS_AND_SIGNALS = 0b11


def restrict(writable: Path, readable: list[Path] | None) -> bool:
    """False where the kernel has no Landlock. An older one enforces the rights that it knows.

    Without a list of what is `readable`, everything is.
    """
    version = syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)
    if version < 1:
        return False
    changes = _WRITE_FILE | _REMOVE_AND_MAKE | _REFER * (version >= 2) | _TRUNCATE * (version >= 3)
    reads = 0 if readable is None else _READ_FILE | _READ_FOLDER
    handled = (ctypes.c_uint64 * 3)(
        changes | reads | _EXECUTE,
        _TCP_BIND_AND_CONNECT * (version >= 4),
        _ABSTRACT_SOCKETS_AND_SIGNALS * (version >= 6),
    )
    ruleset = syscall(_CREATE_RULESET, ctypes.addressof(handled), ctypes.sizeof(handled), 0)
    if ruleset < 0:
        return False
    _allow(ruleset, writable, changes & ~_MAKE_DEVICES | reads)
    for path in readable or ():
        _allow(ruleset, path, reads if path.is_dir() else _READ_FILE)
    _allow(ruleset, Path(os.devnull), _WRITE_FILE)
    holds = syscall(_RESTRICT_SELF, ruleset, 0) == 0
    os.close(ruleset)
    return holds


def _allow(ruleset: int, path: Path, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    rule = ctypes.create_string_buffer(struct.pack("=Qi", rights, descriptor))
    syscall(_ADD_RULE, ruleset, _PATH_BENEATH, ctypes.addressof(rule), 0)
    os.close(descriptor)
