"""Linux system calls that Python does not wrap. Each returns -1 where it fails."""

import ctypes

_libc = ctypes.CDLL(None)


def syscall(*arguments: int) -> int:
    return int(_libc.syscall(*map(ctypes.c_long, arguments)))


def prctl(option: int, first: int, second: int = 0) -> int:
    return int(_libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))
