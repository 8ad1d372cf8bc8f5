"""A screenshot through the desktop portal. On GNOME 49 and later, nothing else may capture the screen."""

import shutil
from pathlib import Path
from secrets import token_hex
from urllib.parse import urlsplit
from urllib.request import url2pathname

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.desktop import HELPER_SECONDS, USE_LATEST

# The first capture asks the user, who needs time to answer.
CONSENT_SECONDS = 45.0

_SERVICE = "org.freedesktop.portal.Desktop"
_OBJECT = "/org/freedesktop/portal/desktop"
_SCREENSHOT = DBusAddress(_OBJECT, _SERVICE, "org.freedesktop.portal.Screenshot")
_GRANTED = 0


def capture_through_portal(path: Path) -> bool:
    """False when this desktop has no such portal. The user's refusal is an error, which nothing else may overrule."""
    try:
        bus = open_dbus_connection("SESSION")
    except (KeyError, OSError, RuntimeError, ValueError):  # no session bus is named, or none answers
        return False
    with bus:
        # The answer may come at once, so we listen before we ask, at the place that the portal will choose.
        token, sender = f"local_eyes_{token_hex(8)}", bus.unique_name.lstrip(":").replace(".", "_")
        answer = MatchRule(type="signal", member="Response", path=f"{_OBJECT}/request/{sender}/{token}")
        options = {"handle_token": ("s", token), "interactive": ("b", False)}
        request = new_method_call(_SCREENSHOT, "Screenshot", "sa{sv}", ("", options))
        with bus.filter(answer) as answers:
            try:
                for message in (message_bus.AddMatch(answer), request):
                    unwrap_msg(bus.send_and_get_reply(message, timeout=HELPER_SECONDS))
            except (DBusErrorResponse, OSError):
                return False
            try:
                status, results = bus.recv_until_filtered(answers, timeout=CONSENT_SECONDS).body
            except OSError:
                status, results = None, {}
    if status != _GRANTED or "uri" not in results:
        raise LocalEyesError(
            "capture_failed",
            "The desktop did not allow a capture of the screen.",
            f"Ask the user to allow it in the desktop's dialog or privacy settings, or to {USE_LATEST}.",
        )
    # The portal saved it among the user's pictures, where it must not pile up.
    shutil.move(url2pathname(urlsplit(results["uri"][1]).path), path)
    return True
