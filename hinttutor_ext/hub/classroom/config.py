"""Sets the classroom up: its Hub, with every address on loopback, and its copies of the example course."""

import shutil
import socket
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.metadata import files
from pathlib import Path
from typing import Any

from traitlets.config import Config

from hinttutor_ext.exercises.files.course import KEYS
from hinttutor_ext.exercises.files.finding import SETTINGS_FILE
from hinttutor_ext.hub.classroom import proxy
from hinttutor_ext.hub.config import add_hinttutor
from hinttutor_ext.hub.teaching.courses import Courses
from hinttutor_ext.tutor.refusals import Unavailable

HOST = "127.0.0.1"
COHORT = "class"
INSTRUCTOR = "instructor"
MIN_PASSWORD_LENGTH = 8
_NAME = r"\w[\w.@+-]{0,63}\Z"
"""A name is also a folder's."""
NAME_RULE = "A name has up to 64 letters, digits and the signs . _ - + @, and starts with a letter or digit."

COURSE = "course"

_IN_A_CHECKOUT = Path(__file__).parents[3] / "example_notebooks"
_CLUTTER = (".*", "__pycache__", "conftest.py")
_FOR_INSTRUCTORS = (KEYS, "*instructors.ipynb")


def free_ports(how_many: int) -> list[int]:
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(how_many)]
        return [each.getsockname()[1] for each in sockets]


def classroom_config(folder: Path, port: int, cohorts: Sequence[str]) -> Config:
    hub_port, proxy_port, service_port = free_ports(3)
    c = Config()
    c.JupyterHub.log_level = "WARN"
    c.JupyterHub.bind_url = f"http://{HOST}:{port}"
    c.JupyterHub.hub_bind_url = f"http://{HOST}:{hub_port}"
    c.ConfigurableHTTPProxy.api_url = f"http://{HOST}:{proxy_port}"
    c.ConfigurableHTTPProxy.command = list(proxy.COMMAND)
    c.ConfigurableHTTPProxy.log_level = "error"
    c.JupyterHub.load_groups = {COHORT: {"users": []}}
    _with_passwords(c)
    _with_servers(c, folder)
    instructors = {cohort: [INSTRUCTOR] for cohort in cohorts}
    add_hinttutor(c, folder / "service", instructors, url=f"http://{HOST}:{service_port}")
    return c


def _with_passwords(c: Config) -> None:
    c.JupyterHub.template_vars = {"announcement_login": 'New here? <a href="signup">Sign up</a>.'}
    c.Authenticator.allow_all = True
    c.Authenticator.admin_users = {INSTRUCTOR}
    c.Authenticator.username_pattern = _NAME
    c.NativeAuthenticator.open_signup = True
    c.NativeAuthenticator.minimum_password_length = MIN_PASSWORD_LENGTH
    c.NativeAuthenticator.allowed_failed_logins = 10
    c.NativeAuthenticator.seconds_before_next_try = 60


def _with_servers(c: Config, folder: Path) -> None:
    def settle_in(spawner: Any) -> None:
        """On the way to a student's first server, they join the class and get the course."""
        from jupyterhub.orm import Group

        user, cohort = spawner.user, Group.find(spawner.user.db, COHORT)
        if user.name != INSTRUCTOR and user.orm_user not in cohort.users:
            cohort.users.append(user.orm_user)
            user.db.commit()
        course = Courses(folder / "service").folder(COHORT) / COURSE
        copy_course(course, Path(spawner.home_dir), for_instructor=user.name == INSTRUCTOR)

    c.JupyterHub.spawner_class = "simple"
    c.SimpleLocalProcessSpawner.home_dir_template = (
        str(folder / "homes").replace("{", "{{").replace("}", "}}") + "/{username}"
    )
    c.Spawner.pre_spawn_hook = settle_in
    c.Spawner.cmd = [sys.executable, "-P", "-m", "jupyterhub.singleuser"]
    c.Spawner.args = ["--allow-root", "--log-level=ERROR", "--LabApp.extension_manager=readonly"]
    c.Spawner.default_url = f"/lab/tree/{COURSE}"
    c.Spawner.http_timeout = 120


def example_course() -> Path:
    installed = (
        Path(str(file.locate())) for file in files("hinttutor-ext") or () if file.name == SETTINGS_FILE
    )
    for settings in (_IN_A_CHECKOUT / SETTINGS_FILE, *installed):
        if settings.is_file():
            return settings.parent
    raise Unavailable("The example course is missing. Install hinttutor-ext again.")


def copy_course(source: Path, into: Path, *, for_instructor: bool) -> None:
    """Copy the course into a folder, unless it has a copy already: that may have been edited."""
    if (into / COURSE).exists():
        return
    left_out = _CLUTTER if for_instructor else (*_CLUTTER, *_FOR_INSTRUCTORS)
    shutil.copytree(
        source, into / COURSE, ignore=shutil.ignore_patterns(*left_out), copy_function=shutil.copyfile
    )
