"""From the setting `model` to a client."""

from collections.abc import Callable

from hinttutor_ext.hints.models.clients import AnthropicModel, OllamaModel, OpenAIModel
from hinttutor_ext.hints.models.model import Model

SUGGESTED = "ollama:qwen3:4b-instruct"

_CLIENTS: dict[str, Callable[[str, str | None], Model]] = {
    "ollama": OllamaModel,
    "anthropic": AnthropicModel,
    "openai": OpenAIModel,
}


def parse_model_name(setting: str) -> tuple[str, str]:
    """The protocol, and the name that the server knows the model by, which may hold colons of its own."""
    protocol, _, name = (part.strip() for part in setting.partition(":"))
    if protocol.lower() not in _CLIENTS or not name:
        raise ValueError(
            f"{setting!r} does not name a model. "
            f"Write ollama:NAME, anthropic:NAME or openai:NAME, such as {SUGGESTED}."
        )
    return protocol.lower(), name


def open_model(setting: str, url: str | None) -> Model:
    """A client for the setting, which has contacted nothing. With no `url`, its library's default holds."""
    protocol, name = parse_model_name(setting)
    return _CLIENTS[protocol](name, (url or "").strip() or None)
