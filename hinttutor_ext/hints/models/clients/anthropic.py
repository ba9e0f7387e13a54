"""Claude, or another model behind Anthropic's protocol. Its library takes no temperature."""

from dataclasses import dataclass, field

from hinttutor_ext.hints.models.clients.extras import REASONING_TOKENS, key_for
from hinttutor_ext.hints.models.model import CUT_OFF, UNREACHABLE, Prompt, Trouble


@dataclass(frozen=True)
class AnthropicModel:
    name: str
    url: str | None = field(repr=False)

    async def answer(self, question: Prompt) -> str | Trouble:
        key = key_for("anthropic", self.url)
        if isinstance(key, Trouble):
            return key
        import anthropic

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
