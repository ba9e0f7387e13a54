"""`hinttutor data`: the student's own records."""

import json
import os
from contextlib import closing
from typing import Any

import click
from IPython.core.application import ENV_CONFIG_DIRS, SYSTEM_CONFIG_DIRS
from traitlets.config import Application

from hinttutor_ext.cli.model import config_file
from hinttutor_ext.hub.client.line import Line
from hinttutor_ext.hub.wire import URL_VARIABLE
from hinttutor_ext.tutor.replies import counted
from hinttutor_ext.tutor.store.log import Store, store_path


def _configured_folder() -> str:
    """As a kernel reads it from IPython's configuration files."""
    reader = Application()
    for name in "ipython_config", "ipython_kernel_config":
        reader.load_config_file(name, [str(config_file().parent), *ENV_CONFIG_DIRS, *SYSTEM_CONFIG_DIRS])
    return str(reader.config.HintTutor.get("store_folder", ""))


_where = click.option(
    "--store-folder",
    default=_configured_folder,
    callback=lambda _, __, folder: os.path.expanduser(folder),  # noqa: PTH111 (it keeps "" empty)
    help="Where a notebook has put the store. [default: HintTutor.store_folder in IPython's configuration]",
)


@click.group()
def command() -> None:
    """Export or delete your own records."""


@command.command()
@_where
def export(store_folder: str) -> None:
    """Print all your records as JSON."""
    store = Store(store_path(store_folder))
    events = store.export() if store.path.exists() else []
    on_hub = _ask_the_hub("GET", dict) or {}
    click.echo(json.dumps(on_hub | {"events": events + on_hub.get("events", [])}, indent=2))


@command.command()
@_where
@click.confirmation_option(prompt="Delete all your attempts, hypotheses, hints and post-mortems?")
def delete(store_folder: str) -> None:
    """Delete all your records, for every course."""
    store = Store(store_path(store_folder))
    count = store.delete() if store.path.exists() else 0
    click.echo(f"Deleted {counted(count, 'record')} from {store.path}.")
    if (count := _ask_the_hub("DELETE", int)) is not None:
        click.echo(f"Deleted {counted(count, 'record')} from the class's service.")


def _ask_the_hub(method: str, gives: type[Any]) -> Any:
    """Make a request about the student's records on the class's service. None off a Hub."""
    if not os.environ.get(URL_VARIABLE, "").strip():
        return None
    with closing(Line.from_environment()) as line:
        return line.request(method, "records", gives)
