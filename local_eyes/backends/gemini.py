"""The Gemini API, which serves Gemma as well."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from local_eyes.backends import failures
from local_eyes.backends.address import service_address
from local_eyes.backends.contract import (
    HOSTED_CONTEXT_TOKENS,
    THINKING_TOKENS,
    ChatRequest,
    Model,
    ReplyChunk,
    Schema,
    Stop,
)
from local_eyes.backends.dialects import bare_reference, rewrite, without
from local_eyes.settings import Settings

if TYPE_CHECKING:
    from google.genai import types

DEFAULT_URL = "https://generativelanguage.googleapis.com"
API_VERSION = "v1beta"  # The SDK's default, v1, lacks the "-latest" aliases, and Google's Gemma examples avoid it.
# Gemini unrolls a bounded list, and refuses the schema when that gets large (googleapis/python-genai#2170).
MAX_ENFORCED_ITEMS = 12
# Gemma may take 16,000 tokens a minute, so a larger request never passes. This allows about 14,000 bytes of material,
# which fit even when each is a token, as in a table of figures.
GEMMA_CONTEXT_TOKENS = 11_000

# Every other reason (SAFETY, RECITATION and a dozen more) means that the reply was withheld.
_STOPS: dict[str, Stop] = {"STOP": "done", "MAX_TOKENS": "truncated"}


@dataclass(frozen=True, kw_only=True)
class GeminiModel(Model):
    key: str = field(repr=False)

    def stream(self, request: ChatRequest) -> Generator[ReplyChunk, None, None]:
        from google import genai
        from google.genai import errors, types

        from local_eyes.backends.transport import connection

        # Gemma 3 refuses a system instruction along with the schema, so both are dropped together.
        parts = [
            types.Part(text=part)
            if isinstance(part, str)
            else types.Part.from_bytes(data=part.data, mime_type=part.mime)
            for part in (request.parts if request.enforce else [request.system, *request.parts])
        ]
        with connection(self, {"x-goog-api-key": self.key}) as http:
            timeout_ms = max(1, round(1000 * self.settings.model_timeout))
            # Everything is spelled out, or the environment could redirect the SDK to Vertex, another host or a file.
            client = genai.Client(
                api_key=self.key,
                vertexai=False,
                debug_config=genai.client.DebugConfig(client_mode=None),
                http_options=types.HttpOptions(
                    base_url=self.url, api_version=API_VERSION, timeout=timeout_ms, httpx_client=http
                ),
            )
            try:
                for response in client.models.generate_content_stream(
                    model=self.name, contents=types.Content(role="user", parts=parts), config=self._config(request)
                ):
                    yield from _chunks(response)
            except errors.APIError as error:
                details = _details(error.details)
                # A spent daily quota suggests a wait of seconds, as the minute's does.
                if any("PerDay" in item.get("quotaId", "") for part in details for item in part.get("violations", [])):
                    raise failures.daily_quota_spent(self) from None
                delay = next((part["retryDelay"] for part in details if "retryDelay" in part), None)
                raise failures.refused(self, error.code or 200, error.message or error.status, delay) from None

    def _config(self, request: ChatRequest) -> "types.GenerateContentConfig":
        from google.genai import types

        config = types.GenerateContentConfig(
            temperature=request.temperature,
            max_output_tokens=request.reply_tokens + THINKING_TOKENS,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        if "gemma-4" in self.name:
            config.thinking_config = types.ThinkingConfig(thinking_level=types.ThinkingLevel.MINIMAL)
        if request.enforce:
            config.system_instruction = request.system
            config.response_mime_type = "application/json"
            config.response_json_schema = rewrite(request.schema, _dialect)
        return config


def _dialect(node: Schema) -> Schema:
    if "const" in node:
        node["enum"] = [node["const"]]
    if node.get("maxItems", 0) > MAX_ENFORCED_ITEMS:
        del node["maxItems"]
    return bare_reference(without(node, "const", "default", "minLength", "maxLength", "pattern"))


def _chunks(response: "types.GenerateContentResponse") -> Iterator[ReplyChunk]:
    if response.prompt_feedback and response.prompt_feedback.block_reason:
        yield ReplyChunk(stop="blocked", reason=response.prompt_feedback.block_reason.value)
    for candidate in response.candidates or []:
        for part in (candidate.content and candidate.content.parts) or []:
            yield ReplyChunk(reasoning=part.text or "") if part.thought else ReplyChunk(part.text or "")
        if reason := candidate.finish_reason:
            yield ReplyChunk(stop=_STOPS.get(reason.value, "blocked"), reason=reason.value)


def _details(body: Any) -> list[dict[str, Any]]:
    error = body.get("error") if isinstance(body, dict) else None
    return error.get("details", []) if isinstance(error, dict) else []


def find_models(settings: Settings) -> Iterator[Model]:
    yield GeminiModel(
        settings=settings,
        backend="gemini",
        name=settings.gemini_model,
        key=failures.required_key(settings.gemini_api_key, "GEMINI_API_KEY"),
        address=service_address(settings.gemini_base_url, "GEMINI_BASE_URL", DEFAULT_URL),
        context_tokens=GEMMA_CONTEXT_TOKENS if "gemma" in settings.gemini_model else HOSTED_CONTEXT_TOKENS,
    )
