"""Linux system calls that Python does not wrap. A result of -1 means that the call failed."""

import ctypes

_CAPABILITY_VERSION_3 = 0x20080522

_libc = ctypes.CDLL(None)


def syscall(*arguments: int) -> int:
    return int(_libc.syscall(*map(ctypes.c_long, arguments)))


def keep_only_capabilities(mask: int) -> None:
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    sets = (ctypes.c_uint32 * 6)()  # Effective, permitted and inheritable: their low words, then their high.
    _libc.capget(header, sets)
    _libc.capset(header, (ctypes.c_uint32 * 6)(sets[0] & mask, sets[1] & mask))


def prctl(option: int, first: int, second: int = 0) -> int:
    return int(_libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))
