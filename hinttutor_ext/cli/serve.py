"""`hinttutor serve`: the JupyterHub service."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from hinttutor_ext.hints.models.names import parse_model_name
from hinttutor_ext.hub.settings import ServiceSettings

_FROM_THE_HUB = (
    "JUPYTERHUB_API_TOKEN",
    "JUPYTERHUB_API_URL",
    "JUPYTERHUB_CLIENT_ID",
    "JUPYTERHUB_OAUTH_ACCESS_SCOPES",
    "JUPYTERHUB_SERVICE_PREFIX",
    "JUPYTERHUB_SERVICE_URL",
)

_HUB_MODULES = ("cachetools", "jupyterhub")
_CLASSROOM_MODULES = ("configurable_http_proxy", "nativeauthenticator")


def _check_model(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        if name:
            parse_model_name(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error
    return name


@click.command()
@click.option(
    "--dir",
    "folder",
    required=True,
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Where the store and the cohorts' courses are kept.",
)
@click.option(
    "--min-group",
    default=ServiceSettings.min_group,
    show_default=True,
    type=click.IntRange(min=1),
    help="A figure about fewer students than this is withheld.",
)
@click.option(
    "--allow-view-as", is_flag=True, help="Let instructors read a student's records. Each view is logged."
)
@click.option(
    "--model", default="", callback=_check_model, help="The model that words hints, such as ollama:NAME."
)
@click.option("--model-url", default="", help="The address of the model's server.")
@click.option("--scheduler", default="", help="The address of a Dask scheduler whose workers run the code.")
def command(**options: Any) -> None:
    """Run the JupyterHub service. The Hub starts this itself."""
    require_hub_extra()
    if unset := [name for name in _FROM_THE_HUB if not os.environ.get(name)]:
        raise click.ClickException(
            f"JupyterHub starts this command, and sets {', '.join(unset)} for it."
            " To try a class on this machine, use `hinttutor classroom`."
        )
    from hinttutor_ext.hub.web.serving import serve

    serve(ServiceSettings(**options), os.environ["JUPYTERHUB_SERVICE_URL"])


def require_hub_extra(*, with_classroom: bool = False) -> None:
    """Say which extra the command needs, in place of a traceback."""
    if not all(map(find_spec, _HUB_MODULES + _CLASSROOM_MODULES * with_classroom)):
        raise click.ClickException('This command needs the extra: pip install "hinttutor-ext[hub]"')
