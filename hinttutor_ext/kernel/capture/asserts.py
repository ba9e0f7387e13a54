"""Has the kernel's own run record each top-level assert, and go on after one that fails."""

import ast
import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from IPython.core.interactiveshell import InteractiveShell

from hinttutor_ext.exercises.probes import RECORDER, Recorder, probe_asserts
from hinttutor_ext.exercises.readings import UNSET, Reading, Text
from hinttutor_ext.exercises.shown import show

MAX_FAILED_CHECKS = 500
"""The assert that fails after so many stops the cell, as the first would without the tutor."""
_PASSES_KEPT = 2000


def freeze(reading: Reading) -> Reading:
    """Later lines may change the values, and a large one must not be kept alive."""
    reading.got, reading.expected = (
        v if v is UNSET else Text(show(v)) for v in (reading.got, reading.expected)
    )
    return reading


class CellRecorder(Recorder):
    def __init__(self, failures_allowed: int = MAX_FAILED_CHECKS - 1) -> None:
        super().__init__()
        self._failed, self._failures_allowed = 0, failures_allowed

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        goes_on = super().__exit__(kind, error, traceback)
        if error is None and len(self.readings) > _PASSES_KEPT:
            self.readings.pop()
        else:
            freeze(self.readings[-1])
        self._failed += error is not None
        return goes_on and self._failed <= self._failures_allowed


class _Prober(ast.NodeTransformer):
    """Rewrites the cell's code, but neither the magics around it nor any code that it goes on to run."""

    def __init__(self, magics: int) -> None:
        self._modules_to_skip = magics

    def visit_Module(self, node: ast.Module) -> ast.Module:
        if self._modules_to_skip == 0:
            node.body = [probe_asserts(statement) for statement in node.body]
        self._modules_to_skip -= 1
        return node


@contextmanager
def probing(shell: InteractiveShell, recorder: Recorder, magics: int) -> Iterator[None]:
    """The recorder is a builtin, so that the student's namespace never holds it."""
    prober = _Prober(magics)
    shell.ast_transformers.append(prober)
    setattr(builtins, RECORDER, recorder)
    try:
        yield
    finally:
        delattr(builtins, RECORDER)
        shell.ast_transformers = [other for other in shell.ast_transformers if other is not prober]
