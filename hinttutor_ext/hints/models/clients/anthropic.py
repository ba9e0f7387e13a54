"""Claude, or another model behind Anthropic's protocol. Its library takes no temperature."""

import os
from dataclasses import dataclass, field

from hinttutor_ext.hints.models.model import (
    CUT_OFF,
    REASONING_TOKENS,
    UNREACHABLE,
    Question,
    Trouble,
    missing_key,
    missing_library,
)

_KEY = "ANTHROPIC_API_KEY"


@dataclass(frozen=True)
class AnthropicModel:
    name: str
    url: str | None = field(repr=False)

    async def answer(self, question: Question) -> str | Trouble:
        try:
            import anthropic
        except ImportError:
            return missing_library("anthropic")
        # Given no key, the library would fall back on logins that were stored for other programs.
        key = os.environ.get(_KEY) or (self.url and "none")
        if not key:
            return missing_key(_KEY)
        schema = question.schema
        try:
            async with anthropic.AsyncAnthropic(api_key=key, base_url=self.url, max_retries=0) as client:
                response = await client.messages.create(
                    model=self.name,
                    system=question.instructions,
                    messages=[{"role": "user", "content": question.material}],
                    max_tokens=question.max_tokens + (0 if self.url else REASONING_TOKENS),
                    output_config={"format": {"type": "json_schema", "schema": schema}}
                    if schema
                    else anthropic.omit,
                )
        except anthropic.APIConnectionError:
            return UNREACHABLE
        text = "".join(block.text for block in response.content if block.type == "text")
        return text if response.stop_reason == "end_turn" else CUT_OFF
