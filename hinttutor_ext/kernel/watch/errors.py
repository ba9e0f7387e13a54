"""What the traceback of a watched cell tells."""

import dis
from traceback import walk_tb

from hinttutor_ext.kernel.capture.frames import cell_file


def line_reached(error: BaseException, namespace: object) -> int:
    """0 if the cell never started."""
    own = (line for frame, line in walk_tb(error.__traceback__) if frame.f_globals is namespace)
    return next(own, 0) if cell_file(error, namespace, magics=0) else 0


def entered_a_function(error: BaseException, namespace: object) -> bool:
    frames = (frame for frame, _ in walk_tb(error.__traceback__) if frame.f_globals is namespace)
    return any(not frame.f_code.co_name.startswith("<") for frame in frames)


def is_no_bug(error: BaseException, namespace: object) -> bool:
    """Outside a check: the student's own `raise`, an `exit()`, or an interrupt of a library's work."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    is_in_notebook = last is not None and last.tb_frame.f_globals is namespace
    if not isinstance(error, Exception):
        return not (isinstance(error, KeyboardInterrupt) and is_in_notebook)
    if not last or not is_in_notebook or isinstance(error, AssertionError | NotImplementedError):
        return False
    return dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
