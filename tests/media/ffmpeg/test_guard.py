import socket
import sys

import psutil
import pytest

from local_eyes.errors import LocalEyesError
from local_eyes.media.ffmpeg import Window, probe, process, subtitle_file_cues
from local_eyes.media.ffmpeg.frames import decode_frames
from tests.videos import numbered

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script, or a name Windows forbids")
PLAYLIST = "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{}\n#EXT-X-ENDLIST\n"


@pytest.fixture
def video(tmp_path):
    return numbered(tmp_path / "other.mp4")


def code_of(action):
    with pytest.raises(LocalEyesError) as failure:
        action()
    return failure.value.code


@pytest.mark.parametrize("name", ["a.mp4", "a.m3u8"])
@pytest.mark.parametrize("script", ["ffconcat version 1.0\nfile other.mp4\n", PLAYLIST, "just some words\n"])
def test_a_file_that_names_another_is_refused(video, name, script):
    (path := video.with_name(name)).write_text(script.format(video))
    assert code_of(lambda: probe(path)) == "unsupported_media"
    assert subtitle_file_cues(path) == []


def test_a_file_opens_no_address_even_if_its_format_were_allowed(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        (path := tmp_path / "a.m3u8").write_text(PLAYLIST.format(f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"))
        with process.Decoder(path, ["-f", "null", "-"], before=["-f", "hls"], formats="hls,mpegts") as decoder:
            assert not decoder.finish()
        with pytest.raises(BlockingIOError):
            server.accept()


@posix_only
@pytest.mark.parametrize(
    "name", ["-version", "concat:a|b.mp4", "pipe:0", "frame%03d.mp4", "a\n  Duration: 09:00:00.00"]
)
def test_a_name_is_only_a_name(video, monkeypatch, name):
    monkeypatch.chdir(video.parent)
    assert probe(video.rename(name)).duration == 4


def test_an_mp4_without_its_index_says_so(video):
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 3])
    with pytest.raises(LocalEyesError, match="ends before its index"):
        probe(video)


@posix_only
@pytest.mark.parametrize(("fault", "said"), [("kill -SEGV $$", "crashed"), ("exec sleep 60", "gave nothing")])
def test_a_decoder_that_crashes_or_hangs_is_an_error_and_the_next_call_works(video, monkeypatch, fault, said):
    recording = probe(video)
    (broken := video.with_name("decoder")).write_text(f"#!/bin/sh\nprintf 'P5\\n64 48\\n255\\nhalf'\n{fault}\n")
    broken.chmod(0o700)
    with monkeypatch.context() as patch:
        patch.setenv("IMAGEIO_FFMPEG_EXE", str(broken))
        patch.setattr(process, "STALL_SECONDS", 1.0)
        with pytest.raises(LocalEyesError, match=said) as failure:
            list(decode_frames(recording, Window(0, 4), 10))
    assert failure.value.code == "crashed"
    assert list(decode_frames(recording, Window(0, 4), 10))


@posix_only
def test_frames_that_come_without_their_times_are_not_waited_for(video, monkeypatch):
    recording = probe(video)
    (broken := video.with_name("decoder")).write_text("#!/bin/sh\nprintf 'P5\\n1 1\\n255\\nx%.0s' 1 2 3\n")
    broken.chmod(0o700)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(broken))
    assert list(decode_frames(recording, Window(0, 4), 10)) == []


def test_closing_the_stream_ends_the_decoder(video):
    others = set(psutil.Process().children())
    frames = decode_frames(probe(video), Window(0, 4), 10)
    next(frames)
    (decoder,) = set(psutil.Process().children()) - others
    frames.close()
    assert not decoder.is_running()
