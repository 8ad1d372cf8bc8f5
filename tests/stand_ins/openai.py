from base64 import b64decode

from tests.stand_ins.script import Chat
from tests.stand_ins.server import StandIn


class OpenAI(StandIn):
    """A self-hosted server with OpenAI's protocol. Setting `props` makes it llama.cpp's."""

    def __init__(self, model="local-vision", **options):
        self.models = [{"id": model, "object": "model"}]
        self.props = None
        super().__init__(**options)

    @property
    def environment(self):
        return {"LOCAL_EYES_BACKEND": "openai", "OPENAI_BASE_URL": f"{self.url}/v1"}

    def look_up(self, path, body):
        return {"/v1/models": {"object": "list", "data": self.models}, "/props": self.props}.get(path)

    def read_chat(self, path, body):
        if path != "/v1/chat/completions":
            return None
        system, user = body["messages"]
        text = "\n".join([system["content"], *(part["text"] for part in user["content"] if part["type"] == "text")])
        urls = [part["image_url"]["url"] for part in user["content"] if part["type"] == "image_url"]
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        return Chat(body, text, [b64decode(url.partition(";base64,")[2]) for url in urls], schema)

    def error_body(self, refusal):
        return {"error": {"message": refusal.message, "type": "error", "code": refusal.code or refusal.status}}

    def opening(self):
        return [_chunk({"role": "assistant", "content": None})]

    def text_event(self, text):
        return _chunk({"content": text})

    def reasoning_event(self, text):
        return _chunk({"reasoning_content": text})

    def closing(self, reply):
        return [_chunk({}, {"done": "stop", "truncated": "length", "blocked": "content_filter"}[reply.stop]), "[DONE]"]


class OpenRouter(OpenAI):
    key = "sk-or-stand-in-secret"

    @property
    def environment(self):
        return {
            "LOCAL_EYES_BACKEND": "openrouter",
            "OPENROUTER_BASE_URL": f"{self.url}/v1",
            "OPENROUTER_API_KEY": self.key,
        }

    def reasoning_event(self, text):
        return _chunk({"reasoning": text})


def _chunk(delta, finish_reason=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": [choice]}
