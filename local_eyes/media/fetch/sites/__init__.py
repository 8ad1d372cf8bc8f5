"""The video on a page of a video site, through yt-dlp. Importing this package needs the `sites` extra."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import httpx2

from local_eyes.errors import LocalEyesError
from local_eyes.media.fetch.saving import OnProgress
from local_eyes.media.fetch.sites.formats import Info, choose_formats, choose_subtitles
from local_eyes.media.fetch.sites.mux import mux
from local_eyes.media.fetch.sites.session import PROTOCOLS, Session, is_known
from local_eyes.media.fetch.urls import label_of
from local_eyes.media.source import Media, open_file


def fetch_video(
    urls: Sequence[httpx2.URL], allow_private: bool, scratch: Path, progress: OnProgress, sound_only: bool
) -> Media | None:
    """The video of the first URL that yt-dlp knows; None when it knows none."""
    url = next(filter(is_known, urls), None)
    if url is None:
        return None
    label = label_of(url)
    with Session(allow_private, scratch, progress) as session:
        with session.translated_errors(label):
            video = _single_video(session.describe(url), session, label)
            formats = choose_formats(video, PROTOCOLS, sound_only, label)
            tracks = session.download(video, formats)
        subtitles = _save_subtitles(session, video, formats[-1], scratch)
    media = open_file(mux(*tracks) if len(tracks) > 1 else tracks[0], "recording", label)
    if not subtitles:
        return media
    # Results depend on the subtitles too, which a site may correct later.
    digest = hashlib.sha256(f"{media.digest}{subtitles[1]}".encode() + subtitles[0].read_bytes()).hexdigest()
    return replace(media, digest=digest, subtitles=subtitles)


def _single_video(info: Info, session: Session, label: str) -> Info:
    # A post that holds one video is a list of one.
    if len(entries := info.get("entries") or []) == 1:
        info = entries[0] if "formats" in entries[0] else session.resolve(entries[0])
    if "entries" in info:
        raise LocalEyesError(
            "unsupported_media", f"{label} is a playlist or a channel, not one video.", "Pass the page of one video."
        )
    if info.get("is_live"):
        raise LocalEyesError(
            "unsupported_media", f"{label} is a live stream.", "Call again when it has ended, or pass a recording."
        )
    return info


def _save_subtitles(session: Session, video: Info, sound: Info, folder: Path) -> tuple[Path, str] | None:
    if not (chosen := choose_subtitles(video, sound)):
        return None
    track, language = chosen
    try:
        with session.translated_errors("The subtitles"):
            data = track["data"].encode() if track.get("data") else session.read(track, video)
    except LocalEyesError:
        return None  # the speech can still be heard
    if b"-->" not in data:
        return None
    path = folder / f"subtitles.{track['ext']}"
    path.write_bytes(data)
    return path, language
