"""A model behind OpenAI's chat protocol, at OpenAI or on any compatible server."""

from dataclasses import dataclass, field
from typing import Any

from hinttutor_ext.hints.models.clients.extras import REASONING_TOKENS, key_for
from hinttutor_ext.hints.models.model import CUT_OFF, UNREACHABLE, Prompt, Trouble


@dataclass(frozen=True)
class OpenAIModel:
    name: str
    url: str | None = field(repr=False)

    async def answer(self, question: Prompt) -> str | Trouble:
        key = key_for("openai", self.url)
        if isinstance(key, Trouble):
            return key
        import openai

        options = self._options(question)
        try:
            async with openai.AsyncOpenAI(api_key=key, base_url=self.url, max_retries=0) as client:
                create = client.chat.completions.create
                try:
                    response = await create(**options, temperature=question.temperature)
                except openai.BadRequestError as error:
                    if error.param != "temperature":  # Reasoning models accept none.
                        raise
                    response = await create(**options)
        except openai.APIConnectionError:
            return UNREACHABLE
        choice = response.choices[0]
        return (choice.message.content or "") if choice.finish_reason == "stop" else CUT_OFF

    def _options(self, question: Prompt) -> dict[str, Any]:
        options: dict[str, Any] = {
            "model": self.name,
            "messages": [
                {"role": "system", "content": question.instructions},
                {"role": "user", "content": question.material},
            ],
        }
        # Ollama knows only the older name of the limit, and OpenAI's reasoning models only the newer.
        if self.url:
            options["max_tokens"] = question.max_tokens
        else:
            options["max_completion_tokens"] = question.max_tokens + REASONING_TOKENS
        if question.schema:
            described = {"name": "answer", "schema": question.schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": described}
        return options
