import socket
import subprocess
from contextlib import closing, contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest
from deployed.deployment import PROGRAMS, Deployment
from hub.samples import SECRET, THEORY, total, write_exercise
from hub_servers import wait_until, xsrf_in

PAGES = "/services/hinttutor/cohorts"
MANAGED_ROLES = """
from jupyterhub.auth import DummyAuthenticator

class Directory(DummyAuthenticator):
    async def authenticate(self, handler, data):
        name = await super().authenticate(handler, data)
        return name and {"name": name, "roles": [{"name": "user"}]}

def earlier_hook(authenticator, handler, login):
    print("The earlier hook saw", login["name"], flush=True)
    return login

c.JupyterHub.authenticator_class = Directory
c.Authenticator.manage_roles = True
c.Authenticator.post_auth_hook = earlier_hook
"""


@pytest.fixture
def deployment():
    with closing(Deployment()) as deployment:
        yield deployment
        print(deployment.log)


@contextmanager
def forwarding(port, to_port):
    """What a Kubernetes Service does."""

    def pour(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Forward(BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection(("127.0.0.1", to_port)) as onward:
                Thread(target=pour, args=(self.request, onward), daemon=True).start()
                pour(onward, self.request)

    with ThreadingTCPServer(("127.0.0.1", port), Forward) as server:
        server.daemon_threads = True
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def test_a_class_from_a_folder_with_the_wrong_owner_to_an_exam(deployment):
    folder, account = deployment.service_folder, deployment.service_account
    write_exercise(folder / "cohorts/cs101/course", struggle_minutes=0)
    folder.chmod(0o700)
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        deployment.start(
            f"c.LocalProcessSpawner.environment = {{'http_proxy': 'http://127.0.0.1:{proxy.getsockname()[1]}'}}\n"
            "c.Spawner.server_token_scopes = ['users:activity!user']"
        )
        teacher = deployment.log_in("teacher")
        remedy = f"chown -R {account} {folder}"
        assert remedy in teacher.get(f"{PAGES}/cs101/class").text
        assert remedy in deployment.log
        subprocess.run(remedy.split(), check=True)
        wait_until(lambda: teacher.get(f"{PAGES}/cs101/class").is_success)
        assert "Ready" in teacher.get(f"{PAGES}/cs101/health").text
        assert "no group called" in teacher.get(f"{PAGES}/cs1O2/class").text
        assert "no group called" not in teacher.get(f"{PAGES}/cs101/class").text
        own = [cookie for cookie in teacher.cookies.jar if cookie.name == "service-hinttutor"]
        assert [cookie.secure for cookie in own] == [True]
        assert deployment.log_in(deployment.student).get(f"{PAGES}/cs101/class").status_code == 403

        with deployment.students_kernel("course") as run:
            run("%load_ext hinttutor_ext\n%config HintTutor.hub_wait = 60")
            assert deployment.student in run("!id -un")
            for secret in "cohorts/cs101/course/instructor-only/total.toml", "store.sqlite":
                assert (folder / secret).exists()
                assert run(f"open({str(folder / secret)!r}, 'rb')") == "PermissionError"
            assert "total(3)" in run(f"%%tutor total\n{total(checks=())}")
            hint = run(f"%tutor hint {THEORY}")
            assert ("Level 1" in hint, SECRET in hint) == (True, False)
            assert "a hidden check" in run(f"%%tutor total\n{total('1, min(n, 9) + 1', checks=())}")
            exam = {
                "action": "rules",
                "exam": "on",
                "_xsrf": xsrf_in(teacher.get(f"{PAGES}/cs101/exercises")),
            }
            teacher.post(f"{PAGES}/cs101/exercises", data=exam).raise_for_status()
            assert "turned hints off" in run("%tutor hint it stops at nine")
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert (folder / "store.sqlite").owner() == account


def test_a_hub_whose_authenticator_manages_roles_and_whose_service_binds_elsewhere(deployment):
    folder, ports = deployment.service_folder, deployment.ports
    subprocess.run(["install", "-d", "-o", deployment.service_account, "-m", "700", folder], check=True)
    is_before_6 = subprocess.check_output([PROGRAMS / "jupyterhub", "--version"]).startswith(b"5")
    extra = (
        "c.JupyterHub.load_roles = [{'name': 'user', 'scopes': ['self', 'list:users']}]"
        if is_before_6
        else "c.JupyterHub.extra_user_scopes = {'list:users'}"
    )
    with forwarding(ports["service"], ports["bound"]):
        deployment.start(MANAGED_ROLES + extra, bind_url=f"http://127.0.0.1:{ports['bound']}")
        teacher, student = map(deployment.log_in, ("teacher", deployment.student))
        assert "The earlier hook saw teacher" in deployment.log
        assert [one.get(f"{PAGES}/cs101/class").status_code for one in (teacher, student)] == [200, 403]
        assert student.get("/services/hinttutor/me").status_code == 200
        xsrf = next(one.value for one in student.cookies.jar if (one.name, one.path) == ("_xsrf", "/hub/"))
        scopes = student.get("/hub/api/user", headers={"X-XSRFToken": xsrf}).json()["scopes"]
        assert "list:users" in scopes
