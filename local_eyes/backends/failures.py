"""The errors that all backends share. Whatever a server said passes through `quote`, so that no key gets out."""

import re

from pydantic import SecretStr

from local_eyes.backends.contract import Model, SchemaRefusedError
from local_eyes.backends.retries import QuotaSpentError, ServerFaultError
from local_eyes.errors import LocalEyesError
from local_eyes.settings import Settings

MAX_QUOTE_CHARS = 300  # Enough for a server's message, too little for its error page.
BUSY_STATUSES = (429, 503, 529)
FAULT_STATUSES = (500, 502, 504)
PAYMENT_REQUIRED = 402
WITHOUT_A_MODEL = "read_ui, extract_text and the other measuring tools work with use_model=false."

_OVERFLOW = re.compile(
    r"(exceed\w*|greater than|longer than) .{0,30}(context|model length)|maximum context length"
    r"|context length of only|(prompt|input) is too long|input token count",
    re.IGNORECASE,
)
_ABOUT_SCHEMA = re.compile(
    r"schema|response.format|output.config|grammar|json mode|developer instruction|vocabulary required"
    # The last is all that Gemini says of a schema that is too complex for it.
    r"|requested parameters|^request contains an invalid argument",
    re.IGNORECASE,
)


def quote(settings: Settings, said: object) -> str:
    text = str(said)
    for secret in settings.secrets():
        # As a whole word only: local servers are given dummy keys such as "x".
        text = re.sub(rf"(?<![A-Za-z]){re.escape(secret.strip() or secret)}(?![A-Za-z])", "[hidden]", text)
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:MAX_QUOTE_CHARS].rstrip(".")


def required_key(key: SecretStr | None, variable: str) -> str:
    value = key.get_secret_value().strip() if key else ""
    if not value:
        raise LocalEyesError("model_unavailable", f"{variable} is not set.", f"Set {variable}. {WITHOUT_A_MODEL}")
    if not (value.isascii() and value.isprintable()):
        raise LocalEyesError("bad_setting", f"{variable} holds characters that no key has.", "Copy the key again.")
    return value


def refused(model: Model, status: int, said: object, retry_after: str | None = None) -> Exception:
    """The error for an HTTP status, or for an error that arrived inside a stream."""
    text, prefix = quote(model.settings, said), model.backend.upper()
    if status in (401, 403) or (status == 400 and "api key" in text.lower()):
        # These messages often hold part of the key, so they are left out.
        message = f"{model.url} refused the credentials (HTTP {status})."
        return LocalEyesError("model_unavailable", message, f"Check {prefix}_API_KEY and its access to {model.name}.")
    if status == PAYMENT_REQUIRED or (status == 400 and "credit balance" in text):
        return LocalEyesError(
            "model_unavailable",
            f"The account at {model.url} has no credit left: {text}.",
            f"Calling again will not help. Ask the user to add credit, or use another backend. {WITHOUT_A_MODEL}",
        )
    if status in BUSY_STATUSES:
        seconds = re.fullmatch(r"(\d+(?:\.\d+)?)s?", retry_after or "")
        return LocalEyesError(
            "rate_limited",
            f"{model.name} is rate-limited or overloaded (HTTP {status}): {text}.",
            f"Call again in {seconds[1] if seconds else 60} seconds. {WITHOUT_A_MODEL}",
            {"retry_after": float(seconds[1])} if seconds else None,
        )
    if status == 413 or _OVERFLOW.search(text):
        return overflow(model, text)
    if _ABOUT_SCHEMA.search(text):
        return SchemaRefusedError(text)
    fix = f"Set {prefix}_MODEL to a vision model that it serves." if status == 404 else "Call again."
    message = f"{model.name} at {model.url} failed{f' (HTTP {status})' if status >= 300 else ''}: {text}."
    kind = ServerFaultError if status in FAULT_STATUSES else LocalEyesError
    return kind("model_unavailable", message, f"{fix} {WITHOUT_A_MODEL}")


def daily_quota_spent(model: Model) -> LocalEyesError:
    return QuotaSpentError(
        "rate_limited",
        f"Today's quota for {model.name} is used up.",
        f"Call again tomorrow, or use another model or backend. {WITHOUT_A_MODEL}",
    )


def overflow(model: Model, detail: str) -> LocalEyesError:
    return LocalEyesError(
        "context_overflow",
        f"The request does not fit the context of {model.name}: {detail}.",
        "Ask about less at a time (a region, fewer pictures or pages), or serve the model with a larger context.",
    )


def stalled(model: Model) -> LocalEyesError:
    return LocalEyesError(
        "model_unavailable",
        f"{model.name} at {model.url} sent nothing for {model.settings.model_timeout:g} seconds.",
        f"Call again; raise LOCAL_EYES_MODEL_TIMEOUT if the model is only slow. {WITHOUT_A_MODEL}",
    )


def broke_off(model: Model, cause: object) -> LocalEyesError:
    return LocalEyesError(
        "model_unavailable",
        f"The connection to {model.url} failed before {model.name} finished its reply: {quote(model.settings, cause)}.",
        f"Check that the server is running, then call again. {WITHOUT_A_MODEL}",
    )
