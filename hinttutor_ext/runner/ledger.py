"""Memory shared by a job's process and its supervisor. It outlives a crash, and costs no system call."""

import ctypes
import mmap
import os
import sys

MAX_REPLY_BYTES = 16 * 2**20


class Ledger(ctypes.Structure):
    _fields_ = (
        ("pid", ctypes.c_int64),
        ("trial", ctypes.c_int64),
        ("seconds", ctypes.c_double),
        ("imports", ctypes.c_int64),
        ("stop", ctypes.c_int64),
        ("memory", ctypes.c_int64),
        ("libraries", ctypes.c_uint8),
        ("out_of_time", ctypes.c_bool),
        ("is_free", ctypes.c_bool),
        ("_length", ctypes.c_uint32),
        ("_reply", ctypes.c_char * MAX_REPLY_BYTES),
    )

    pid: int
    trial: int
    """The number of the running trial, from 1; 0 between trials."""
    seconds: float
    """What that trial is allowed."""
    imports: int
    """How many modules the job has loaded. Each one starts the trial's time afresh."""
    stop: int
    """The trial that the supervisor wants stopped."""
    memory: int
    """The bytes to which the job asks to be held; 0 if it does not."""
    libraries: int
    """A bit for each of `warmth.LIBRARIES` that the job has imported."""
    out_of_time: bool
    is_free: bool
    """The job is over, and its process awaits another."""

    @property
    def reply(self) -> bytes:
        """Empty until the job has finished."""
        return bytes(self._reply[: self._length])

    def post(self, reply: bytes) -> None:
        self._reply = reply
        self._length = len(reply)

    def clear(self) -> None:
        self.trial = self.stop = self.memory = self._length = 0
        self.out_of_time = self.is_free = False


def ledger_for_fork() -> Ledger:
    return Ledger.from_buffer(mmap.mmap(-1, ctypes.sizeof(Ledger)))


def ledger_at(address: str) -> Ledger:
    """Shared by whoever has the address: on Windows a name, and elsewhere the descriptor of an empty file."""
    if sys.platform == "win32":
        return Ledger.from_buffer(mmap.mmap(-1, ctypes.sizeof(Ledger), tagname=address))
    if not os.fstat(int(address)).st_size:
        os.ftruncate(int(address), ctypes.sizeof(Ledger))
    return Ledger.from_buffer(mmap.mmap(int(address), 0))
