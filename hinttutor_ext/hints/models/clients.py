"""A client for each protocol. Each imports its library when it is first asked, inside the deadline."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from threading import Lock, Thread
from typing import Any

from hinttutor_ext.hints.models.model import CUT_OFF, ONLY_THOUGHT, UNREACHABLE, Prompt, Trouble

REASONING_TOKENS = 2000
"""Hosted models may reason before they answer, and count that against the same limit."""

CONTEXT_TOKENS = 8192
"""Past its context, Ollama drops the start of a prompt and says nothing."""
_LOAD_SECONDS = 600
_PAST_ANY_PROXY: dict[str, None] = dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]"))
"""httpx would send even a request for this machine to `http_proxy`, with the key and the student's code."""
_PULL_SILENCE_SECONDS = 120
_NOT_PULLED = Trouble(
    "Ollama could not download the model", "Check its name, and that the server has a network and disk space."
)


def _messages(prompt: Prompt) -> list[dict[str, str]]:
    return [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.material}]


def _key_for(extra: str, url: str | None) -> str | Trouble:
    """The key to give that extra's library, or what is missing before it can be used."""
    if find_spec(extra) is None:
        return Trouble(f"the {extra} package is not installed", f'Run: pip install "hinttutor-ext[{extra}]"')
    variable = f"{extra.upper()}_API_KEY"
    # A server of one's own seldom asks for a key. Given none at all, one library would refuse to start,
    # and the other would fall back on logins that were stored for other programs.
    if key := os.environ.get(variable) or (url and "none"):
        return key
    return Trouble("the model needs a key", f"Set {variable} in the environment that Jupyter starts in.")


def _spoken(text: str | None, *, is_whole: bool) -> str | Trouble:
    """The answer without the thoughts that some servers leave at its start."""
    answer = (text or "").rpartition("</think>")[2]
    if is_whole:
        return answer
    return CUT_OFF if answer.strip() and "<think>" not in answer else ONLY_THOUGHT


@dataclass
class _HostedModel:
    """A model at its maker's, or behind the same protocol at `url`."""

    name: str
    url: str | None = field(repr=False)
    _reasons: bool = False
    """It has been seen to. A server of one's own gets no room for that before, as it may have little."""

    def wake(self) -> None:
        """It is always ready."""

    async def answer(self, prompt: Prompt) -> str | Trouble:
        had_room = self._room(prompt)
        answer = await self._answer(prompt)
        self._reasons |= answer == ONLY_THOUGHT
        is_worth_another = answer == ONLY_THOUGHT and self._room(prompt) > had_room
        return await self._answer(prompt) if is_worth_another else answer

    def _room(self, prompt: Prompt) -> int:
        return prompt.max_tokens + (REASONING_TOKENS if self._reasons or not self.url else 0)

    async def _answer(self, prompt: Prompt) -> str | Trouble:
        raise NotImplementedError


class AnthropicModel(_HostedModel):
    """Claude, or another model behind Anthropic's protocol. Its library takes no temperature."""

    async def _answer(self, prompt: Prompt) -> str | Trouble:
        key = _key_for("anthropic", self.url)
        if isinstance(key, Trouble):
            return key
        import anthropic

        schema, http = prompt.schema, anthropic.DefaultAsyncHttpxClient(mounts=_PAST_ANY_PROXY)
        try:
            async with anthropic.AsyncAnthropic(
                api_key=key, base_url=self.url, max_retries=0, http_client=http
            ) as client:
                response = await client.messages.create(
                    model=self.name,
                    system=prompt.instructions,
                    messages=[{"role": "user", "content": prompt.material}],
                    max_tokens=self._room(prompt),
                    output_config={"format": {"type": "json_schema", "schema": schema}}
                    if schema
                    else anthropic.omit,
                )
        except anthropic.APIConnectionError:
            return UNREACHABLE
        text = "".join(block.text for block in response.content if block.type == "text")
        return _spoken(text, is_whole=response.stop_reason == "end_turn")


