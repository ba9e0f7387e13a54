"""`hinttutor classroom`: a class on this machine, to try the tutor out."""

import os
import socket
import sys
from functools import partial
from pathlib import Path

import click

from hinttutor_ext.cli.serve import require_hub_extra
from hinttutor_ext.hub.classroom.config import (
    COHORT,
    HOST,
    INSTRUCTOR,
    MIN_PASSWORD_LENGTH,
    classroom_config,
    copy_course,
    example_course,
)
from hinttutor_ext.hub.settings import SERVICE_NAME
from hinttutor_ext.hub.teaching.courses import Courses

PASSWORD_VARIABLE = "HINTTUTOR_INSTRUCTOR_PASSWORD"


@click.command()
@click.option(
    "--dir",
    "folder",
    default="classroom",
    show_default=True,
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Where accounts, records and home folders are kept from one run to the next.",
)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535), help="On 127.0.0.1.")
@click.option(
    "--demo", is_flag=True, help="Add a simulated cohort, so that the instructor's pages have figures."
)
def command(folder: Path, port: int, demo: bool) -> None:
    """Start a JupyterHub with the service and the example course, for a trial. Ctrl-C stops it.

    The account `instructor` takes its password from HINTTUTOR_INSTRUCTOR_PASSWORD, or else gets one that is
    printed once.
    """
    if sys.platform == "win32":
        raise click.ClickException("JupyterHub does not run on Windows. Use WSL.")
    require_hub_extra(with_classroom=True)
    from hinttutor_ext.hub.classroom.demo import DEMO_COHORT, simulate_class
    from hinttutor_ext.hub.classroom.hub import run_hub

    password, cohorts = _password(), [COHORT, DEMO_COHORT] if demo else [COHORT]
    _check_port(port)
    for cohort in cohorts:
        copy_course(example_course(), Courses(folder / "service").folder(cohort), for_instructor=True)
    if demo:
        simulate_class(folder / "service", click.echo)
    announce = partial(_announce, port, DEMO_COHORT if demo else COHORT)
    run_hub(classroom_config(folder, port, cohorts), folder / "hub", password, announce)


def _password() -> str:
    password = os.environ.pop(PASSWORD_VARIABLE, "")
    if password and len(password) < MIN_PASSWORD_LENGTH:
        raise click.ClickException(f"{PASSWORD_VARIABLE} needs at least {MIN_PASSWORD_LENGTH} characters.")
    return password


def _check_port(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise click.ClickException(f"Cannot use port {port}: {cause}. Choose another with --port.") from error


def _announce(port: int, cohort: str, new_password: str | None) -> None:
    origin = f"http://{HOST}:{port}"
    click.echo(f"\nStudents sign up at      {origin}/hub/signup")
    pages = f"{origin}/services/{SERVICE_NAME}/cohorts/{cohort}/class"
    click.echo(f"The instructor's pages:  {pages}  (log in as {INSTRUCTOR})")
    if new_password:
        click.echo(f"Password, shown once:    {new_password}  (change it at {origin}/hub/change-password)")
    click.echo("All servers run under your account, so this is for a trial only. Ctrl-C stops the classroom.")
