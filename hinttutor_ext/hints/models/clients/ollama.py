"""A model served by Ollama."""

from collections.abc import Callable
from dataclasses import dataclass, field

from hinttutor_ext.hints.models.model import CUT_OFF, UNREACHABLE, Prompt, Trouble

CONTEXT_TOKENS = 8192
"""Past its context, Ollama drops the start of a prompt and says nothing."""
_PULL_SILENCE_SECONDS = 120
_NOT_PULLED = Trouble(
    "Ollama could not download the model", "Check its name, and that the server has a network and disk space."
)


@dataclass(frozen=True)
class OllamaModel:
    name: str
    url: str | None = field(repr=False)

    async def answer(self, question: Prompt) -> str | Trouble:
        import httpx
        import ollama

        try:
            async with ollama.AsyncClient(self.url) as client:
                response = await client.chat(
                    self.name,
                    [
                        {"role": "system", "content": question.instructions},
                        {"role": "user", "content": question.material},
                    ],
                    format=question.schema,
                    think=False,
                    options={
                        "temperature": question.temperature,
                        "num_predict": question.max_tokens,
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