@dataclass
class OpenAIModel(_HostedModel):
    """A model behind OpenAI's chat protocol, at OpenAI or on any compatible server."""

    _refused: set[str] = field(default_factory=set)
    """The parameters that it will not take. Reasoning models refuse both that this client can do without."""

    async def _answer(self, prompt: Prompt) -> str | Trouble:
        key = _key_for("openai", self.url)
        if isinstance(key, Trouble):
            return key
        import openai

        http = openai.DefaultAsyncHttpxClient(mounts=_PAST_ANY_PROXY)
        async with openai.AsyncOpenAI(
            api_key=key, base_url=self.url, max_retries=0, http_client=http
        ) as client:
            while True:
                options = self._options(prompt)
                try:
                    choice = (await client.chat.completions.create(**options)).choices[0]
                except openai.APIConnectionError:
                    return UNREACHABLE
                except openai.APIStatusError as error:
                    # A gateway keeps the words of a refusal, but not always its `param` or its status.
                    named = {name for name in ("max_tokens", "temperature") if name in f"{error.body}"}
                    if not named & options.keys():
                        raise
                    self._refused |= named
                    self._reasons |= "max_completion_tokens" in f"{error.body}"
                else:
                    return _spoken(choice.message.content, is_whole=choice.finish_reason == "stop")

    def _options(self, prompt: Prompt) -> dict[str, Any]:
        # Ollama knows only the older name of the limit, and OpenAI's reasoning models only the newer.
        limit = "max_tokens" if self.url and "max_tokens" not in self._refused else "max_completion_tokens"
        options: dict[str, Any] = {
            "model": self.name,
            "messages": _messages(prompt),
            limit: self._room(prompt),
        }
        if "temperature" not in self._refused:
            options["temperature"] = prompt.temperature
        if prompt.schema:
            described = {"name": "answer", "schema": prompt.schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": described}
        return options


class OllamaModel:
    """A model served by Ollama, which unloads it when idle, and drops a load if the client that asked leaves.

    So a request of its own does the loading, and no hint's deadline cuts that short.
    """

    def __init__(self, name: str, url: str | None) -> None:
        self.name, self.url = name, url
        self._loading: Future[None] | None = None
        self._loading_lock = Lock()

    def wake(self) -> None:
        self._load()

    async def answer(self, prompt: Prompt) -> str | Trouble:
        import httpx
        import ollama

        await asyncio.wrap_future(self._load())
        try:
            async with ollama.AsyncClient(self.url, mounts=_PAST_ANY_PROXY) as client:
                response = await client.chat(
                    self.name,
                    _messages(prompt),
                    format=prompt.schema,
                    think=False,
                    options={
                        "temperature": prompt.temperature,
                        "num_predict": prompt.max_tokens,
                        "num_ctx": CONTEXT_TOKENS,
                    },
                )
        except (ConnectionError, httpx.TransportError):
            return UNREACHABLE
        return _spoken(response.message.content, is_whole=response.done_reason == "stop")

    def pull(self, on_progress: Callable[[int, int], None]) -> Trouble | None:
        """Have the server download the model. `on_progress` gets the bytes so far and the bytes known of."""
        import httpx
        import ollama

        layers: dict[str, tuple[int, int]] = {}
        try:
            with ollama.Client(self.url, timeout=_PULL_SILENCE_SECONDS, mounts=_PAST_ANY_PROXY) as client:
                for progress in client.pull(self.name, stream=True):
                    if progress.digest:
                        layers[progress.digest] = (progress.completed or 0, progress.total or 0)
                        on_progress(*map(sum, zip(*layers.values(), strict=True)))
        except httpx.TransportError:
            return UNREACHABLE
        except (ollama.ResponseError, ValueError):
            return _NOT_PULLED
        return None

    def _load(self) -> Future[None]:
        with self._loading_lock:
            if self._loading is None or self._loading.done():
                self._loading = Future()
                self._loading.set_running_or_notify_cancel()  # So that nobody who waits for it can cancel it.
                Thread(target=self._ask_to_load, args=(self._loading,), daemon=True).start()
            return self._loading

    def _ask_to_load(self, loading: Future[None]) -> None:
        with suppress(Exception):  # The request for an answer meets the same fault, and names it.
            import ollama

            with ollama.Client(self.url, timeout=_LOAD_SECONDS, mounts=_PAST_ANY_PROXY) as client:
                # With another size of context, the first answer would load the model again.
                client.generate(self.name, options={"num_ctx": CONTEXT_TOKENS})
        loading.set_result(None)
