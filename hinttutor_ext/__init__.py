"""A debugging tutor for Jupyter that asks questions and never gives the answer."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = ["load_ipython_extension", "unload_ipython_extension"]


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Called by `%load_ext hinttutor_ext`."""
    from hinttutor_ext.kernel.extension import load

    load(shell)


def unload_ipython_extension(shell: "InteractiveShell") -> None:
    """Called by `%unload_ext` and `%reload_ext`."""
    from hinttutor_ext.kernel.extension import unload

    unload(shell)
