"""A real JupyterHub, started once, with the service in this process so that tests can set its clock."""

import asyncio
import json
import os
import re
import secrets
import subprocess
import sys
import time
from contextlib import closing, suppress
from html import unescape
from itertools import count
from threading import Thread

import httpx
import pytest

from hinttutor_ext.hub.classroom import proxy
from hinttutor_ext.hub.classroom.config import free_ports
from hinttutor_ext.hub.client.line import Line
from hinttutor_ext.hub.client.tutor import HubTutor

HINTTUTOR = [sys.executable, "-c", "from hinttutor_ext.cli.main import main; main()"]
INSTRUCTORS = {"red": ["red-teacher"], "blue": ["blue-teacher"]}
PASSWORD = "any name may use this"
_CONFIG = """
from hinttutor_ext.hub.config import add_hinttutor

c.JupyterHub.bind_url = "http://127.0.0.1:{proxy}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{hub}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy_api}"
c.ConfigurableHTTPProxy.command = {proxy_command!r}
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = True
c.JupyterHub.services.append({{"name": "tests", "api_token": {admin_token!r}}})
c.JupyterHub.load_roles = [
    {{"name": "tests", "services": ["tests"], "scopes": ["admin:users", "admin:groups", "tokens"]}}
]
c.JupyterHub.load_groups = {{cohort: {{"users": []}} for cohort in {instructors!r}}}
add_hinttutor(c, "service", {instructors!r}, url="http://127.0.0.1:{service}")
del c.JupyterHub.services[-1]["command"]
c.JupyterHub.services[-1]["api_token"] = {service_token!r}
"""


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if found := condition():
                return found
        time.sleep(0.1)
    raise TimeoutError


def xsrf_in(page):
    return unescape(re.search(r'name="_xsrf" value="([^"]*)"', page.text)[1])


class Hub:
    """The Hub and its proxy, with two cohorts."""

    def __init__(self, folder):
        ports = dict(zip(("proxy", "hub", "proxy_api", "service"), free_ports(4), strict=True))
        admin_token, service_token = secrets.token_hex(), secrets.token_hex()
        self.folder, self.service_port = folder, ports["service"]
        self.origin = f"http://127.0.0.1:{ports['proxy']}"
        self.url = f"{self.origin}/services/hinttutor/"
        self.environment = {
            "JUPYTERHUB_API_TOKEN": service_token,
            "JUPYTERHUB_API_URL": f"http://127.0.0.1:{ports['hub']}/hub/api",
            "JUPYTERHUB_CLIENT_ID": "service-hinttutor",
            "JUPYTERHUB_SERVICE_PREFIX": "/services/hinttutor/",
            "JUPYTERHUB_OAUTH_ACCESS_SCOPES": '["access:services", "access:services!service=hinttutor"]',
        }
        self.api = httpx.Client(
            base_url=self.environment["JUPYTERHUB_API_URL"],
            headers={"Authorization": f"token {admin_token}"},
            timeout=60,
        )
        config = _CONFIG.format(
            proxy_command=proxy.COMMAND,
            password=PASSWORD,
            admin_token=admin_token,
            service_token=service_token,
            instructors=INSTRUCTORS,
            **ports,
        )
        (folder / "jupyterhub_config.py").write_text(config)
        self._numbers = count(1)
        with (folder / "hub.log").open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "jupyterhub"], cwd=folder, stdout=log, stderr=log
            )

    def wait(self):
        def is_ready():
            log = (self.folder / "hub.log").read_text()
            assert self._process.poll() is None, log
            return "JupyterHub is now running" in log

        wait_until(is_ready)

    def new_student(self, cohort="red"):
        name = f"student-{next(self._numbers)}"
        self.api.post(f"users/{name}").raise_for_status()
        if cohort:
            self.api.post(f"groups/{cohort}")  # It may be there already.
            self.api.post(f"groups/{cohort}/users", json={"users": [name]}).raise_for_status()
        return name

    def token(self, name, scopes=("access:services!service=hinttutor",)):
        """By default it can do what the token of a student's server can."""
        return (
            self.api.post(f"users/{name}/tokens", json={"scopes": scopes}).raise_for_status().json()["token"]
        )

    def tutor(self, name, url=None):
        return HubTutor(Line(url or self.url, self.token(name)))

    def log_in(self, name):
        """A client with a browser's cookies, whose paths start at the service."""
        browser = httpx.Client(base_url=self.url, follow_redirects=True, timeout=60)
        form = browser.get("")
        browser.post(form.url, data={"username": name, "password": PASSWORD, "_xsrf": xsrf_in(form)})
        browser.follow_redirects = False
        return browser

    def start_service(self, folder, port, *options, before=()):
        """`hinttutor serve` in a process of its own. Returns that, and its address."""
        origin = f"http://127.0.0.1:{port}"
        process = subprocess.Popen(
            [*before, *HINTTUTOR, "serve", "--dir", folder, *options],
            env=os.environ | self.environment | {"JUPYTERHUB_SERVICE_URL": origin},
        )
        url = f"{origin}/services/hinttutor/"
        wait_until(lambda: process.poll() is not None or httpx.get(f"{url}alive", timeout=60))
        assert process.poll() is None
        return process, url

    def close(self):
        self.api.close()
        self._process.terminate()
        self._process.wait(60)


class HubWithService(Hub):
    def __init__(self, folder):
        from hinttutor_ext.hub.service import Service
        from hinttutor_ext.hub.settings import ServiceSettings

        super().__init__(folder)
        self.now = time.time()
        self.service = Service(ServiceSettings(folder / "service"), clock=lambda: self.now)
        self._loop = asyncio.new_event_loop()
        Thread(target=self._loop.run_forever, daemon=True).start()
        self._server = asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()

    async def _listen(self):
        from jupyterhub.services.auth import HubOAuth

        from hinttutor_ext.hub.startup import Startup
        from hinttutor_ext.hub.web.serving import make_server

        HubOAuth.instance(
            api_token=self.environment["JUPYTERHUB_API_TOKEN"],
            api_url=self.environment["JUPYTERHUB_API_URL"],
            oauth_client_id=self.environment["JUPYTERHUB_CLIENT_ID"],
            base_url=self.environment["JUPYTERHUB_SERVICE_PREFIX"],
            access_scopes=set(json.loads(self.environment["JUPYTERHUB_OAUTH_ACCESS_SCOPES"])),
        )
        startup = Startup(self.service.settings, self.service)
        startup.begin()
        server = make_server(startup)
        server.listen(self.service_port, "127.0.0.1")
        return server

    def close(self):
        super().close()
        self._loop.call_soon_threadsafe(self._server.stop)
        self.service.close()


@pytest.fixture(scope="session")
def hub(tmp_path_factory):
    with closing(HubWithService(tmp_path_factory.mktemp("hub"))) as running:
        running.wait()
        yield running


@pytest.fixture
def sandbox(hub, missing):
    if trouble := hub.service.health.sandbox_trouble:
        missing(f"needs a sandbox: {trouble}")
    return hub.service.sandbox
