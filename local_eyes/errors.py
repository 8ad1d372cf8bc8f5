"""The one failure type, and its stable codes."""

from typing import Any, Literal

Code = Literal[
    "bad_argument",
    "bad_setting",
    "not_found",
    "not_allowed",
    "unsupported_media",
    "damaged_media",
    "too_large",
    "wrong_password",
    "download_failed",
    "capture_failed",
    "search_failed",
    "write_failed",
    "missing_extra",
    "missing_value",
    "model_unavailable",
    "model_blind",
    "rate_limited",
    "context_overflow",
    "invalid_reply",
    "reply_blocked",
    "reply_truncated",
    "busy",
    "stale_cursor",
    "crashed",
    "cancelled",
    "internal",
]

# Anything shorter is a dummy for a local server, and blanking it would garble ordinary words.
_SHORTEST_SECRET = 8

# Only an echo of a huge argument makes a message longer, and it would not fit a client's page.
_MAX_MESSAGE_CHARS = 1500


class LocalEyesError(Exception):
    """A failure with a stable `code`, a `message` that names the cause and a `fix` that an agent can act on alone."""

    def __init__(self, code: Code, message: str, fix: str, details: dict[str, Any] | None = None) -> None:
        if len(message) > _MAX_MESSAGE_CHARS:
            kept = _MAX_MESSAGE_CHARS // 2 - 1
            message = f"{message[:kept]}…{message[-kept:]}"
        # Passing everything up lets the error be pickled back from a worker process.
        super().__init__(code, message, fix, details)
        self.code = code
        self.message = message
        self.fix = fix
        self.details = details or {}

    def __str__(self) -> str:
        return f"{self.message} {self.fix}"

    def as_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message, "fix": self.fix, **self.details}

    def without(self, secrets: list[str]) -> "LocalEyesError":
        """The same error with keys blanked: services quote them in their complaints."""
        message, fix = self.message, self.fix
        for secret in secrets:
            if len(secret) >= _SHORTEST_SECRET:
                message, fix = message.replace(secret, "[hidden]"), fix.replace(secret, "[hidden]")
        return LocalEyesError(self.code, message, fix, self.details)
