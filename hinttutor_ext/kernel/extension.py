"""Puts the tutor into a shell, and takes it out again."""

from contextlib import ExitStack
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from hinttutor_ext.kernel.faults import silence_repeated_warnings
from hinttutor_ext.kernel.grading import drop_displaced_header
from hinttutor_ext.kernel.hooks import Hooks
from hinttutor_ext.kernel.magics import TutorMagics
from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.notebook.text import TutorCommand, hide_header

_loaded: dict[InteractiveShell, ExitStack] = {}


def load(shell: InteractiveShell) -> None:
    if shell in _loaded:
        return
    silence_repeated_warnings()
    settings = HintTutor(parent=shell)
    hooks = Hooks(shell, settings)
    undo = _loaded[shell] = ExitStack()
    undo.callback(hooks.close)
    _put_first(shell.configurables, settings, undo)
    _put_first(shell.input_transformers_cleanup, drop_displaced_header, undo)
    _put_first(shell.input_transformers_cleanup, hide_header, undo)
    _put_first(shell.input_transformer_manager.token_transformers, TutorCommand, undo)
    for hook in hooks.pre_run_cell, hooks.post_run_cell:
        shell.events.register(hook.__name__, hook)
        undo.callback(shell.events.unregister, hook.__name__, hook)
    magics = TutorMagics(shell, hooks, settings)
    shell.register_magic_function(magics.tutor_line, "line", "tutor")
    shell.register_magic_function(magics.tutor_cell, "cell", "tutor")
    for registered in shell.magics_manager.magics.values():
        undo.callback(registered.pop, "tutor")


def unload(shell: InteractiveShell) -> None:
    if undo := _loaded.pop(shell, None):
        undo.close()


def _put_first(registry: list[Any], entry: object, undo: ExitStack) -> None:
    registry.insert(0, entry)
    undo.callback(registry.remove, entry)
