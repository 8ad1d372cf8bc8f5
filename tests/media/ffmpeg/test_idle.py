import numpy as np
import pytest
from PIL import Image

from local_eyes import analyze_video
from local_eyes.engines.video.model import GreyFrame, Thumbnail
from local_eyes.media.ffmpeg import Window, idle, probe
from local_eyes.media.ffmpeg.frames import decode_frames
from local_eyes.media.ffmpeg.idle import IdlePlan, plan_idle
from tests.videos import ffmpeg, film, page, pointer, scenery, toast

SIZE = (1280, 720)
X264 = ["-preset", "veryfast", "-crf", "28", "-g", "61", "-sc_threshold", "0"]
CUT, GLIMPSE = 61 / 30, 49 / 30


def desktop(time):
    """A pointer that keeps moving, a toast of one frame, and a new page between two samples."""
    window = page("settings" if time < CUT else "billing")
    screen = Image.new("RGB", SIZE, "white")
    screen.paste((toast(window, "Saved to your drafts") if time == GLIMPSE else window).resize((960, 544)))
    return pointer(screen, 1000 + 30 * time, 600)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    return film(tmp_path_factory.mktemp("idle") / "desktop.mp4", desktop, 3, *X264, fps=30)


def pictures(recording, window, fps, plan):
    warnings = []
    frames = list(decode_frames(recording, window, fps, warnings.append, plan))
    assert not warnings
    samples = {frame.time: frame.grey.tobytes() for frame in frames if isinstance(frame, GreyFrame)}
    return samples, {frame.time: frame.planes.tobytes() for frame in frames if isinstance(frame, Thumbnail)}


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".flv"])
@pytest.mark.parametrize(("window", "fps"), [(Window(0, 3), 10), (Window(1.72, 2.9), 7)])
def test_what_is_decoded_outside_idle_stretches_is_the_same(recorded, tmp_path, suffix, window, fps):
    recording = probe(ffmpeg("-i", recorded, "-c", "copy", tmp_path / f"copy{suffix}"))
    plan = plan_idle(recording, window, fps)
    samples, thumbnails = pictures(recording, window, fps, plan)
    all_samples, all_thumbnails = pictures(recording, window, fps, None)
    assert plan.dropped
    assert thumbnails.items() < all_thumbnails.items()
    assert np.diff(list(thumbnails)).max() <= idle.THUMBNAIL_GAP_SECONDS + idle.MAX_GAP_SECONDS
    for tick, (time, sample) in enumerate(all_samples.items()):
        assert (time in samples) == plan.is_sampled(tick)
        assert tick in plan.idle_ticks or samples[time] == sample


def test_a_frame_with_something_new_is_decoded(recorded):
    recording, window = probe(recorded), Window(0, 3)
    _, thumbnails = pictures(recording, window, 1, plan_idle(recording, window, 1))
    assert {round(time, 3) for time in (GLIMPSE, CUT)} <= thumbnails.keys()


def test_the_cut_keeps_its_frame_and_idle_frames_count_as_examined(recorded):
    result = analyze_video(recorded, mode="text", fps=0.1)
    assert [scene.start for scene in result.scenes] == [0, round(CUT, 3)]
    assert result.coverage.frames_examined == 90


def test_no_frame_is_idle_in_footage_in_interlaced_video_or_when_all_are_sampled(recorded, tmp_path):
    pan = film(tmp_path / "pan.mp4", lambda time: scenery(1, time).resize(SIZE), 1, *X264, fps=30)
    fields = ffmpeg("-i", recorded, "-t", 1, *X264, "-vf", "setfield=tff", "-flags", "+ildct", tmp_path / "fields.mkv")
    for path, fps in ((pan, 10), (fields, 10), (recorded, 30)):
        assert not plan_idle(probe(path), Window(0, 1), fps).dropped


def test_the_longest_choice_fits_a_windows_command_line_and_ffmpeg_takes_it(recorded):
    recording = probe(recorded)
    ticks = range(idle.MAX_TICKS)
    full = IdlePlan(range(idle.MAX_FRAMES), ticks, 2)
    assert len("".join([*full.input_options(recording), full.sample_filter(), full.thumbnail_filter(10)])) < 30_000
    samples, _ = pictures(recording, Window(0, 3), 10, IdlePlan(range(100, idle.MAX_FRAMES), ticks, 2))
    assert list(samples) == [tick / 10 for tick in range(0, 30, 2)]
