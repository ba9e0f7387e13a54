"""The one call that adds Hint Tutor to a `jupyterhub_config.py`."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from inspect import isawaitable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from traitlets.config import Config

from hinttutor_ext.hub.settings import INSTRUCTOR_SCOPE, SERVICE_NAME
from hinttutor_ext.hub.wire import URL_VARIABLE

__all__ = ["add_hinttutor"]

Role = dict[str, Any]

_ACCESS = f"access:services!service={SERVICE_NAME}"
_DEFAULT_SCOPES = {"user": ["self"], "server": ["users:activity!user", "access:servers!server"]}
"""JupyterHub's own. A role that is named in the configuration loses the scopes that it does not list."""
_SERVICE_ROLE = {
    "name": SERVICE_NAME,
    "description": "Lets Hint Tutor warn of a cohort that has no group",
    "scopes": ["read:groups:name"],
    "services": [SERVICE_NAME],
}


def add_hinttutor(
    c: Config,
    folder: str | Path,
    cohorts: Mapping[str, Sequence[str]],
    *,
    user: str | None = None,
    url: str = "http://127.0.0.1:10101",
    bind_url: str = "",
    options: Sequence[str] = (),
) -> None:
    """Call it last, since it adds to the services, roles and environment that `c` holds so far.

    `cohorts` maps each Hub group to its instructors. The service keeps its files in `folder`, and runs under
    the account `user`. The Hub, its proxy and students' servers reach it at `url`. It listens there too,
    unless there is a `bind_url`. `options` are passed to `hinttutor serve`.
    """
    start = "from hinttutor_ext.cli.main import main; main(prog_name='hinttutor')"
    serve = [sys.executable, "-P", "-c", start, "serve", "--dir", str(Path(folder).absolute())]
    serve += [f"--cohort={cohort}" for cohort in cohorts] + [f"--bind-url={bind_url}"] * bool(bind_url)
    service = {
        "name": SERVICE_NAME,
        "url": url,
        "command": [*serve, *options],
        "oauth_no_confirm": True,
        "oauth_client_allowed_scopes": [INSTRUCTOR_SCOPE],
        **({"user": user} if user else {}),
    }
    hub = c.JupyterHub
    hub.services = [*_setting(hub, "services", []), service]
    hub.custom_scopes = _setting(hub, "custom_scopes", {}) | {
        INSTRUCTOR_SCOPE: {"description": "See a cohort's figures in Hint Tutor, and manage its exercises"}
    }
    _keep_the_hubs_proxy(c)
    _let_everyone_in(hub)
    hub.load_roles += [dict(_SERVICE_ROLE), *_instructor_roles(c, cohorts)]
    base_url = hub.get("base_url", urlsplit(hub.get("bind_url", "")).path)
    prefix = "/".join(filter(None, [base_url.strip("/"), "services", SERVICE_NAME]))
    _tell_servers(c, f"{url.rstrip('/')}/{prefix}/")


def _setting(section: Config, name: str, empty: Any) -> Any:
    """`c.JupyterHub.services.append(...)` leaves a lazy value in place of a list."""
    value = section.get(name, empty)
    return value.get_value(empty) if hasattr(value, "get_value") else value


def _sections_with(c: Config, name: str, base: str) -> list[Config]:
    """A setting on a subclass, such as `c.KubeSpawner`, replaces that on its base."""
    return [c[title] for title in list(c) if title.endswith(base) and name in c[title]]


def _keep_the_hubs_proxy(c: Config) -> None:
    """The `hub` extra installs a proxy with the name of JupyterHub's own, and that one has no HTTPS."""
    own = Path(sysconfig.get_path("scripts")).resolve()
    elsewhere = os.pathsep.join(folder for folder in os.get_exec_path() if Path(folder).resolve() != own)
    if found := shutil.which("configurable-http-proxy", path=elsewhere):
        c.ConfigurableHTTPProxy.setdefault("command", [found])


