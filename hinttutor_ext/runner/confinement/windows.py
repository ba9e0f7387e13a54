"""Confinement by Windows job objects. They cover programs and memory, but not files or the network."""

import ctypes
import sys
from ctypes import c_int64, c_size_t, c_uint32, c_uint64, c_void_p

from hinttutor_ext.runner.confinement.limits import memory_allowed
from hinttutor_ext.runner.messages import Start

assert sys.platform == "win32"

_EXTENDED_LIMIT_INFORMATION = 9
_ACTIVE_PROCESS, _PROCESS_MEMORY, _DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_CLOSE = 0x8, 0x100, 0x400, 0x2000
_THIS_PROCESS = c_void_p(-1)


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("user_times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set_sizes", c_size_t * 2),
        ("active_processes", c_uint32),
        ("affinity", c_size_t),
        ("priority_and_scheduling", c_uint32 * 2),
    )


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("basic", _BasicLimits),
        ("io_counters", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("job_memory_and_peaks", c_size_t * 3),
    )


def end_children_with_this_process() -> None:
    _join_job(_Limits(_BasicLimits(flags=_KILL_ON_CLOSE)))


def restrict(start: Start) -> list[str]:
    flags = _ACTIVE_PROCESS | _PROCESS_MEMORY | _DIE_ON_UNHANDLED_EXCEPTION
    limits = _Limits(
        _BasicLimits(flags=flags, active_processes=1), process_memory=memory_allowed(start.order)
    )
    return ["a job object"] if _join_job(limits) else []


def _join_job(limits: _Limits) -> bool:
    """The job's handle stays open for as long as this process lives."""
    system = ctypes.WinDLL("kernel32")
    system.CreateJobObjectW.restype = c_void_p
    job = c_void_p(system.CreateJobObjectW(None, None))
    size = ctypes.sizeof(limits)
    is_set = system.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), size)
    return bool(is_set and system.AssignProcessToJobObject(job, _THIS_PROCESS))
