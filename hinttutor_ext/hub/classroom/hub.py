"""Runs the classroom's Hub in this process. On an interrupt it stops all that it started."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path

import nativeauthenticator
from jupyterhub.app import JupyterHub
from traitlets.config import Config

from hinttutor_ext.hub.classroom.config import INSTRUCTOR


class _Accounts(nativeauthenticator.NativeAuthenticator):  # type: ignore[misc]
    def get_handlers(self, app: JupyterHub) -> list[tuple[str, type]]:
        """Its own login page fails on JupyterHub 6, and the Hub's does the same job."""
        return [route for route in super().get_handlers(app) if route[0] != "/login"]


def run_hub(config: Config, folder: Path, password: str, announce: Callable[[str | None], None]) -> None:
    """Once the Hub answers, `announce` gets the instructor's password if one has just been made up."""

    class ClassroomHub(JupyterHub):  # type: ignore[misc]
        async def start(self) -> None:
            # Before anyone can sign up, or they could take the instructor's name.
            made_up = self._set_password()
            await super().start()
            announce(made_up)

        def _set_password(self) -> str | None:
            accounts = self.authenticator
            if not accounts.user_exists(INSTRUCTOR):
                made_up = None if password else secrets.token_urlsafe(12)
                accounts.create_user(INSTRUCTOR, password or made_up)
                return made_up
            if password:
                accounts.change_password(INSTRUCTOR, password)
            return None

    folder.mkdir(mode=0o700, exist_ok=True)
    os.chdir(folder)  # The Hub keeps its database and its secrets in the current folder.
    config.JupyterHub.authenticator_class = _Accounts
    config.JupyterHub.template_paths = [str(Path(nativeauthenticator.__file__).with_name("templates"))]
    ClassroomHub.instance(config=config)
    ClassroomHub.launch_instance([])
