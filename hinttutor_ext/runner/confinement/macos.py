"""Confinement by macOS's sandbox, through the call that `sandbox-exec` makes."""

import ctypes
import os

from hinttutor_ext.runner.messages import Start

_PROFILE = b"""
(version 1)
(allow default)
(deny network* process-exec process-fork signal file-write* appleevent-send lsopen)
(allow signal (target self))
(allow file-write* (subpath (param "WRITABLE")) (literal "/dev/null"))
"""


def restrict(start: Start) -> list[str]:
    system = ctypes.CDLL("/usr/lib/libSystem.B.dylib")
    parameters = (ctypes.c_char_p * 3)(b"WRITABLE", os.fsencode(start.order.writable), None)
    error = ctypes.c_char_p()
    failed = system.sandbox_init_with_parameters(
        _PROFILE, ctypes.c_uint64(0), parameters, ctypes.byref(error)
    )
    return [] if failed else ["the macOS sandbox"]
