"""A fault in the tutor costs the student one quiet line, and never their cell."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from hinttutor_ext.exercises.shown import show_error


class StandsBack(Exception):
    """The cell is one that the tutor does not take on. The message says why."""


def describe_fault(fault: BaseException) -> str:
    from hinttutor_ext.tutor.refusals import Unavailable

    if isinstance(fault, KeyboardInterrupt):  # Its traceback would be all the tutor's frames.
        return "Hint Tutor was interrupted. Nothing was used up: try again when you like."
    if isinstance(fault, StandsBack):
        return f"Hint Tutor stands back from this cell: {fault}."
    if isinstance(fault, Unavailable):
        return f"Hint Tutor cannot help just now. {fault}"
    cause = " ".join(show_error(fault).split())
    return f"Hint Tutor hit a fault of its own ({type(fault).__name__}: {cause}). Your code is not affected."


@contextmanager
def quietly() -> Iterator[None]:
    try:
        yield
    except (Exception, KeyboardInterrupt) as fault:
        print(describe_fault(fault))


def silence_repeated_warnings() -> None:
    """IPython has already warned of an odd escape or `is`; the tutor's own parses must not do so again."""
    for category in SyntaxWarning, DeprecationWarning:
        warnings.filterwarnings("ignore", category=category, module="<unknown>")
    # "Never awaited" blames whichever line lets go of the coroutine, and for a checked value that is ours.
    warnings.filterwarnings("ignore", "coroutine", RuntimeWarning, module=r"hinttutor_ext\.")
