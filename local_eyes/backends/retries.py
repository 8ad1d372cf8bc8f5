"""How long to wait before a refused request is sent again."""

from local_eyes.errors import LocalEyesError

BUSY_WAITS_S = (1.0, 3.0, 9.0)  # For a busy server that suggests no wait.
FAULT_WAITS_S = (1.0, 3.0)
MAX_SUGGESTED_WAITS = 5
# Quotas are counted by the minute, and a longer wait means another kind. Over MCP, the deadline answers meanwhile.
MAX_WAIT_S = 65.0
MAX_TOTAL_WAIT_S = 2 * MAX_WAIT_S


class ServerFaultError(LocalEyesError):
    """HTTP 500, 502 or 504, which usually passes."""


class QuotaSpentError(LocalEyesError):
    """No wait within a call will help."""


def wait_before_retry(error: LocalEyesError, earlier: list[float]) -> float | None:
    """Seconds, given this request's `earlier` waits. None: give up."""
    waits: tuple[float, ...]
    if isinstance(error, ServerFaultError):
        waits = FAULT_WAITS_S
    elif error.code != "rate_limited" or isinstance(error, QuotaSpentError):
        return None
    elif (suggested := error.details.get("retry_after")) is None:
        waits = BUSY_WAITS_S
    else:
        # Servers round their suggestion down, so one that has been waited out can be followed by "0 seconds".
        wait = max(float(suggested), BUSY_WAITS_S[0] if any(earlier) else 0)
        is_short_enough = wait <= MAX_WAIT_S and sum(earlier) + wait <= MAX_TOTAL_WAIT_S
        return wait if is_short_enough and len(earlier) < MAX_SUGGESTED_WAITS else None
    return waits[len(earlier)] if len(earlier) < len(waits) else None
