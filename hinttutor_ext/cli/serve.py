"""`hinttutor serve`: the JupyterHub service."""

import os
import re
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


def _check_url(_: click.Context, __: click.Parameter, url: str) -> str:
    if url and not re.fullmatch(r"http://[^/]*:\d{1,5}/?", url):
        raise click.BadParameter(f"{url!r} is not of the form http://ADDRESS:PORT.")
    return url


@click.command()
@click.option(
    "--dir",
    "folder",
    required=True,
    type=click.Path(readable=False, resolve_path=True, path_type=Path),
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
@click.option(
    "--bind-url",
    default="",
    callback=_check_url,
    help="Where to listen, if not at the service's URL: http://0.0.0.0:10101, say.",
)
@click.option("--cohort", "cohorts", multiple=True, help="A cohort to warn of if the Hub has no such group.")
def command(bind_url: str, **options: Any) -> None:
    """Run the JupyterHub service. The Hub starts this itself."""
    require_hub_extra()
    if unset := [name for name in _FROM_THE_HUB if not os.environ.get(name)]:
        raise click.ClickException(
            f"JupyterHub starts this command, and sets {', '.join(unset)} for it."
            " To try a class on this machine, use `hinttutor classroom`."
        )
    from hinttutor_ext.hub.web.serving import serve

    serve(ServiceSettings(**options), bind_url or os.environ["JUPYTERHUB_SERVICE_URL"])


def require_hub_extra(*, with_classroom: bool = False) -> None:
    """Say which extra the command needs, in place of a traceback."""
    if not all(map(find_spec, _HUB_MODULES + _CLASSROOM_MODULES * with_classroom)):
        raise click.ClickException('This command needs the extra: pip install "hinttutor-ext[hub]"')
