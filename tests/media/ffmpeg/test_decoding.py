import numpy as np
import pytest
from PIL import Image

from local_eyes.engines.speech.model import SAMPLE_RATE
from local_eyes.engines.video.model import GreyFrame, Thumbnail
from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg import Cue, Window, choose_window, probe, subtitle_cues, subtitle_file_cues
from local_eyes.media.ffmpeg.audio import read_audio
from local_eyes.media.ffmpeg.frames import decode_frames, frame_at
from local_eyes.media.ffmpeg.process import Decoder
from tests.videos import ffmpeg, film, number_of, numbered

CONTAINERS = {
    "plain.mp4": ["-g", "20", "-crf", "1", "-preset", "fast"],
    "no-duration.webm": ["-live", "1", "-lossless", "1", "-g", "20", "-pix_fmt", "yuv420p", "-deadline", "realtime"],
    "broadcast.ts": ["-c:v", "libx264", "-g", "20", "-crf", "1", "-pix_fmt", "yuv420p"],
    "old.avi": ["-q", "1"],
    "animated.gif": ["-vf", "format=gray"],
    "animated.apng": [],
    "animated.webp": ["-lossless", "1"],
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_every_container_gives_the_same_frames_at_the_same_times(tmp_path, name):
    recording = probe(numbered(tmp_path / name, *CONTAINERS[name]))
    assert recording.duration == 4
    assert [number_of(frame_at(recording, time)) for time in (0, 1.03, 1.04, 4)] == [0, 25, 26, 99]
    frames = list(decode_frames(recording, Window(1.5, 3), 10))
    assert [frame.time for frame in frames if isinstance(frame, GreyFrame)] == [tick / 10 for tick in range(15, 30)]
    times = {frame.time for frame in frames if isinstance(frame, Thumbnail)}
    assert times == {1.5} | {index / 25 for index in range(38, 75)}


def test_with_a_variable_rate_the_frame_on_screen_may_be_an_old_one(tmp_path):
    gap = ["-vf", "select='lt(n,10)+gt(n,70)'", "-fps_mode", "passthrough", "-crf", "1"]
    recording = probe(numbered(tmp_path / "variable.mp4", *gap))
    assert [number_of(frame_at(recording, time)) for time in (2.5, 2.84)] == [9, 71]
    assert sum(isinstance(frame, GreyFrame) for frame in decode_frames(recording, Window(1, 2), 10)) == 10


def test_a_rotation_matrix_is_applied(tmp_path):
    upright = Image.new("RGB", (48, 96))
    upright.paste("white", (0, 0, 48, 20))
    stored = film(tmp_path / "stored.mp4", lambda _: upright.rotate(90, expand=True), 1)
    recording = probe(ffmpeg("-display_rotation", -90, "-i", stored, "-c", "copy", tmp_path / "phone.mp4"))
    assert (recording.picture.width, recording.picture.height, recording.picture.rotation) == (48, 96, 90)
    assert np.abs(frame_at(recording, 0.5) - np.asarray(upright, float)).mean() < 3


def test_a_change_of_size_in_mid_stream_keeps_the_clock(tmp_path):
    first = numbered(tmp_path / "a.ts", "-c:v", "libx264", "-pix_fmt", "yuv420p")
    second = ffmpeg("-i", first, "-c:v", "libx264", "-s", "128x64", "-output_ts_offset", 4.08, tmp_path / "b.ts")
    (joined := tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())
    samples = [frame for frame in decode_frames(probe(joined), Window(0, 8), 10) if isinstance(frame, GreyFrame)]
    assert len(samples) == 80
    assert {sample.grey.shape for sample in samples} == {(48, 64)}


def test_transparency_hides_neither_black_nor_white(tmp_path):
    frames = [Image.new("RGBA", (32, 32)) for _ in range(2)]
    for index, frame in enumerate(frames):
        frame.paste("black", (0, 0, 8, 8 + index))
    frames[0].save(path := tmp_path / "clear.png", save_all=True, append_images=frames[1:], duration=500)
    pixels = frame_at(probe(path), 0)
    assert pixels[2, 2].max() < 10
    assert 100 < pixels[20, 20].mean() < 160


@pytest.mark.parametrize(
    ("name", "primaries", "transfer", "matrix", "pixels"),
    [
        ("hlg.mov", "bt2020", "arib-std-b67", "bt2020nc", "yuv420p10le"),
        ("pq.mkv", "bt2020", "smpte2084", "bt2020nc", "yuv420p10le"),
        ("pq.ts", "bt2020", "smpte2084", "bt2020nc", "yuv420p10le"),
        ("p3.mp4", "smpte432", "iec61966-2-1", "bt709", "yuv420p"),
        ("hd.mp4", "bt709", "iec61966-2-1", "bt709", "yuv420p"),
    ],
)
def test_a_frame_has_the_colours_that_were_shown(tmp_path, name, primaries, transfer, matrix, pixels):
    picture = Image.new("RGB", (96, 32), "white")
    picture.paste((37, 99, 190), (0, 0, 32, 32))
    picture.paste((200, 40, 40), (32, 0, 64, 32))
    picture.save(tmp_path / "shown.png")
    source = "bt709" if transfer == "arib-std-b67" else "iec61966-2-1"
    convert = f"zscale=tin={source}:pin=bt709:p={primaries}:t={transfer}:m={matrix}:r=tv:npl=203,format={pixels}"
    path = ffmpeg(
        "-loop", 1, "-i", tmp_path / "shown.png", "-t", 0.2, "-vf", convert, "-c:v", "libx264", tmp_path / name
    )
    blue, red, white = frame_at(probe(path), 0)[16, [16, 48, 80]].tolist()
    assert [*blue, *red] == pytest.approx([37, 99, 190, 200, 40, 40], abs=6)
    assert min(white) >= 235


def test_sound_that_starts_late_keeps_its_place(tmp_path):
    video = numbered(tmp_path / "silent.mp4")
    late = ffmpeg("-i", video, "-itsoffset", 2, "-f", "lavfi", "-i", "sine=d=2", "-c:v", "copy", tmp_path / "late.mkv")
    recording = probe(late)
    (sound,) = read_audio(recording, recording.audio[0], Window(1, 3))
    assert len(sound) == 2 * SAMPLE_RATE
    assert np.argmax(np.abs(sound) > 0.05) / SAMPLE_RATE == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".wav"])
