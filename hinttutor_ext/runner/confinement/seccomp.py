"""A seccomp filter for what Landlock leaves open: UDP and local sockets, forks, file modes and times."""

import ctypes
import errno
import os
import struct
import sys

from hinttutor_ext.runner.confinement.libc import prctl

assert sys.platform == "linux"

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""Each one's column in the table below, and its AUDIT_ARCH value."""
_REFUSED: dict[str, tuple[int | None, int | None]] = {
    "socket": (41, 198),
    "connect": (42, 203),
    "fork": (57, None),
    "vfork": (58, None),
    "execve": (59, 221),
    "execveat": (322, 281),
    "kill": (62, 129),
    "tkill": (200, 130),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "pidfd_send_signal": (424, 424),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "process_vm_readv": (310, 270),
    "setpriority": (141, 140),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
    # What these make outlives the process, so one job could leave a message for the next.
    "shmget": (29, 194),
    "shmat": (30, 196),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "io_uring_setup": (425, 425),
    "truncate": (76, 45),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
}
_CLONE, _CLONE3, _TGKILL, _SOCKETPAIR = (56, 220), 435, (234, 131), (53, 199)
_PRLIMIT, _SET_AFFINITY = (302, 261), (203, 122)
_CLONE_THREAD, _SOCKET_TYPE, _SOCK_STREAM, _X32_CALL = 0x10000, 0xF, 1, 0x40000000

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_SET_SECCOMP, _FILTER_MODE = 22, 2


def restrict() -> bool:
    """False on a processor that the table does not cover, or a kernel without seccomp."""
    machine = os.uname().machine
    if machine not in _ARCHITECTURES or sys.maxsize < 2**32:
        return False
    steps = _filter(*_ARCHITECTURES[machine])
    code = ctypes.create_string_buffer(b"".join(steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    return prctl(_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(program)) == 0


def _filter(column: int, architecture: int) -> list[bytes]:
    steps = [_step(_LOAD, _ARCHITECTURE), _step(_IF_EQUAL, architecture, yes=1), _fail(errno.EPERM)]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32_CALL, no=1), _fail(errno.EPERM)]
    for numbers in _REFUSED.values():
        if (number := numbers[column]) is not None:
            steps += [_step(_IF_EQUAL, number, no=1), _fail(errno.EPERM)]
    # A filter cannot read the flags of clone3. Told that there is no such call, the C library uses clone.
    steps += [_step(_IF_EQUAL, _CLONE3, no=1), _fail(errno.ENOSYS)]
    steps += _only_if(_CLONE[column], _FIRST_ARGUMENT, mask=_CLONE_THREAD, equals=_CLONE_THREAD)
    steps += _only_if(_TGKILL[column], _FIRST_ARGUMENT, mask=0xFFFFFFFF, equals=os.getpid())
    for numbers_about_a_process in (_PRLIMIT, _SET_AFFINITY):  # The process 0 is the caller itself.
        steps += _only_if(numbers_about_a_process[column], _FIRST_ARGUMENT, mask=0xFFFFFFFF, equals=0)
    # asyncio needs a pair of stream sockets. One of a datagram pair could send to any local socket.
    steps += _only_if(_SOCKETPAIR[column], _SECOND_ARGUMENT, mask=_SOCKET_TYPE, equals=_SOCK_STREAM)
    return [*steps, _step(_RETURN, _ALLOW)]


def _only_if(number: int, argument: int, *, mask: int, equals: int) -> list[bytes]:
    test = [_step(_LOAD, argument), _step(_AND, mask), _step(_IF_EQUAL, equals, no=1)]
    body = [*test, _step(_RETURN, _ALLOW), _fail(errno.EPERM)]
    return [_step(_IF_EQUAL, number, no=len(body)), *body]


def _fail(error: int) -> bytes:
    return _step(_RETURN, _FAIL_WITH | error)


def _step(operation: int, operand: int, *, yes: int = 0, no: int = 0) -> bytes:
    """One BPF instruction. `yes` and `no` are how many to skip after a test."""
    return struct.pack("HBBI", operation, yes, no, operand)
