"""Asks the Hub whether a cohort has its group. Without one, its rules and exercises reach nobody."""

from functools import cache
from ssl import SSLContext, create_default_context
from urllib.parse import quote

import httpx
from jupyterhub.services.auth import HubAuth

_SECONDS = 2


async def missing_group_warning(auth: HubAuth, cohort: str) -> str:
    """Empty unless the Hub says that there is no such group."""
    url, headers = (
        f"{auth.api_url.rstrip('/')}/groups/{quote(cohort, safe='')}",
        {"Authorization": f"token {auth.api_token}"},
    )
    try:
        async with httpx.AsyncClient(
            trust_env=False, timeout=_SECONDS, verify=_trust(auth.certfile, auth.keyfile, auth.client_ca)
        ) as client:
            response = await client.get(url, headers=headers)
    except (httpx.HTTPError, OSError):
        return ""
    if response.status_code != httpx.codes.NOT_FOUND:
        return ""
    return (
        f"The Hub has no group called `{cohort}`, so this cohort's exercises, timers and exam switch reach no"
        " student. The Hub's administrator can make the group, or correct the name."
    )


@cache
def _trust(certificate: str, key: str, authority: str) -> SSLContext:
    """A Hub with `internal_ssl` gives its services these three files."""
    context = create_default_context(cafile=authority or None)
    if certificate:
        context.load_cert_chain(certificate, key)
    return context
