"""`hinttutor doctor`."""

import ast
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Literal

import click
import msgspec
from jupyter_client.kernelspec import NoSuchKernel
from jupyter_client.manager import KernelManager
from jupyter_core.paths import jupyter_path
from jupyterlab_server.config import get_page_config

from hinttutor_ext.cli.model import ModelSettings
from hinttutor_ext.hints.models.model import ALL_REFUSED, Trouble
from hinttutor_ext.hints.models.names import SUGGESTED, open_model
from hinttutor_ext.hints.models.trial import try_model
from hinttutor_ext.hub.client.line import Line
from hinttutor_ext.hub.client.tutor import HubTutor
from hinttutor_ext.hub.wire import URL_VARIABLE
from hinttutor_ext.runner.checkup import barriers_here
from hinttutor_ext.runner.client import Failure
from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.store.database import transaction
from hinttutor_ext.tutor.store.log import Store, store_path

_WAIT_SECONDS = 60
_LOAD = """\
%load_ext hinttutor_ext
import sys
from hinttutor_ext.kernel.settings import HintTutor
settings = HintTutor(parent=get_ipython()).trait_values(config=True)
"""

_WIDGET_MANAGER = "@jupyter-widgets/jupyterlab-manager"
_COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}
_FULL_BARRIERS = (["Landlock", "seccomp"], ["the macOS sandbox"])


@dataclass(frozen=True)
class KernelSettings(ModelSettings):
    python: str = ""
    store_folder: str = ""


class KernelTrouble(Exception):
    """The kernel does not start or load the tutor. The message says why, and what to do."""


def _kernel_settings() -> KernelSettings:
    """Start the kernel that a notebook would get, load the tutor there and read its settings."""
    manager = KernelManager()
    try:
        with ExitStack() as cleanup:
            manager.start_kernel(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            cleanup.callback(manager.shutdown_kernel, now=True)
            client = manager.client()
            client.start_channels()
            cleanup.callback(client.stop_channels)
            client.wait_for_ready(_WAIT_SECONDS)
            wanted = {"settings": "settings | {'python': sys.executable}"}
            reply = client.execute(
                _LOAD, store_history=False, user_expressions=wanted, reply=True, timeout=_WAIT_SECONDS
            )["content"]
    except (NoSuchKernel, OSError, RuntimeError) as error:
        remedy = "To make it this Python, run: python -m ipykernel install --user"
        raise KernelTrouble(f"The default kernel does not start ({error}). {remedy}") from error
    if reply["status"] != "ok":
        lacks_tutor = reply["ename"] == "ModuleNotFoundError"
        remedy = "Run `%pip install hinttutor-ext` in a notebook" if lacks_tutor else "Check your settings"
        raise KernelTrouble(f"The tutor does not load in the default kernel ({reply['evalue']}). {remedy}.")
    shown = reply["user_expressions"]["settings"]["data"]["text/plain"]
    return msgspec.convert(ast.literal_eval(shown), KernelSettings)


@dataclass(frozen=True)
class Checkup:
    state: Literal["ok", "note", "FAIL"]
    text: str


@click.command()
def command() -> None:
    """Say what works and what to do next. The exit status is 1 if anything fails."""
    failed = False
    for part, checkup in _examine():
        state = click.style(f"{checkup.state:<4}", fg=_COLOURS[checkup.state])
        click.echo(f"{state}  {part:<11}  {checkup.text}")
        failed |= checkup.state == "FAIL"
    raise click.exceptions.Exit(int(failed))


def _examine() -> Iterator[tuple[str, Checkup]]:
    settings = None
    try:
        settings = _kernel_settings()
        yield "kernel", Checkup("ok", f"The tutor loads in {settings.python}.")
    except KernelTrouble as trouble:
        yield "kernel", Checkup("FAIL", str(trouble))
    yield "widgets", _widgets()
    yield "store", _store(settings.store_folder if settings else "")
    if os.environ.get(URL_VARIABLE, "").strip():
        yield "service", _service()
    yield "confinement", _confinement()
    yield "model", _model(settings)


def _widgets() -> Checkup:
    lab = get_page_config(jupyter_path("labextensions"))
    meanwhile = "Until then there is no panel, and `%tutor hint` gives the hints as text."
    if _WIDGET_MANAGER not in (extension["name"] for extension in lab["federated_extensions"]):
        return Checkup("FAIL", f"Run `pip install jupyterlab_widgets` where JupyterLab is. {meanwhile}")
    if _WIDGET_MANAGER in lab.get("disabledExtensions", ()):
        return Checkup("FAIL", f"Run `jupyter labextension enable {_WIDGET_MANAGER}`. {meanwhile}")
    return Checkup("ok", "JupyterLab can show the panel.")


def _store(chosen: str) -> Checkup:
    try:
        path = store_path(chosen)
    except Unavailable as trouble:
        return Checkup("FAIL", str(trouble))
    nearest = next(folder for folder in path.parents if os.access(folder, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        setting = "HintTutor.store_folder" if chosen else "JUPYTER_DATA_DIR"
        return Checkup("FAIL", f"{nearest} is no folder that you can write to. Set {setting} to one.")
    if not path.exists():
        return Checkup("ok", f"Nothing is stored yet. Records will go to {path}.")
    try:
        with transaction(path, writes=True):
            pass
        exercises = len(Store(path).everything())
    except Unavailable as trouble:
        return Checkup("FAIL", str(trouble))
    return Checkup("ok", f"{path} holds {exercises} exercise{'s' * (exercises != 1)}.")


def _service() -> Checkup:
    try:
        with closing(HubTutor(Line.from_environment())) as tutor:
            tutor.weak_spots()
    except Unavailable as trouble:
        return Checkup("FAIL", str(trouble))
    return Checkup("ok", "The class's service knows you. It keeps your records, and chooses the model.")


def _confinement() -> Checkup:
    barriers = barriers_here()
    if isinstance(barriers, Failure):
        return Checkup(
            "FAIL",
            f"No code can be run, so no hint is proven: {barriers.reason}."
            " Check that the temporary folder has room, and that you may start processes.",
        )
    held = f"Code that the tutor runs is held by: {', '.join([*barriers, 'an audit hook'])}."
    if barriers in _FULL_BARRIERS:
        return Checkup("ok", held)
    return Checkup("note", f"{held} That stops accidents. Use a container to review code that you distrust.")


def _model(settings: KernelSettings | None) -> Checkup:
    if settings is None:
        return Checkup("note", "Not tried: its settings come from the kernel.")
    if not settings.model:
        return Checkup(
            "ok", f"None is set, so hints come from templates. For one: hinttutor model {SUGGESTED}"
        )
    hint = try_model(open_model(settings.model, settings.model_url), settings.model_timeout)
    if isinstance(hint, Trouble):
        return Checkup("FAIL", f"{settings.model}: {hint} Until then hints come from templates.")
    if hint.text is None:
        return Checkup("note", f"{settings.model} answered in {hint.seconds:.1f} s. {ALL_REFUSED}")
    return Checkup("ok", f"{settings.model} answered in {hint.seconds:.1f} s.")
