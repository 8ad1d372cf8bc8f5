"""Which of a video's formats and subtitles to take."""

import re
from collections.abc import Collection
from typing import Any

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.saving import over_limit
from local_eyes.media.source import MAX_DOWNLOAD_BYTES

Info = dict[str, Any]

# Sizes are mostly estimates from a bit rate, so a choice leaves this share of the limit free.
_SIZE_MARGIN = 0.1


def choose_formats(video: Info, protocols: Collection[str], sound_only: bool, label: str) -> list[Info]:
    """The best that fits the limit: one format, or a picture and then its sound."""
    listed = reversed(video.get("formats") or [video])  # yt-dlp puts the best last
    usable = [entry for entry in listed if entry.get("protocol") in protocols and not entry.get("has_drm")]
    sounds = [entry for entry in usable if _lacks(entry, "vcodec") and not _lacks(entry, "acodec")]
    pictures = [entry for entry in usable if not _lacks(entry, "vcodec")]
    with_sound = [entry for entry in pictures if not _lacks(entry, "acodec")]
    if sound_only and (sounds or with_sound):
        choices = [[entry] for entry in sounds or with_sound[::-1]]
    elif sounds:
        choices = [[entry, sounds[0]] if _lacks(entry, "acodec") else [entry] for entry in pictures] or [sounds[:1]]
    else:
        choices = [[entry] for entry in with_sound or pictures]
    if not choices:
        raise LocalEyesError(
            "unsupported_media",
            f"{label} offers its video only in protected or streaming forms that cannot be saved.",
            "Record or save it another way and pass the file's path.",
        )
    for choice in choices:
        if sum(estimated_size(entry, video) for entry in choice) <= MAX_DOWNLOAD_BYTES * (1 - _SIZE_MARGIN):
            return choice
    raise over_limit(f"The smallest version of {label}", MAX_DOWNLOAD_BYTES)


def estimated_size(entry: Info, video: Info) -> float:
    """In bytes; 0 when the site gives no hint."""
    from_rate = (entry.get("tbr") or 0) * 1000 / 8 * (video.get("duration") or 0)
    return float(entry.get("filesize") or entry.get("filesize_approx") or from_rate)


def choose_subtitles(video: Info, sound: Info) -> tuple[Info, str] | None:
    """A track in the spoken language, and that language. A translation is not what was said."""
    written = _readable(video.get("subtitles"), ("srt", "vtt"))
    # As WebVTT, automatic captions roll: each line comes two or three times.
    automatic = _readable(video.get("automatic_captions"), ("srt",))
    # YouTube lists machine translations into every language, and marks the original.
    originals = {name: track for name, track in automatic.items() if name.endswith("-orig")}
    spoken = sound.get("language") or video.get("language") or next(iter(originals), None)
    if not spoken and len({_language(name) for name in written}) == 1:
        spoken = next(iter(written))
    for name, track in [*written.items(), *originals.items(), *automatic.items()]:
        if spoken and _language(name) == _language(spoken):
            return track, _language(name)
    return None


def _readable(languages: dict[str, list[Info]] | None, extensions: tuple[str, ...]) -> dict[str, Info]:
    return {
        name: track
        for name, tracks in (languages or {}).items()
        for track in tracks
        if track.get("ext") in extensions and track.get("protocol") in (None, "http", "https")
    }


def _language(tag: str) -> str:
    """`en` from `en-US` or `en-orig`, and `zh` from Bilibili's `ai-zh`."""
    return re.split(r"[^a-z]", tag.lower().removeprefix("ai-"))[0]


def _lacks(entry: Info, codec: str) -> bool:
    """A codec that is merely unknown is None."""
    return bool(entry.get(codec) == "none")
