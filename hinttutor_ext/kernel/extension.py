"""Puts the tutor and its magics into a shell, and takes them out again."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import no_var_expand

from hinttutor_ext.kernel.faults import quietly, silence_repeated_warnings
from hinttutor_ext.kernel.grading import drop_displaced_header, is_grading
from hinttutor_ext.kernel.hooks import Hooks
from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.notebook.magics import TutorCommand, hide_header

if TYPE_CHECKING:
    from hinttutor_ext.kernel.dispatcher import Dispatcher

_USAGE = (
    "%tutor hint [HYPOTHESIS], answer TEXT, explain TEXT, skip, look, check TEXT, uncheck CALL, status,"
    " weak-spots, on or off"
)
_TAKE_TEXT: dict[str, Callable[["Dispatcher", str], None]] = {
    "hint": lambda to, text: to.hint(text),
    "answer": lambda to, text: to.answer(text),
    "explain": lambda to, text: to.explain(text),
    "check": lambda to, text: to.state_check(text),
    "uncheck": lambda to, text: to.withdraw_check(text),
}
_loaded: dict[InteractiveShell, ExitStack] = {}


class TutorMagics:
    def __init__(self, shell: InteractiveShell, hooks: Hooks, settings: HintTutor) -> None:
        self._shell, self._hooks, self._settings = shell, hooks, settings

    @no_var_expand
    def tutor_cell(self, line: str, cell: str) -> None:
        """%%tutor [EXERCISE]

        Run the cell as any other, check its asserts and doctests, and offer hints if it fails.
        """
        # A typed header never gets here, since it becomes a comment. A call of run_cell_magic does.
        self._shell.run_cell(f"%%tutor {line}\n{cell}")

    @no_var_expand
    def tutor_line(self, line: str) -> None:
        """Talk to the tutor about the exercise that you ran last.

        %tutor hint [HYPOTHESIS]   Say what you think the bug is, and get a hint.
        %tutor hint --helpful      Rate the last hint. So does --unhelpful.
        %tutor answer TEXT         Answer the question that a hint asks.
        %tutor explain TEXT        Say why the bug happened.
        %tutor skip                Pass over that question, or take back a doubt.
        %tutor look                Show the panel for the last cell, if its result looks wrong.
        %tutor check STATEMENT     State a check, such as: double(2) should give 4
        %tutor uncheck CALL        Take a stated check back.
        %tutor status [--json]     Show where the exercise stands.
        %tutor weak-spots          Show the kinds of bug that you meet most.
        %tutor on, %tutor off      Watch mode: help in cells that have no magic.
        """
        if is_grading():
            return
        command, text, *_ = *line.split(maxsplit=1), "", ""
        match command.lower().replace("_", "-"), text.strip():
            case "hint", "--helpful" | "--unhelpful" as rating:
                self._dispatch(lambda to: to.rate(helpful=rating == "--helpful"))
            case name, said if name in _TAKE_TEXT:
                self._dispatch(lambda to: _TAKE_TEXT[name](to, said))
            case "skip", "":
                self._dispatch(lambda to: to.skip())
            case "look", "":
                self._dispatch(lambda to: to.look())
            case "status", "" | "--json" as option:
                self._dispatch(lambda to: to.show_status(as_json=bool(option)))
            case "weak-spots", "":
                self._dispatch(lambda to: to.weak_spots())
            case "on" | "off" as switch, comment if not comment or comment.startswith("#"):
                self._settings.watch = switch == "on"
                if self._settings.watch:
                    self._hooks.prepare()
            case "%", _:
                raise UsageError(
                    "%%tutor must be the first line of its cell, so nothing below it was run."
                    " Move it to the top, or move the code above it to a cell of its own."
                )
            case _:
                raise UsageError(f"Use {_USAGE}. To have a cell checked, start it with %%tutor.")

    def _dispatch(self, request: Callable[["Dispatcher"], None]) -> None:
        with quietly():
            request(self._hooks.dispatcher)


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
