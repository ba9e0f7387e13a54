"""One real Hub from the environment that `.ci/hubs` installed, and its users' browsers and kernels."""

import json
import os
import secrets
import ssl
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import httpx
import websocket
from hub_servers import wait_until, xsrf_in

from hinttutor_ext.hub.classroom.config import free_ports

PROGRAMS = Path(os.environ.get("HINTTUTOR_TEST_HUB_VENV", ""), "bin")
_CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=127.0.0.1"
_CONFIG = """
from hinttutor_ext.hub.config import add_hinttutor

c.JupyterHub.bind_url = "https://127.0.0.1:{public}"
c.JupyterHub.ssl_key, c.JupyterHub.ssl_cert = "key.pem", "cert.pem"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{hub}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy_api}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = True
c.JupyterHub.load_groups = {{"cs101": {{"users": [{student!r}]}}}}
c.Spawner.http_timeout = 120
"""


class Deployment:
    def __init__(self):
        self._parts = ExitStack()
        self.folder = Path(self._parts.enter_context(TemporaryDirectory()))
        self.folder.chmod(0o755)
        self.service_account, self.student = map(self._new_account, ("service", "student"))
        self.service_folder, self.password = self.folder / "hinttutor", secrets.token_hex()
        self.ports = dict(zip(("public", "hub", "proxy_api", "service", "bound"), free_ports(5), strict=True))
        self.origin = f"https://127.0.0.1:{self.ports['public']}"
        self._hub_folder = self.folder / "hub"
        self._hub_folder.mkdir(mode=0o700)
        certify = [*_CERTIFY.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run(certify, cwd=self._hub_folder, check=True, capture_output=True)
        self._trust = ssl.create_default_context(cafile=self._hub_folder / "cert.pem")

    @property
    def log(self):
        return (self._hub_folder / "hub.log").read_text()

    def start(self, config="", **arguments):
        """`config` stands before the call of `add_hinttutor`, which gets the `arguments`."""
        arguments = {
            "user": self.service_account,
            "url": f"http://127.0.0.1:{self.ports['service']}",
        } | arguments
        cohorts = {"cs101": ["Teacher"], "cs1O2": ["teacher"]}
        (self._hub_folder / "jupyterhub_config.py").write_text(
            _CONFIG.format(password=self.password, student=self.student, **self.ports)
            + f"{config}\nadd_hinttutor(c, {str(self.service_folder)!r}, {cohorts!r}, **{arguments!r})\n"
        )
        environment = {"PATH": f"{PROGRAMS}:{os.environ['PATH']}", "LANG": "C.UTF-8"}
        with (self._hub_folder / "hub.log").open("w") as log:
            hub = subprocess.Popen(
                ["jupyterhub"], cwd=self._hub_folder, env=environment, stdout=log, stderr=log
            )
        self._parts.enter_context(hub)
        self._parts.callback(hub.terminate)
        wait_until(lambda: hub.poll() is not None or "JupyterHub is now running" in self.log)
        assert hub.poll() is None, self.log

    def log_in(self, name):
        """A client with a browser's cookies."""
        browser = httpx.Client(base_url=self.origin, verify=self._trust, follow_redirects=True, timeout=120)
        form = self._parts.enter_context(browser).get("/hub/login?next=/hub/home")
        home = browser.post(
            form.url, data={"username": name, "password": self.password, "_xsrf": xsrf_in(form)}
        )
        assert (home.status_code, home.url.path) == (200, "/hub/home")
        return browser

    @contextmanager
    def students_kernel(self, path):
        """Start the student's server and a kernel in that folder. Gives what runs a cell there."""
        browser, server = self.log_in(self.student), f"/user/{self.student}"
        browser.get("/hub/spawn")
        wait_until(lambda: browser.get(f"{server}/lab").url.path == f"{server}/lab")
        xsrf = {
            "X-XSRFToken": next(
                c.value for c in browser.cookies.jar if (c.name, c.path) == ("_xsrf", f"{server}/")
            )
        }
        browser.put(
            f"{server}/api/contents/{path}", json={"type": "directory"}, headers=xsrf
        ).raise_for_status()
        kernel = browser.post(f"{server}/api/kernels", json={"path": path}, headers=xsrf).json()["id"]
        request = browser.build_request("GET", f"{server}/api/kernels/{kernel}/channels")
        address, cookie = str(request.url.copy_with(scheme="wss")), request.headers["Cookie"]
        options = {
            "cookie": cookie,
            "header": xsrf,
            "sslopt": {"context": self._trust},
            "origin": self.origin,
        }
        with closing(websocket.create_connection(address, 120, http_no_proxy=["*"], **options)) as channels:
            yield lambda code: _run(channels, code)

    def close(self):
        self._parts.close()

    def _new_account(self, role):
        name = f"hinttutor-{role}-{secrets.token_hex(3)}"
        home = ["--create-home", "--home-dir", self.folder / role] if role == "student" else ["--system"]
        subprocess.run(["useradd", *home, name], check=True)
        self._parts.callback(subprocess.run, ["userdel", "--force", name], check=True)
        return name


def _run(channels, code):
    header = {"msg_id": uuid4().hex, "msg_type": "execute_request", "version": "5.3", "session": "test"}
    content = {"code": code, "silent": False}
    channels.send(
        json.dumps(
            {"header": header, "parent_header": {}, "metadata": {}, "content": content, "channel": "shell"}
        )
    )
    shown = []
    while True:
        received = channels.recv()
        message = json.loads(received) if isinstance(received, str) else {"parent_header": {}}
        if message["parent_header"].get("msg_id") == header["msg_id"] and message["channel"] == "iopub":
            content = message["content"]
            if content.get("execution_state") == "idle":
                return "".join(shown)
            shown += [content.get("text", ""), content.get("ename", "")]
            shown += [content.get("data", {}).get("text/plain", "")]
