from base64 import urlsafe_b64decode

from tests.stand_ins.script import Chat
from tests.stand_ins.server import StandIn


class Gemini(StandIn):
    key = "AIza-stand-in-secret"

    @property
    def environment(self):
        return {"LOCAL_EYES_BACKEND": "gemini", "GEMINI_BASE_URL": self.url, "GEMINI_API_KEY": self.key}

    def read_chat(self, path, body):
        if not (path.startswith("/v1beta/models/") and path.endswith(":streamGenerateContent?alt=sse")):
            return None
        parts = body.get("systemInstruction", {}).get("parts", []) + body["contents"][0]["parts"]
        text = "\n".join(part["text"] for part in parts if "text" in part)
        images = [urlsafe_b64decode(part["inlineData"]["data"]) for part in parts if "inlineData" in part]
        return Chat(body, text, images, body["generationConfig"].get("responseJsonSchema"))

    def error_body(self, refusal):
        """Gemini gives its suggested delay in the body."""
        delay = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{refusal.retry_after}s"}
        status = {400: "INVALID_ARGUMENT", 429: "RESOURCE_EXHAUSTED"}.get(refusal.status, "UNKNOWN")
        details = [] if refusal.retry_after is None else [delay]
        if refusal.code:
            quota = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": refusal.code}]}
            details.insert(0, quota)
        return {"error": {"code": refusal.status, "message": refusal.message, "status": status, "details": details}}

    def text_event(self, text, **more):
        return {"candidates": [{"content": {"role": "model", "parts": [{"text": text, **more}]}}]}

    def reasoning_event(self, text):
        return self.text_event(text, thought=True)

    def closing(self, reply):
        if reply.stop == "blocked" and reply.content == "":
            return [{"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}]
        reason = {"done": "STOP", "truncated": "MAX_TOKENS", "blocked": "SAFETY"}[reply.stop]
        return [{"candidates": [{"finishReason": reason}]}]
