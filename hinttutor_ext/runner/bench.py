"""What a job is given inside the confined process."""

from collections.abc import Callable
from typing import Protocol, TypeVar

Result = TypeVar("Result")


class Bench(Protocol):
    """A job must make the same calls to `trial`, in the same order, each time that it is started."""

    def trial(self, run: Callable[[], Result], seconds: float) -> Result:
        """Call `run`, which executes student code, with the files as the student left them.

        Past `seconds` of processor time, or of sleep, `Stopped` is raised inside it. If it ignores that, or
        takes the process down, the job starts over in a new process, where this call only raises `Stopped`.
        """

    def out_of_time(self) -> bool:
        """Whether the job should now return the best that it has, before its clock runs out."""
