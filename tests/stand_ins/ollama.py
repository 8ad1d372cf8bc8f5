import hashlib
import json
from base64 import b64decode

from tests.stand_ins.script import Chat
from tests.stand_ins.server import StandIn


class Ollama(StandIn):
    stream_type = "application/x-ndjson"

    def __init__(self, model="gemma4:e4b", **options):
        self.version = "0.24.0"
        self.models = {}
        self.loaded = {}  # The context size of each model in memory.
        if model:
            self.install(model)
        super().__init__(**options)

    def install(self, name, capabilities=("completion", "vision"), context=131072, weights="", **shown):
        """Other `weights` give another digest."""
        self.models[name] = {
            "digest": hashlib.sha256((name + weights).encode()).hexdigest(),
            "capabilities": list(capabilities),
            "model_info": {"general.architecture": "gemma4", "gemma4.context_length": context},
            **shown,
        }

    @property
    def environment(self):
        return {"LOCAL_EYES_BACKEND": "ollama", "OLLAMA_HOST": self.url}

    def look_up(self, path, body):
        listed = [{"name": name, "model": name, "digest": model["digest"]} for name, model in self.models.items()]
        running = [{"name": name, "model": name, "context_length": size} for name, size in list(self.loaded.items())]
        return {
            "/api/version": {"version": self.version},
            "/api/tags": {"models": listed},
            "/api/ps": {"models": running},
            "/api/show": self.models.get(body.get("model")),
        }.get(path)

    def read_chat(self, path, body):
        if path != "/api/chat" or body["model"] not in self.models:
            return None
        self.loaded[body["model"]] = (body.get("options") or {}).get("num_ctx", 4096)
        text = "\n".join(message.get("content", "") for message in body["messages"])
        images = [b64decode(image) for message in body["messages"] for image in message.get("images") or []]
        return Chat(body, text, images, body.get("format"))

    def frame(self, event):
        return json.dumps(event, ensure_ascii=False) + "\n"

    def error_body(self, refusal):
        return {"error": refusal.message}

    def text_event(self, text, **more):
        return {"model": "stand-in", "message": {"role": "assistant", "content": text, **more}, "done": False}

    def reasoning_event(self, text):
        return self.text_event("", thinking=text)

    def closing(self, reply):
        return [self.whole(reply, "")]

    def whole(self, reply, text):
        reason = {"done": "stop", "truncated": "length"}[reply.stop]
        return self.text_event(text, tool_calls=reply.tool_calls) | {"done": True, "done_reason": reason}
