"""`hinttutor enable`."""

import sys
from pathlib import Path

import click

# It calls the loader itself, so that a notebook's own %load_ext does not print "already loaded".
_STARTUP_CODE = """\
# Written by `hinttutor enable`; `hinttutor disable` removes it.
if __import__("importlib.util").util.find_spec("hinttutor_ext"):
    __import__("hinttutor_ext").load_ipython_extension(get_ipython())
"""


def startup_file() -> Path:
    """The file that IPython runs in each kernel of the environment, whatever the user's own profile."""
    return Path(sys.prefix, "etc", "ipython", "startup", "hinttutor.py")


@click.command()
def command() -> None:
    """Load the tutor in every kernel of this environment."""
    file = startup_file()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_STARTUP_CODE, encoding="utf-8")
    except OSError as error:
        raise click.ClickException(
            f"Cannot write {file}: {error.strerror}. Run this as the owner of the environment."
        ) from error
    click.echo(f"Kernels that start from now on load the tutor, through {file}.")
