"""One file from the separate picture and sound that most sites serve."""

from pathlib import Path

from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg.process import Decoder, input_guard


def mux(picture: Path, sound: Path) -> Path:
    """Both files have names of our own choosing, so ffmpeg may be given them."""
    joined = picture.with_name("video.mkv")
    second_input = [*input_guard("file"), "-i", f"file:{sound}"]
    # Without bitexact each file gets a random id, and no result would ever be found in the cache.
    output = ["-map", "0:v:0", "-map", "1:a:0", "-c", "copy", "-fflags", "+bitexact", f"file:{joined}"]
    with Decoder(picture, [*second_input, "-progress", "pipe:1", *output]) as decoder:
        while decoder.read_line():
            pass  # each report shows that it has not stalled
        if not decoder.finish():
            raise LocalEyesError(
                "damaged_media",
                "The picture and the sound that the site sent cannot be joined.",
                "Check that the disk has room and try again, or save the video another way and pass its path.",
            )
    picture.unlink()
    sound.unlink()
    return joined
