"""Anthropic's Messages API."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Any

from local_eyes.backends import failures
from local_eyes.backends.address import service_address
from local_eyes.backends.contract import (
    THINKING_TOKENS,
    ChatRequest,
    EncodedImage,
    Model,
    ReplyChunk,
    Schema,
    SchemaRefusedError,
    Stop,
)
from local_eyes.backends.dialects import has_type, rewrite
from local_eyes.settings import Settings

DEFAULT_URL = "https://api.anthropic.com"
DEFAULT_MODEL = "claude-sonnet-5-6"

_STOPS: dict[str, Stop] = {
    "refusal": "blocked",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
}
# An error inside a stream comes under HTTP 200, with only its type to go by.
_STATUS_OF_ERROR = {"overloaded_error": 529, "rate_limit_error": 429, "api_error": 500}


@dataclass(frozen=True, kw_only=True)
class AnthropicModel(Model):
    key: str = field(repr=False)

    def stream(self, request: ChatRequest) -> Generator[ReplyChunk, None, None]:
        import anthropic

        from local_eyes.backends.transport import connection, connection_error

        options: dict[str, Any] = {
            "model": self.name,
            "system": request.system,
            "messages": [{"role": "user", "content": [_part(part) for part in request.parts]}],
            "max_tokens": request.reply_tokens + THINKING_TOKENS,
        }
        if request.enforce:
            try:
                schema = anthropic.transform_schema(rewrite(request.schema, _refuse_open_object))
            except (ValueError, TypeError) as error:
                raise SchemaRefusedError(str(error)) from None
            options["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        with connection(self, {"x-api-key": self.key}) as http:
            client = anthropic.Anthropic(
                api_key=self.key,
                base_url=self.url,
                http_client=http,
                timeout=http.timeout,
                max_retries=0,
                open_telemetry=False,
            )
            try:
                for event in client.messages.create(stream=True, **options):
                    if event.type == "content_block_delta":
                        yield ReplyChunk(getattr(event.delta, "text", ""), getattr(event.delta, "thinking", ""))
                    elif event.type == "message_delta" and (reason := event.delta.stop_reason):
                        yield ReplyChunk(stop=_STOPS.get(reason, "done"), reason=reason)
            except anthropic.APIStatusError as error:
                found = error.body.get("error") if isinstance(error.body, dict) else None
                detail = found if isinstance(found, dict) else {}
                status = error.status_code
                status = _STATUS_OF_ERROR.get(detail.get("type", ""), status) if status == 200 else status
                retry_after = error.response.headers.get("retry-after")
                raise failures.refused(self, status, detail.get("message", error.message), retry_after) from None
            except anthropic.APIError as error:
                raise connection_error(self, error) from None


def _refuse_open_object(node: Schema) -> Schema:
    """The service closes every object, so a map with names of the model's choosing could only come back empty."""
    extra = node.get("additionalProperties", not node.get("properties"))
    if has_type(node, "object") and (extra is not False or node.get("patternProperties")):
        raise ValueError("it has an object with open names")
    return node


def _part(part: str | EncodedImage) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image", "source": {"type": "base64", "media_type": part.mime, "data": part.base64}}


def find_models(settings: Settings) -> Iterator[Model]:
    yield AnthropicModel(
        settings=settings,
        backend="anthropic",
        name=settings.anthropic_model or DEFAULT_MODEL,
        key=failures.required_key(settings.anthropic_api_key, "ANTHROPIC_API_KEY"),
        address=service_address(settings.anthropic_base_url, "ANTHROPIC_BASE_URL", DEFAULT_URL),
    )
