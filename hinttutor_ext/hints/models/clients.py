"""A client for each protocol. Each imports its library when it is first asked, inside the deadline."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from hinttutor_ext.hints.models.model import CUT_OFF, UNREACHABLE, Prompt, Trouble

REASONING_TOKENS = 2000
"""Hosted models may reason before they answer, and count that against the same limit."""

CONTEXT_TOKENS = 8192
"""Past its context, Ollama drops the start of a prompt and says nothing."""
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


@dataclass(frozen=True)
class AnthropicModel:
    """Claude, or another model behind Anthropic's protocol. Its library takes no temperature."""

    name: str
    url: str | None = field(repr=False)

    async def answer(self, prompt: Prompt) -> str | Trouble:
        key = _key_for("anthropic", self.url)
        if isinstance(key, Trouble):
            return key
        import anthropic

        schema = prompt.schema
        try:
            async with anthropic.AsyncAnthropic(api_key=key, base_url=self.url, max_retries=0) as client:
                response = await client.messages.create(
                    model=self.name,
                    system=prompt.instructions,
                    messages=[{"role": "user", "content": prompt.material}],
                    max_tokens=prompt.max_tokens + (0 if self.url else REASONING_TOKENS),
                    output_config={"format": {"type": "json_schema", "schema": schema}}
                    if schema
                    else anthropic.omit,
                )
        except anthropic.APIConnectionError:
            return UNREACHABLE
        text = "".join(block.text for block in response.content if block.type == "text")
        return text if response.stop_reason == "end_turn" else CUT_OFF


@dataclass(frozen=True)
class OllamaModel:
    """A model served by Ollama."""

    name: str
    url: str | None = field(repr=False)

    async def answer(self, prompt: Prompt) -> str | Trouble:
        import httpx
        import ollama

        try:
            async with ollama.AsyncClient(self.url) as client:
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
        return (response.message.content or "") if response.done_reason == "stop" else CUT_OFF

    def pull(self, on_progress: Callable[[int, int], None]) -> Trouble | None:
        """Have the server download the model. `on_progress` gets the bytes so far and the bytes known of."""
        import httpx
        import ollama

        layers: dict[str, tuple[int, int]] = {}
        try:
            with ollama.Client(self.url, timeout=_PULL_SILENCE_SECONDS) as client:
                for progress in client.pull(self.name, stream=True):
                    if progress.digest:
                        layers[progress.digest] = (progress.completed or 0, progress.total or 0)
                        on_progress(*map(sum, zip(*layers.values(), strict=True)))
        except httpx.TransportError:
            return UNREACHABLE
        except (ollama.ResponseError, ValueError):
            return _NOT_PULLED
        return None


@dataclass(frozen=True)
class OpenAIModel:
    """A model behind OpenAI's chat protocol, at OpenAI or on any compatible server."""

    name: str
    url: str | None = field(repr=False)

    async def answer(self, prompt: Prompt) -> str | Trouble:
        key = _key_for("openai", self.url)
        if isinstance(key, Trouble):
            return key
        import openai

        options = self._options(prompt)
        try:
            async with openai.AsyncOpenAI(api_key=key, base_url=self.url, max_retries=0) as client:
                create = client.chat.completions.create
                try:
                    response = await create(**options, temperature=prompt.temperature)
                except openai.BadRequestError as error:
                    if error.param != "temperature":  # Reasoning models accept none.
                        raise
                    response = await create(**options)
        except openai.APIConnectionError:
            return UNREACHABLE
        choice = response.choices[0]
        return (choice.message.content or "") if choice.finish_reason == "stop" else CUT_OFF

    def _options(self, prompt: Prompt) -> dict[str, Any]:
        options: dict[str, Any] = {"model": self.name, "messages": _messages(prompt)}
        # Ollama knows only the older name of the limit, and OpenAI's reasoning models only the newer.
        if self.url:
            options["max_tokens"] = prompt.max_tokens
        else:
            options["max_completion_tokens"] = prompt.max_tokens + REASONING_TOKENS
        if prompt.schema:
            described = {"name": "answer", "schema": prompt.schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": described}
        return options
