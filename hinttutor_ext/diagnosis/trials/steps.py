"""Counts the steps of a run, and stops one that takes too many."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from hinttutor_ext.diagnosis.trials.program import STUDENT_FILE
from hinttutor_ext.exercises.readings import Stopped

Observer = Callable[[FrameType, str, Any], None]
"""Gets the trace events of the student's own frames."""


class StepCounter:
    """Counts steps, which unlike seconds come out the same on every machine and under any load."""

    def __init__(self) -> None:
        self.steps = 0
        self.library_calls = 0
        self.hangs = 0
        """Runs that the clock had to stop, because their time went into too few steps."""
        self.overflows = 0

    def run(self, action: Callable[[], None], limit: int | None, observer: Observer | None) -> None:
        """Run the action and count its steps. With no limit it is not traced, and runs at full speed."""
        if limit is None:
            return action()
        steps = library_calls = 0

        def on_step(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal steps
            steps += 1
            if steps > limit:
                raise Stopped
            if observer:
                observer(frame, event, argument)
            return on_step

        def on_call(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal library_calls
            if frame.f_code.co_filename == STUDENT_FILE:
                return on_step(frame, event, argument)
            library_calls += 1
            return None

        outer_tracer = sys.gettrace()
        sys.settrace(on_call)
        try:
            return action()
        except Stopped:
            self.hangs += steps <= limit
            raise
        except MemoryError:
            self.overflows += 1
            raise
        finally:
            sys.settrace(outer_tracer)
            self.steps += steps
            self.library_calls += library_calls