def test_truncated_sound_is_read_to_where_it_ends(tmp_path, suffix):
    path = ffmpeg("-f", "lavfi", "-i", "sine=d=6", tmp_path / f"tone{suffix}")
    warnings = []
    read_audio(whole := probe(path), whole.audio[0], choose_window(whole), warnings.append)
    assert not warnings
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    recording = probe(path)
    seconds = read_audio(recording, recording.audio[0], choose_window(recording), warnings.append).size / SAMPLE_RATE
    assert 2 < seconds < 3.2
    assert f"ends at {seconds:.1f} s" in warnings[0]


def test_subtitles_lose_their_styling_and_keep_their_words(tmp_path):
    (srt := tmp_path / "a.srt").write_text("1\n00:00:00,500 --> 00:00:02,000\n<i>Grüße</i>\n1 < 2\n", "utf-8-sig")
    marks = ["-metadata:s:s", "language=ger", "-disposition:s", "forced"]
    recording = probe(ffmpeg("-i", numbered(tmp_path / "a.mp4"), "-i", srt, "-c", "copy", *marks, tmp_path / "a.mkv"))
    (track,) = recording.subtitles
    assert (track.language, track.forced, track.is_text) == ("ger", True, True)
    assert subtitle_cues(recording, track) == subtitle_file_cues(srt) == [Cue(0.5, 2, "Grüße\n1 < 2")]


def test_over_six_hours_needs_a_window(tmp_path):
    long = ffmpeg("-f", "lavfi", "-i", "color=s=16x16:r=1/3600:d=25200", "-bf", 0, tmp_path / "long.mkv")
    with pytest.raises(LocalEyesError, match="start=0 and end=3600") as refusal:
        choose_window(probe(long))
    assert refusal.value.code == "too_large"
    assert choose_window(probe(long), 20000, 20010) == Window(20000, 20010)


@pytest.mark.parametrize("name", ["sound.mp3", "sound.aac", "sound.ac3"])
def test_sound_with_no_stated_duration_is_measured_without_listing_its_packets(tmp_path, monkeypatch, name):
    # Silence, then noise: a duration guessed from the first bitrate would be far too long.
    source = "aevalsrc='random(0)*gt(t,10)':d=20"
    bare = ["-q", 5, "-write_xing", 0] if name.endswith("mp3") else []
    path = ffmpeg("-f", "lavfi", "-i", source, *bare, tmp_path / name)
    listed, read_line = [], Decoder.read_line
    monkeypatch.setattr(Decoder, "read_line", lambda self: listed.append(line := read_line(self)) or line)
    assert probe(path).duration == pytest.approx(20, abs=0.1)
    assert len(listed) < 20
