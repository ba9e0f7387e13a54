"""Starts the kernel that a notebook would get, loads the tutor there and reads its settings."""

import ast
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass

import msgspec
from jupyter_client.kernelspec import NoSuchKernel
from jupyter_client.manager import KernelManager

_WAIT_SECONDS = 60
_LOAD = """\
%load_ext hinttutor_ext
import sys
from hinttutor_ext.kernel.settings import HintTutor
settings = HintTutor(parent=get_ipython()).trait_values(config=True)
"""


@dataclass(frozen=True)
class Visit:
    python: str
    model: str
    model_url: str
    model_timeout: float


class KernelTrouble(Exception):
    """Its message says what is wrong, and what to do."""


def visit_kernel() -> Visit:
    manager = KernelManager()
    try:
        with ExitStack() as cleanup:
            manager.start_kernel(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            cleanup.callback(manager.shutdown_kernel, now=True)
            client = manager.client()
            client.start_channels()
            cleanup.callback(client.stop_channels)
            client.wait_for_ready(_WAIT_SECONDS)
            wanted = {"visit": "settings | {'python': sys.executable}"}
            reply = client.execute(
                _LOAD, store_history=False, user_expressions=wanted, reply=True, timeout=_WAIT_SECONDS
            )["content"]
    except (NoSuchKernel, OSError, RuntimeError) as error:
        remedy = "To make it this Python, run: python -m ipykernel install --user"
        raise KernelTrouble(f"The default kernel does not start ({error}). {remedy}") from error
    if reply["status"] != "ok":
        lacks_tutor = reply["ename"] == "ModuleNotFoundError"
        remedy = "Run `%pip install hinttutor-ext` in a notebook" if lacks_tutor else "Check your settings"
        raise KernelTrouble(f"The tutor does not load in the default kernel ({reply['evalue']}). {remedy}.")
    shown = reply["user_expressions"]["visit"]["data"]["text/plain"]
    return msgspec.convert(ast.literal_eval(shown), Visit)
