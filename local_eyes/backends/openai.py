"""OpenAI, and the servers that speak its chat protocol: LM Studio, vLLM and llama.cpp."""

import hashlib
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from local_eyes.backends import failures
from local_eyes.backends.address import service_address
from local_eyes.backends.contract import (
    THINKING_TOKENS,
    Address,
    ChatRequest,
    EncodedImage,
    Model,
    ReplyChunk,
    Schema,
    Stop,
)
from local_eyes.backends.dialects import bare_reference, for_grammar, has_type, rewrite, without
from local_eyes.backends.probe import probe, probe_optional
from local_eyes.errors import LocalEyesError
from local_eyes.settings import Settings

DEFAULT_URL = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-5.4-mini"
ASSUMED_CONTEXT_TOKENS = 4096  # LM Studio's default, for a server that does not tell.
MAX_NAMED_MODELS = 10

_STOPS: dict[str, Stop] = {"length": "truncated", "content_filter": "blocked"}


@dataclass(frozen=True, kw_only=True)
class ChatModel(Model):
    key: str | None = field(repr=False)

    def options(self, request: ChatRequest) -> dict[str, Any]:
        """Hosted reasoning models refuse a temperature."""
        return {"max_completion_tokens": request.reply_tokens + THINKING_TOKENS}

    def dialect(self, schema: Schema) -> Schema:
        """Strict mode takes only closed objects whose properties are all required."""
        loose = []

        def change(node: Schema) -> Schema:
            if has_type(node, "object"):
                node.setdefault("additionalProperties", False if node.get("properties") else {})
                optional = node.get("properties", {}).keys() - node.get("required", ())
                if optional or node["additionalProperties"] is not False:
                    loose.append(node)
            return bare_reference(without(node, "default"))

        return {"schema": rewrite(schema, change), "strict": not loose}

    def stream(self, request: ChatRequest) -> Generator[ReplyChunk, None, None]:
        import openai

        from local_eyes.backends.transport import connection, connection_error

        options = self.options(request)
        if request.enforce:
            described = {"name": "reply", **self.dialect(request.schema)}
            options["response_format"] = {"type": "json_schema", "json_schema": described}
        messages: list[Any] = [
            {"role": "system", "content": request.system},
            {"role": "user", "content": [_part(part) for part in request.parts]},
        ]
        with connection(self, {"authorization": f"Bearer {self.key}"} if self.key else {}) as http:
            client = openai.OpenAI(
                api_key=self.key or "none", base_url=self.url, http_client=http, timeout=http.timeout, max_retries=0
            )
            try:
                for event in client.chat.completions.create(model=self.name, messages=messages, stream=True, **options):
                    yield from map(_chunk, event.choices or [])
            except openai.APIStatusError as error:
                said, retry_after = _message(error.body) or error.message, error.response.headers.get("retry-after")
                # OpenAI reports an empty account as a rate limit.
                status = failures.PAYMENT_REQUIRED if error.code == "insufficient_quota" else error.status_code
                raise failures.refused(self, status, said, retry_after) from None
            except openai.APIConnectionError as error:
                raise connection_error(self, error) from None
            except openai.APIError as error:
                status = int(str(error.code)) if str(error.code).isdecimal() else 200
                raise failures.refused(self, status, error.message) from None


@dataclass(frozen=True, kw_only=True)
class SelfHostedModel(ChatModel):
    server_kind: str

    def options(self, request: ChatRequest) -> dict[str, Any]:
        """No token limit: vLLM refuses one that is over what its context has left. The reader enforces its own."""
        options: dict[str, Any] = {} if self.address.public else {"temperature": request.temperature}
        if self.server_kind in ("llamacpp", "vllm"):
            options["extra_body"] = {"chat_template_kwargs": {"enable_thinking": False}}
        return options

    def dialect(self, schema: Schema) -> Schema:
        return super().dialect(rewrite(schema, for_grammar))


def _part(part: str | EncodedImage) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image_url", "image_url": {"url": f"data:{part.mime};base64,{part.base64}"}}


def _chunk(choice: Any) -> ReplyChunk:
    delta = choice.delta.to_dict(warnings=False) if choice.delta else {}
    if delta.get("refusal"):
        return ReplyChunk(stop="blocked", reason="refusal")
    reasoning = delta.get("reasoning_content") or delta.get("reasoning") or ""
    reason = choice.finish_reason or ""
    return ReplyChunk(delta.get("content") or "", reasoning, _STOPS.get(reason, "done") if reason else None, reason)


def _message(body: object) -> object:
    return body.get("message") if isinstance(body, dict) else body


def find_models(settings: Settings) -> Iterator[Model]:
    address = service_address(settings.openai_base_url, "OPENAI_BASE_URL", DEFAULT_URL)
    hosted = (urlsplit(address.url).hostname or "").endswith(".openai.com")
    key = (
        failures.required_key(settings.openai_api_key, "OPENAI_API_KEY") if hosted or settings.openai_api_key else None
    )
    if hosted:
        name = settings.openai_model or DEFAULT_MODEL
        yield ChatModel(settings=settings, backend="openai", name=name, address=address, key=key)
        return
    try:
        yield _self_hosted(settings, address, key)
    except OSError as error:
        raise LocalEyesError(
            "model_unavailable",
            f"The server at {address.url} does not list its models ({error.strerror or error}).",
            "Start it, and check OPENAI_BASE_URL, which usually ends in /v1, and OPENAI_API_KEY if it wants a key.",
        ) from None


def _self_hosted(settings: Settings, address: Address, key: str | None) -> Model:
    name = settings.openai_model
    entry: dict[str, Any] = {}
    if not (name and address.public):
        listed = (probe_optional if name else probe)(settings, address, "/models", key=key).get("data") or []
        offered = {item["id"]: item for item in listed if "embed" not in item["id"].lower()}
        if not name and len(offered) != 1:
            # Trying each in turn would make the server load them all.
            names = failures.quote(settings, ", ".join(list(offered)[:MAX_NAMED_MODELS]))
            fix = f"Set OPENAI_MODEL to a vision model among: {names}." if offered else "Load a vision model in it."
            raise LocalEyesError("model_unavailable", f"The server at {address.url} offers {len(offered)} models.", fix)
        name = name or next(iter(offered))
        # llama.cpp answers to any name with its one model.
        entry = offered.get(name) or (listed[0] if len(listed) == 1 else {})
    server_kind = entry.get("owned_by", "")
    root = replace(address, url=address.url.removesuffix("/v1"))
    props = probe_optional(settings, root, "/props", key=key) if server_kind == "llamacpp" else {}
    if props.get("modalities", {}).get("vision") is False:
        message = f"llama-server runs {name} without vision."
        raise LocalEyesError("model_unavailable", message, "Start it with --mmproj and the model's projector file.")
    weights = [props.get("model_path"), entry.get("root"), *map((entry.get("meta") or {}).get, ("n_params", "size"))]
    context = props.get("default_generation_settings", {}).get("n_ctx") or entry.get("max_model_len")
    return SelfHostedModel(
        settings=settings,
        backend="openai",
        name=name,
        address=address,
        key=key,
        server_kind=server_kind,
        digest=hashlib.sha256(repr(weights).encode()).hexdigest() if any(weights) else "",
        server_version=props.get("build_info", ""),
        context_tokens=min(context or ASSUMED_CONTEXT_TOKENS, Model.context_tokens),
    )
