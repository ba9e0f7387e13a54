"""The one call that adds Hint Tutor to a `jupyterhub_config.py`."""

import sys
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from traitlets.config import Config

from hinttutor_ext.hub.settings import INSTRUCTOR_SCOPE, SERVICE_NAME

__all__ = ["add_hinttutor"]

_ACCESS = f"access:services!service={SERVICE_NAME}"
_DEFAULT_SCOPES = {"user": ["self"], "server": ["users:activity!user", "access:servers!server"]}
"""JupyterHub's own. A role that is named in the configuration loses the scopes that it does not list."""


def add_hinttutor(
    c: Config,
    folder: str | Path,
    cohorts: Mapping[str, Sequence[str]],
    *,
    user: str | None = None,
    url: str = "http://127.0.0.1:10101",
    options: Sequence[str] = (),
) -> None:
    """Call it last, since it adds to the services, roles and environment that `c` holds so far.

    `cohorts` maps each Hub group to its instructors. The service keeps its files in `folder`, runs under
    the account `user`, and listens at `url`, which students' servers must be able to reach.
    `options` are passed to `hinttutor serve`.
    """
    start = "from hinttutor_ext.cli.main import main; main(prog_name='hinttutor')"
    serve = [sys.executable, "-P", "-c", start, "serve"]
    service = {
        "name": SERVICE_NAME,
        "url": url,
        "command": [*serve, "--dir", str(Path(folder).absolute()), *options],
        "oauth_no_confirm": True,
        "oauth_client_allowed_scopes": [INSTRUCTOR_SCOPE],
        **({"user": user} if user else {}),
    }
    hub = c.JupyterHub
    hub.services = [*_setting(hub, "services", []), service]
    hub.custom_scopes = _setting(hub, "custom_scopes", {}) | {
        INSTRUCTOR_SCOPE: {"description": "See a cohort's figures in Hint Tutor, and manage its exercises"}
    }
    hub.load_roles = [
        *_with_access(_setting(hub, "load_roles", [])),
        *(_instructor_role(cohort, names) for cohort, names in cohorts.items()),
    ]
    base_url = hub.get("base_url", urlsplit(hub.get("bind_url", "")).path)
    prefix = "/".join(filter(None, [base_url.strip("/"), "services", SERVICE_NAME]))
    c.Spawner.environment = _setting(c.Spawner, "environment", {}) | {
        "HINTTUTOR_URL": f"{url.rstrip('/')}/{prefix}/"
    }


def _setting(section: Config, name: str, empty: Any) -> Any:
    """`c.JupyterHub.services.append(...)` leaves a lazy value in place of a list."""
    value = section.get(name, empty)
    return value.get_value(empty) if hasattr(value, "get_value") else value


def _with_access(roles: list[dict[str, Any]]) -> list[dict[str, Any]]:
    by_name = {role["name"]: role for role in roles}
    for name, defaults in _DEFAULT_SCOPES.items():
        role = by_name.get(name, {"name": name})
        by_name[name] = role | {"scopes": [*role.get("scopes", defaults), _ACCESS]}
    return list(by_name.values())


def _instructor_role(cohort: str, instructors: Sequence[str]) -> dict[str, Any]:
    if isinstance(instructors, str):
        raise TypeError(f"The instructors of {cohort!r} must be a list of names, such as [{instructors!r}].")
    return {
        "name": f"{SERVICE_NAME}-{sha256(cohort.encode()).hexdigest()[:12]}",  # Few characters are allowed.
        "description": f"Instructors of {cohort}",
        "scopes": [f"{INSTRUCTOR_SCOPE}!group={cohort}"],
        "users": list(instructors),
    }
