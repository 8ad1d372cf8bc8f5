"""The clipboard and the screen, on an X server of the test's own."""

import io
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image, ImageGrab

from local_eyes.media.fetch import clipboard, desktop
from tests.ci import skip_unless_ci
from tests.pictures import text_picture
from tests.surfaces import call_mcp, mcp_client

XCLIP = ["xclip", "-selection", "clipboard"]


@pytest.fixture(scope="module")
def x_server():
    if sys.platform != "linux":
        pytest.skip("X11 is for Linux")
    if not (shutil.which("Xvfb") and shutil.which("xclip")):
        skip_unless_ci("needs Xvfb and xclip")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "320x200x24", "-wr", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(autouse=True)
def away_from_the_real_desktop(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)


@pytest.fixture
def display(x_server, monkeypatch):
    monkeypatch.setenv("DISPLAY", x_server)


@pytest.fixture
def copy(display, tmp_path):
    """Puts bytes on the clipboard, and returns the process that holds them."""
    owners = []

    def put(data, target):
        (tmp_path / "copied").write_bytes(data)
        command = [*XCLIP, "-quiet", "-target", target, tmp_path / "copied"]
        owners.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        while subprocess.run([*XCLIP, "-out", "-target", target], capture_output=True).stdout != data:
            assert owners[-1].poll() is None
            time.sleep(0.02)
        return owners[-1]

    yield put
    for owner in owners:
        owner.kill()
        owner.wait()


def test_screen(display, fetched, refused):
    image = Image.open(fetched("screen").path)
    assert (image.size, image.getcolors()) == ((320, 200), [(320 * 200, (255, 255, 255))])
    assert "LOCAL_EYES_ALLOW_SCREEN" in refused("screen", over_mcp=True).fix
    assert fetched("screen", over_mcp=True, allow_screen=True).label == "screen"


@pytest.mark.parametrize("image_format", ["png", "jpeg", "bmp"])
def test_a_copied_picture(copy, fetched, image_format):
    text_picture("Payment failed").save(file := io.BytesIO(), image_format)
    copy(file.getvalue(), f"image/{image_format}")
    media = fetched("clipboard", over_mcp=True)
    assert (media.data, media.label) == (file.getvalue(), "clipboard")


def test_an_empty_clipboard_and_copied_text(copy, refused):
    assert refused("clipboard").code == "not_found"
    copy(b"hunter2", "UTF8_STRING")
    assert refused("clipboard").message == "The clipboard holds no picture."


def test_over_mcp_a_copied_file_must_be_a_picture(copy, fetched, refused, png, tmp_path):
    picture, report = tmp_path / "a b.png", tmp_path / "salaries.pdf"
    picture.write_bytes(png)
    report.write_bytes(b"%PDF-1.7")
    copy(f"{picture.as_uri()}\r\n".encode(), "text/uri-list")
    assert fetched("clipboard", over_mcp=True).data == png
    copy(f"{report.as_uri()}\r\n".encode(), "text/uri-list")
    assert fetched("clipboard", "document").data == b"%PDF-1.7"
    assert refused("clipboard", "document", over_mcp=True).message == "The clipboard holds no picture."
    copy(f"{report.as_uri()}\r\n{picture.as_uri()}".encode(), "text/uri-list")
    assert "2 files" in refused("clipboard").message


def test_a_frozen_program_does_not_hang_us(copy, refused, png, monkeypatch):
    monkeypatch.setattr(desktop, "HELPER_SECONDS", 0.3)
    copy(png, "image/png").send_signal(signal.SIGSTOP)
    assert "gave no answer" in refused("clipboard").message


@pytest.mark.anyio
async def test_a_pasted_picture_is_read_over_mcp(copy, png):
    copy(png, "image/png")
    async with mcp_client() as client:
        assert (await call_mcp(client, "extract_text", path="clipboard"))["text"].strip() == "Payment failed"
        assert (await call_mcp(client, "extract_text", path="screen"))["code"] == "not_allowed"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a desktop")
@pytest.mark.parametrize("source", ["clipboard", "screen"])
def test_no_display(refused, source):
    assert "DISPLAY" in refused(source).fix


@pytest.mark.parametrize("source", ["clipboard", "latest", "screen"])
@pytest.mark.parametrize("over_mcp", [False, True])
def test_a_root_switches_the_desktop_off(refused, tmp_path, source, over_mcp):
    assert "LOCAL_EYES_ROOT" in refused(source, over_mcp=over_mcp, root=tmp_path, allow_screen=True).message


@pytest.mark.skipif(sys.platform != "linux", reason="Wayland is for Linux")
def test_wayland_programs(fetched, refused, png, monkeypatch, tmp_path):
    (tmp_path / "shot.png").write_bytes(png)
    cat = f"{shutil.which('cat')} '{tmp_path / 'shot.png'}'"
    monkeypatch.setenv("WAYLAND_DISPLAY", "stand-in")
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    assert "wl-paste is not installed" in refused("clipboard").message
    assert "Install grim" in refused("screen").fix
    scripts = {
        "wl-paste": f'case "$*" in --list-types) echo text/html; echo image/png;; *image/png) {cat};; esac',
        "grim": "exit 1",
        "gnome-screenshot": f'{cat} > "$2"',
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    assert fetched("clipboard").data == fetched("screen").data == png


def test_the_windows_clipboard(fetched, refused, monkeypatch):
    monkeypatch.setattr(clipboard, "sys", type("Windows", (), {"platform": "win32"}))
    picture = text_picture("Payment failed")
    monkeypatch.setattr(ImageGrab, "grabclipboard", lambda: picture)
    assert Image.open(fetched("clipboard").path).tobytes() == picture.tobytes()
    monkeypatch.setattr(ImageGrab, "grabclipboard", lambda: None)
    assert refused("clipboard").code == "not_found"


def test_on_macos_a_copied_file_wins_over_its_icon(fetched, png, monkeypatch, tmp_path):
    (tmp_path / "a.png").write_bytes(png)
    replies = iter(["«class furl», 40, «class PNGf», 900", f"{tmp_path / 'a.png'}\n"])
    monkeypatch.setattr(clipboard, "sys", type("MacOS", (), {"platform": "darwin"}))
    monkeypatch.setattr(
        clipboard, "run_helper", lambda *words: subprocess.CompletedProcess(words, 0, next(replies).encode())
    )
    monkeypatch.setattr(ImageGrab, "grabclipboard", lambda: text_picture("icon"))
    assert fetched("clipboard").data == png
