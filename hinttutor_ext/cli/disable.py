"""`hinttutor disable`."""

import click

from hinttutor_ext.cli.enable import startup_file


@click.command()
def command() -> None:
    """Undo `hinttutor enable`. No records are deleted."""
    file = startup_file()
    try:
        file.unlink(missing_ok=True)
    except OSError as error:
        raise click.ClickException(
            f"Cannot remove {file}: {error.strerror}. Run this as the owner of the environment."
        ) from error
    click.echo("Kernels that start from now on load the tutor only with %load_ext hinttutor_ext.")
