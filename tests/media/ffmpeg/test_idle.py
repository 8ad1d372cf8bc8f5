import numpy as np
import pytest
from PIL import Image

from local_eyes import analyze_video
from local_eyes.media.ffmpeg import Window, idle, probe
from local_eyes.media.ffmpeg.frames import Sample, Thumbnail, watch
from local_eyes.media.ffmpeg.idle import dropping, idle_frames
from tests.videos import ffmpeg, film, page, pointer, scenery, toast

SIZE = (1280, 720)
X264 = ["-preset", "veryfast", "-crf", "28", "-g", "45", "-sc_threshold", "0"]
CUT, GLIMPSE = 61 / 30, 31 / 30


def desktop(time):
    """A pointer that keeps moving, a toast of one frame, and a new page between two samples."""
    window = page("settings" if time < CUT else "billing")
    screen = Image.new("RGB", SIZE, "white")
    screen.paste((toast(window, "Saved to your drafts") if time == GLIMPSE else window).resize((960, 544)))
    return pointer(screen, 1000 + 30 * time, 600)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    return film(tmp_path_factory.mktemp("idle") / "desktop.mp4", desktop, 3, *X264, fps=30)


def pictures(recording, window, fps, left_out):
    warnings = []
    frames = list(watch(recording, window, fps, warnings.append, left_out))
    assert not warnings
    samples = {frame.time: frame.grey.tobytes() for frame in frames if isinstance(frame, Sample)}
    return samples, {frame.time: frame.planes.tobytes() for frame in frames if isinstance(frame, Thumbnail)}


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".flv"])
@pytest.mark.parametrize(("window", "fps"), [(Window(0, 3), 10), (Window(1.72, 2.9), 7)])
def test_what_is_decoded_is_the_same_without_the_idle_frames(recorded, tmp_path, suffix, window, fps):
    recording = probe(ffmpeg("-i", recorded, "-c", "copy", tmp_path / f"copy{suffix}"))
    left_out = idle_frames(recording, window, fps)
    samples, thumbnails = pictures(recording, window, fps, left_out)
    all_samples, all_thumbnails = pictures(recording, window, fps, ())
    assert samples == all_samples
    assert thumbnails.items() < all_thumbnails.items()
    assert len(thumbnails) + len(left_out) == len(all_thumbnails)
    assert np.diff(list(thumbnails)).max() <= idle.MAX_GAP_SECONDS


def test_a_frame_with_something_new_is_decoded(recorded):
    recording, window = probe(recorded), Window(0, 3)
    _, thumbnails = pictures(recording, window, 1, idle_frames(recording, window, 1))
    assert {round(time, 3) for time in (GLIMPSE, CUT)} <= thumbnails.keys()


def test_the_cut_keeps_its_frame_and_idle_frames_count_as_examined(recorded):
    result = analyze_video(recorded, mode="text", fps=0.1)
    assert [scene.start for scene in result.scenes] == [0, round(CUT, 3)]
    assert result.coverage.frames_examined == 90


def test_no_frame_is_idle_in_footage_in_interlaced_video_or_when_all_are_sampled(recorded, tmp_path):
    pan = film(tmp_path / "pan.mp4", lambda time: scenery(1, time).resize(SIZE), 1, *X264, fps=30)
    fields = ffmpeg("-i", recorded, "-t", 1, *X264, "-vf", "setfield=tff", "-flags", "+ildct", tmp_path / "fields.mkv")
    for path, fps in ((pan, 10), (fields, 10), (recorded, 30)):
        assert idle_frames(probe(path), Window(0, 1), fps) == []


def test_the_longest_choice_fits_a_windows_command_line_and_ffmpeg_takes_it(recorded):
    recording = probe(recorded)
    assert len(" ".join(dropping(recording, range(idle.MAX_FRAMES)))) < 30_000
    first = idle_frames(recording, Window(0, 3), 10)
    _, thumbnails = pictures(recording, Window(0, 3), 10, [*first, *range(100, idle.MAX_FRAMES)])
    assert len(thumbnails) == 90 - len(first)
