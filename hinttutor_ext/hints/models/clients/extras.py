"""What the clients that are installed as extras have in common."""

import os
from importlib.util import find_spec

from hinttutor_ext.hints.models.model import Trouble

REASONING_TOKENS = 2000
"""Hosted models may reason before they answer, and count that against the same limit."""


def key_for(extra: str, url: str | None) -> str | Trouble:
    """The key to give that extra's library, or what is missing before it can be used."""
    if find_spec(extra) is None:
        return Trouble(f"the {extra} package is not installed", f'Run: pip install "hinttutor-ext[{extra}]"')
    variable = f"{extra.upper()}_API_KEY"
    # A server of one's own seldom asks for a key. Given none at all, one library would refuse to start,
    # and the other would fall back on logins that were stored for other programs.
    if key := os.environ.get(variable) or (url and "none"):
        return key
    return Trouble("the model needs a key", f"Set {variable} in the environment that Jupyter starts in.")
