"""Fixtures for models: a real Ollama, and a scripted server on loopback that speaks all three protocols."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest


@dataclass
class Served:
    setting: str
    url: str


def _served(protocol, name, url):
    return Served(f"{protocol}:{name}", f"{url}/v1" if protocol == "openai" else url)


@pytest.fixture(params=["ollama", "openai", "anthropic"])
def protocol(request):
    return request.param


@pytest.fixture
def no_model_environment(monkeypatch):
    """A developer's own keys and servers are never used."""
    for name in list(os.environ):
        if name.startswith(("OLLAMA_", "OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def real_model(missing, no_model_environment):
    url = os.environ.get("HINTTUTOR_TEST_OLLAMA") or missing("needs a model: run under .ci/start-ollama")
    return lambda protocol, name="smollm2-test": _served(protocol, name, url)


@pytest.fixture
def server(no_model_environment):
    with ScriptedServer() as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()


class ScriptedServer(ThreadingHTTPServer):
    """Each request takes the next step of `script`, and the last step repeats.

    A step is a text, a dict to send as JSON text, an HTTP status, a raw body, the name of a fault, or a
    function that makes one of these from the request. A request to load a model takes no step.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests = ["Hello."], []
        self.closing, self.hung_up = Event(), Event()
        self.loads, self.is_loaded = [], Event()
        self.is_loaded.set()

    def model(self, protocol="ollama"):
        return _served(protocol, "scripted", self.url)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/generate":
            self.server.loads.append(request)
            self.server.is_loaded.wait(60)
            self._send(200, b'{"response": "", "done": true, "done_reason": "load"}')
            return
        script = self.server.script
        step = script.pop(0) if len(script) > 1 else script[0]
        self.server.requests.append({"path": self.path, "headers": str(self.headers), **request})
        match step := step(request) if callable(step) else step:
            case "<silence>":
                self.server.closing.wait()
            case "<trickle>":
                self._trickle()
            case "<hang up>":
                pass
            case "<cut off>":
                self._send(200, self._answer("What does", complete=False))
            case "<only thought>":
                self._send(200, self._answer("", complete=False))
            case "<thought aloud>":
                self._send(200, self._answer("<think>So the student", complete=False))
            case int():  # Real servers do quote the key that they refuse.
                self._send(step, json.dumps({"error": str(self.headers)}).encode())
            case (status, body):
                self._send(status, json.dumps(body).encode())
            case bytes():
                self._send(200, step)
            case _:
                self._send(200, self._answer(step if isinstance(step, str) else json.dumps(step)))

    def _answer(self, text, complete=True):
        message, reason = {"role": "assistant", "content": text}, "stop" if complete else "length"
        bodies = {
            "/api/chat": {"message": message, "done": True, "done_reason": reason},
            "/v1/chat/completions": {"choices": [{"message": message, "finish_reason": reason}]},
            "/v1/messages": {
                "content": [{"type": "text", "text": text}],
                "stop_reason": "end_turn" if complete else "max_tokens",
            },
        }
        return json.dumps(bodies[self.path]).encode()

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body)

    def _trickle(self):
        with suppress(ConnectionError):
            self._send(200, b" ")
            while not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
            return
        self.server.hung_up.set()

    def log_message(self, *_):
        pass