async def _awaited(result: Any) -> Any:
    """A hook in the configuration may be a coroutine."""
    return await result if isawaitable(result) else result


def _let_everyone_in(hub: Config) -> None:
    from jupyterhub.app import JupyterHub  # `hinttutor --help` imports this module without the extra.

    roles = {role["name"]: role for role in _setting(hub, "load_roles", [])}
    for name, defaults in _DEFAULT_SCOPES.items():
        role = roles.get(name, {"name": name})
        # From JupyterHub 6, a `user` role that lists its scopes makes the Hub ignore `extra_user_scopes`.
        if name == "user" and "scopes" not in role and hasattr(JupyterHub, "extra_user_scopes"):
            hub.extra_user_scopes = {*_setting(hub, "extra_user_scopes", set()), _ACCESS}
        else:
            roles[name] = role | {"scopes": [*role.get("scopes", defaults), _ACCESS]}
    hub.load_roles = list(roles.values())


def _tell_servers(c: Config, service_url: str) -> None:
    for spawner in c.Spawner, *_sections_with(c, "environment", "Spawner"):
        spawner.environment = _setting(spawner, "environment", {}) | {URL_VARIABLE: service_url}
    for spawner in _sections_with(c, "server_token_scopes", "Spawner"):
        spawner.server_token_scopes = _with_access(_setting(spawner, "server_token_scopes", []))


def _with_access(scopes: Any) -> Any:
    """`server_token_scopes` is a list or makes one. Unless that is empty, it replaces the `server` role."""
    if not callable(scopes):
        return [*scopes, _ACCESS] if scopes else []

    async def scopes_for(spawner: Any) -> Any:
        return _with_access(await _awaited(scopes(spawner)))

    return scopes_for


def _instructor_roles(c: Config, cohorts: Mapping[str, Sequence[str]]) -> list[Role]:
    """A Hub whose authenticator manages roles refuses one that lists users, so there a login grants it."""
    roles = [_instructor_role(cohort, names) for cohort, names in cohorts.items()]
    if not _manages_roles(c):
        return roles
    for authenticator in _sections_with(c, "post_auth_hook", "Authenticator"):
        authenticator.post_auth_hook = _granting(roles, _setting(authenticator, "post_auth_hook", None))
    c.Authenticator.setdefault("post_auth_hook", _granting(roles, None))
    return list(map(_without_users, roles))


def _manages_roles(c: Config) -> bool:
    if sections := _sections_with(c, "manage_roles", "Authenticator"):
        return any(section.manage_roles is True for section in sections)
    chosen = c.JupyterHub.get("authenticator_class")
    return isinstance(chosen, type) and bool(chosen().manage_roles)


def _granting(roles: list[Role], earlier_hook: Callable[..., Any] | None) -> Callable[..., Any]:
    async def grant(authenticator: Any, handler: Any, login: dict[str, Any]) -> dict[str, Any]:
        if earlier_hook:
            login = await _awaited(earlier_hook(authenticator, handler, login))
        own = [
            role for role in roles if login["name"] in map(authenticator.normalize_username, role["users"])
        ]
        return login | {"roles": [*(login.get("roles") or ()), *map(_without_users, own)]} if own else login

    return grant


def _without_users(role: Role) -> Role:
    return {key: value for key, value in role.items() if key != "users"}


def _instructor_role(cohort: str, instructors: Sequence[str]) -> Role:
    if isinstance(instructors, str):
        raise TypeError(f"The instructors of {cohort!r} must be a list of names, such as [{instructors!r}].")
    return {
        "name": f"{SERVICE_NAME}-{sha256(cohort.encode()).hexdigest()[:12]}",  # Few characters are allowed.
        "description": f"Instructors of {cohort}",
        "scopes": [f"{INSTRUCTOR_SCOPE}!group={cohort}"],
        "users": list(instructors),
    }
