"""OpenRouter, which speaks OpenAI's protocol."""

from collections.abc import Iterator
from typing import Any

from local_eyes.backends.address import service_address
from local_eyes.backends.contract import THINKING_TOKENS, ChatRequest, Model
from local_eyes.backends.failures import required_key
from local_eyes.backends.openai import ChatModel
from local_eyes.settings import Settings

DEFAULT_URL = "https://openrouter.ai/api/v1"
DEFAULT_MODEL = "google/gemma-4-31b-it"


class OpenRouterModel(ChatModel):
    def options(self, request: ChatRequest) -> dict[str, Any]:
        # Otherwise the request may be routed to a provider that ignores the schema.
        routing = {"provider": {"require_parameters": request.enforce}}
        return {"max_tokens": request.reply_tokens + THINKING_TOKENS, "extra_body": routing}


def find_models(settings: Settings) -> Iterator[Model]:
    yield OpenRouterModel(
        settings=settings,
        backend="openrouter",
        name=settings.openrouter_model or DEFAULT_MODEL,
        key=required_key(settings.openrouter_api_key, "OPENROUTER_API_KEY"),
        address=service_address(settings.openrouter_base_url, "OPENROUTER_BASE_URL", DEFAULT_URL),
    )
