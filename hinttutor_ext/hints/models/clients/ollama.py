"""A model served by Ollama."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from hinttutor_ext.hints.models.model import CUT_OFF, UNREACHABLE, Question, Trouble

CONTEXT_TOKENS = 8192
"""Past its context, Ollama drops the start of a prompt and says nothing."""
_PULL_SILENCE_SECONDS = 120


@dataclass(frozen=True)
class OllamaModel:
    name: str
    url: str | None = field(repr=False)

    async def answer(self, question: Question) -> str | Trouble:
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

    def pull(self) -> Iterator[tuple[int, int]]:
        """Download the model to its server, yielding the bytes so far and the bytes known of."""
        import ollama

        layers: dict[str, tuple[int, int]] = {}
        with ollama.Client(self.url, timeout=_PULL_SILENCE_SECONDS) as client:
            for progress in client.pull(self.name, stream=True):
                if progress.digest:
                    layers[progress.digest] = (progress.completed or 0, progress.total or 0)
                    done, total = map(sum, zip(*layers.values(), strict=True))
                    yield done, total
