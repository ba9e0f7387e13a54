"""`hinttutor data`: the student's own records."""

import json
import os
from contextlib import closing
from typing import Any

import click

from hinttutor_ext.hub.client.line import Line
from hinttutor_ext.hub.wire import URL_VARIABLE
from hinttutor_ext.tutor.replies import counted
from hinttutor_ext.tutor.store.log import Store, default_path


@click.group()
def command() -> None:
    """Export or delete your own records."""


@command.command()
def export() -> None:
    """Print all your records as JSON."""
    store = Store(default_path())
    events = store.export() if store.path.exists() else []
    on_hub = _ask_the_hub("GET", dict) or {}
    click.echo(json.dumps(on_hub | {"events": events + on_hub.get("events", [])}, indent=2))


@command.command()
@click.confirmation_option(prompt="Delete all your attempts, hypotheses, hints and post-mortems?")
def delete() -> None:
    """Delete all your records, for every course."""
    store = Store(default_path())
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
