"""`hinttutor data`: the student's own records."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import click

from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.store.log import Store, default_path


@click.group()
def command() -> None:
    """Export or delete your own records."""


@command.command()
def export() -> None:
    """Print all your records as JSON."""
    store = Store(default_path())
    with _plain_errors():
        events = store.export() if store.path.exists() else []
    click.echo(json.dumps({"events": events}, indent=2))


@command.command()
@click.confirmation_option(prompt="Delete all your attempts, hypotheses, hints and post-mortems?")
def delete() -> None:
    """Delete all your records, for every course."""
    store = Store(default_path())
    with _plain_errors():
        count = store.delete() if store.path.exists() else 0
    click.echo(f"Deleted {count} record{'s' * (count != 1)} from {store.path}.")


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except Unavailable as trouble:
        raise click.ClickException(str(trouble)) from trouble
