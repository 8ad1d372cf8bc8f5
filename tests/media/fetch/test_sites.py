"""The real yt-dlp, with its Dailymotion extractor, against a stand-in for that site."""

import subprocess
import sys

import pytest
from imageio_ffmpeg import get_ffmpeg_exe

from local_eyes import transcribe_audio
from local_eyes.media.fetch.sites import handler
from local_eyes.media.fetch.sites.formats import choose_formats, choose_subtitles
from local_eyes.media.ffmpeg import probe
from tests.stand_ins.web import PRIVATE, PUBLIC, Page, redirect

PAGE = "https://www.dailymotion.com/video/x1"
METADATA = "/player/metadata/video/x1"
SRT = "1\n00:00:00,000 --> 00:00:01,500\nThe build is red.\n"
MASTER = """#EXTM3U
#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="sound",NAME="English",LANGUAGE="en",URI="sound.m3u8"
#EXT-X-STREAM-INF:BANDWIDTH=90000,RESOLUTION=64x48,CODECS="avc1.64000a,mp4a.40.2",AUDIO="sound"
picture.m3u8
"""


@pytest.fixture(scope="module")
def served_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    hls = "-hls_time 1 -hls_playlist_type vod"
    command = (
        "-loglevel error -f lavfi -i testsrc=d=2:s=64x48:r=5 -f lavfi -i sine=d=2 -pix_fmt yuv420p whole.mp4 "
        f"-map 0 -pix_fmt yuv420p -g 5 {hls} picture.m3u8 -map 1 {hls} sound.m3u8"
    )
    subprocess.run([get_ffmpeg_exe(), *command.split()], cwd=folder, check=True)
    return {f"/{file.name}": file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def site(network, served_files):
    network.pages.update(served_files)
    network.pages.update(
        {
            "/video/x1": "<!doctype html><title>A video</title>",
            "/oauth/token": {"access_token": "token"},
            "/": {"data": {"media": {"xid": "x1"}}},
            METADATA: {"title": "A video", "duration": 2},
            "/master.m3u8": MASTER,
            "/en.srt": SRT,
            "/fr.srt": SRT.replace("The build is red", "Tout est rouge"),
        }
    )
    offer(network, "https://cdn.test/master.m3u8")
    return network


def offer(site, url, subtitles=()):
    media_type = "application/x-mpegURL" if url.endswith(".m3u8") else "video/mp4"
    site.pages[METADATA]["qualities"] = {"auto": [{"type": media_type, "url": url}]}
    site.pages[METADATA]["subtitles"] = {
        "data": {name: {"urls": [f"https://cdn.test/{name}.srt"]} for name in subtitles}
    }


def test_picture_and_sound_are_joined_with_the_subtitles_in_the_spoken_language(site, fetched, capfd):
    offer(site, "https://cdn.test/master.m3u8", subtitles=["fr", "en"])
    reports = []
    media = fetched(PAGE, "recording", progress=lambda *report: reports.append(report))
    recording = probe(media.path)
    assert (len(recording.video), len(recording.audio), round(recording.duration)) == (1, 1, 2)
    assert (media.label, media.subtitles[0].read_text(), media.subtitles[1]) == (PAGE, SRT, "en")
    assert reports
    assert set(site.connections) == {(PUBLIC, 443)}
    assert capfd.readouterr() == ("", "")
    assert fetched(PAGE, "recording").digest == media.digest
    site.pages["/en.srt"] = SRT.replace("red", "green")
    assert fetched(PAGE, "recording").digest != media.digest


def test_a_transcript_uses_the_subtitles_and_needs_no_picture(site):
    offer(site, "https://cdn.test/master.m3u8", subtitles=["en"])
    transcript = transcribe_audio(PAGE)
    assert (transcript.source, [segment.text for segment in transcript.segments]) == ("subtitle", ["The build is red."])
    assert not [visit for visit in site.visits if "picture" in visit.path]


def test_a_short_link_to_a_page_that_refuses_plain_requests(site, fetched, served_files):
    offer(site, "https://cdn.test/whole.mp4", subtitles=["missing"])
    site.pages.update({"/s": redirect(PAGE), "/video/x1": Page(status=403)})
    media = fetched("https://files.test/s", "recording")
    assert (media.data, media.subtitles) == (served_files["/whole.mp4"], None)


def test_cookies_go_back_to_their_own_host(site, fetched):
    site.pages["/"] = Page(site.pages["/"], headers={"Set-Cookie": "visit=1; Domain=.dailymotion.com"})
    fetched(PAGE, "recording")
    assert {visit.path for visit in site.visits if "visit=1" in visit.headers.get("cookie", "")} == {METADATA}


@pytest.mark.parametrize("path", [METADATA, "/master.m3u8", "/picture.m3u8", "/picture1.ts"])
def test_every_request_passes_the_guard(site, refused, path):
    site.pages[path] = redirect(f"http://{PRIVATE}/inside")
    assert refused(PAGE, "recording").code == "not_allowed"
    assert set(site.connections) == {(PUBLIC, 443)}


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for ffmpeg is a shell script")
def test_no_stream_is_handed_to_an_installed_ffmpeg(site, refused, monkeypatch, tmp_path):
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\necho 'ffmpeg version 9.0'\n: > '{tmp_path / 'started'}'\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    key = b'#EXT-X-KEY:METHOD=SAMPLE-AES,URI="key"\n#EXTINF'
    site.pages["/picture.m3u8"] = site.pages["/picture.m3u8"].replace(b"#EXTINF", key, 1)
    assert "cannot be saved" in refused(PAGE, "recording").message
    assert not (tmp_path / "started").exists()


def test_a_missing_fragment_is_an_error_and_not_a_gap(site, refused):
    del site.pages["/picture1.ts"]
    assert refused(PAGE, "recording").code == "download_failed"


def test_the_limit_holds_across_fragments(site, refused, served_files, monkeypatch):
    monkeypatch.setattr(handler, "MAX_DOWNLOAD_BYTES", max(map(len, served_files.values())) + 1)
    assert refused(PAGE, "recording").code == "too_large"


def test_the_sites_reason_is_passed_on(site, refused):
    site.pages[METADATA] = {"error": {"title": "This video is private"}}
    assert "This video is private" in refused(PAGE, "recording").message


def test_a_reply_that_the_extractor_does_not_expect(site, refused):
    site.pages[METADATA] = {"title": "A video", "qualities": []}
    assert "update yt-dlp" in refused(PAGE, "recording").fix


def test_a_live_stream_is_refused(site, refused):
    site.pages["/"]["data"]["media"]["isOnAir"] = True
    assert "live stream" in refused(PAGE, "recording").message


def test_a_playlist_is_refused(site, refused):
    edges = [{"node": {"xid": name, "url": f"https://www.dailymotion.com/video/{name}"}} for name in ("x1", "x2")]
    site.pages["/"] = {"data": {"collection": {"videos": {"edges": edges}}}}
    assert "playlist" in refused("https://www.dailymotion.com/playlist/x9", "recording").message


def test_an_unknown_site(site, refused):
    assert "is a web page" in refused("https://files.test/video/x1", "recording").message


def test_without_the_extra(site, fetched, refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "yt_dlp", None)
    assert fetched("https://cdn.test/whole.mp4", "recording")
    assert refused(PAGE, "recording").code == "missing_extra"


def test_the_best_version_that_fits_is_chosen():
    sound = {"protocol": "https", "vcodec": "none", "filesize": 50e6}
    small, large = ({"protocol": "https", "acodec": "none", "tbr": rate} for rate in (500, 4000))
    video = {"duration": 3600, "formats": [sound, small, {"protocol": "rtmp"}, small | {"has_drm": True}, large]}
    assert choose_formats(video, ["https"], False, "page") == [small, sound]
    assert choose_formats(video | {"duration": 60}, ["https"], False, "page") == [large, sound]


@pytest.mark.parametrize(
    ("written", "automatic", "spoken", "chosen"),
    [
        (["de", "en-GB"], ["en-orig"], "en-US", "en-GB"),
        (["de"], ["ar", "en", "en-orig"], None, "en-orig"),
        (["ai-zh"], [], None, "ai-zh"),
        (["de"], [], "en", None),
        (["de", "fr"], [], None, None),
    ],
)
def test_a_translation_is_not_taken_for_the_speech(written, automatic, spoken, chosen):
    tracks = [{name: [{"ext": "srt", "url": name}] for name in names} for names in (written, automatic)]
    found = choose_subtitles({"subtitles": tracks[0], "automatic_captions": tracks[1]}, {"language": spoken})
    assert (found and found[0]["url"]) == chosen
