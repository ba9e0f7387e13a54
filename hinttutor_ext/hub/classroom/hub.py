"""Runs the classroom's Hub in this process. On an interrupt it stops all that it started."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path

import nativeauthenticator
from jupyterhub.app import JupyterHub
from traitlets.config import Config

from hinttutor_ext.hub.classroom.accounts import Accounts
from hinttutor_ext.hub.classroom.config import INSTRUCTOR


def run_hub(config: Config, folder: Path, password: str, announce: Callable[[str | None], None]) -> None:
    """Once the Hub answers, `announce` gets the instructor's password if one has just been made up."""

    class ClassroomHub(JupyterHub):  # type: ignore[misc]
        async def start(self) -> None:
            # Before anyone can sign up, or they could take the instructor's name.
            made_up = self._set_password()
            try:
                await super().start()
            except BaseException:  # JupyterHub gives up without stopping its proxy.
                await self.cleanup()
                raise
            announce(made_up)

        def _set_password(self) -> str | None:
            is_needed = not (password or self.authenticator.user_exists(INSTRUCTOR))
            made_up = secrets.token_urlsafe(12) if is_needed else None
            if chosen := password or made_up:
                self.authenticator.set_password(INSTRUCTOR, chosen)
            return made_up

    folder.mkdir(mode=0o700, exist_ok=True)
    os.chdir(folder)  # The Hub keeps its database and its secrets in the current folder.
    config.JupyterHub.authenticator_class = Accounts
    config.JupyterHub.template_paths = [str(Path(nativeauthenticator.__file__).with_name("templates"))]
    ClassroomHub.instance(config=config)
    ClassroomHub.launch_instance([])
