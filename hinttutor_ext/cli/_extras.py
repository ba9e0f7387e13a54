"""Says which extra a command needs, in place of a traceback."""

from importlib.util import find_spec

import click

_HUB_MODULES = ("cachetools", "jupyterhub")
_CLASSROOM_MODULES = ("configurable_http_proxy", "nativeauthenticator")


def require_hub_extra(*, with_classroom: bool = False) -> None:
    if not all(map(find_spec, _HUB_MODULES + _CLASSROOM_MODULES * with_classroom)):
        raise click.ClickException('This command needs the extra: pip install "hinttutor-ext[hub]"')
