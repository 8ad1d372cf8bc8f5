"""From a source that is not a path to a local file. Each kind of source loads its libraries only when it is used."""

from pathlib import Path

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.saving import OnProgress, byte_limit
from local_eyes.media.source import LIVE_SOURCES, Kind, Media, is_data_url, open_file
from local_eyes.settings import Settings


def fetch(
    source: str,
    kind: Kind,
    settings: Settings,
    *,
    over_mcp: bool,
    scratch: Path,
    progress: OnProgress,
    sound_only: bool = False,
) -> Media:
    """`scratch` is an empty folder that outlives the result. `sound_only` spares a video site's picture."""
    if source == "-":
        from local_eyes.media.fetch.inline import save_standard_input

        if over_mcp:
            raise LocalEyesError(
                "not_allowed", "`-` reads standard input, which MCP does not have.", "Pass a path or a `data:` URL."
            )
        return open_file(save_standard_input(scratch, byte_limit(kind)), kind, "standard input")
    if source in LIVE_SOURCES:
        return _from_desktop(source, kind, settings, over_mcp, scratch)
    if is_data_url(source):
        from local_eyes.media.fetch.inline import save_data_url

        return open_file(save_data_url(source, scratch, byte_limit(kind)), kind, "data: URL")

    from local_eyes.media.fetch.web import fetch_url

    return fetch_url(source, kind, settings, scratch, progress, sound_only=sound_only)


def _from_desktop(source: str, kind: Kind, settings: Settings, over_mcp: bool, scratch: Path) -> Media:
    if settings.root:
        raise LocalEyesError(
            "not_allowed",
            f"`{source}` is switched off, because LOCAL_EYES_ROOT confines Local Eyes to one folder.",
            f"Save the picture in {settings.root} and pass that path.",
        )
    if source == "clipboard":
        from local_eyes.media.fetch.clipboard import open_clipboard

        return open_clipboard(kind, scratch, only_picture=over_mcp)
    if source == "latest":
        from local_eyes.media.fetch.screenshots import latest_screenshot

        return open_file(latest_screenshot(only_recent=over_mcp), kind)
    if over_mcp and not settings.allow_screen:
        raise LocalEyesError(
            "not_allowed",
            "Capturing the screen over MCP is switched off.",
            "Ask the user to take a screenshot and pass `latest`, or to start the server with "
            "LOCAL_EYES_ALLOW_SCREEN=1.",
        )
    from local_eyes.media.fetch.screen import capture_screen

    return open_file(capture_screen(scratch), kind, "screen")
