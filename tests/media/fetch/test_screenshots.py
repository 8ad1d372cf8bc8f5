import os
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the user's real folders would be read")


@pytest.fixture
def save(monkeypatch, tmp_path, png):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_PICTURES_DIR", raising=False)
    monkeypatch.delenv("XDG_DESKTOP_DIR", raising=False)

    def write(name, age):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(png)
        os.utime(path, (time.time() - age,) * 2)
        return path

    return write


@pytest.mark.parametrize(
    "name",
    [
        "Pictures/Screenshots/2027-01-02.png",
        "Pictures/Bildschirmfotos/a.jpg",
        "Pictures/Screenshot_20270102_101500.png",
        "Desktop/Screenshot 2027-01-02 at 10.15.00\u202fAM.png",
        "Desktop/Capture d’e\u0301cran 2027-01-02.png",
        "Desktop/截屏2027-01-02 10.15.00.png",
    ],
)
def test_the_newest_screenshot_and_no_other_picture(save, fetched, name):
    save("Pictures/Screenshots/older.png", age=90)
    wanted = save(name, age=60)
    for other in ("Desktop/passport.png", "Pictures/holiday.jpg", "Desktop/.Screenshot.png", "Desktop/screenshot.txt"):
        save(other, age=1)
    assert fetched("latest", over_mcp=True).path == wanted


def test_over_mcp_only_a_recent_one(save, fetched, refused):
    assert "There is no screenshot in" in refused("latest").message
    old = save("Pictures/Screenshots/bank.png", age=301)
    assert fetched("latest").path == old
    assert "bank" not in str(error := refused("latest", over_mcp=True))
    assert "last 5 minutes" in error.message


def test_a_folder_that_the_system_denies_is_named(save, fetched, refused, monkeypatch):
    desktop, scandir = save("Desktop/Screenshot.png", age=1).parent, os.scandir

    def guarded(folder):
        if folder == desktop:
            raise PermissionError(1, "Operation not permitted")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", guarded)
    save("Pictures/Screenshots/last year.png", age=3e7)
    assert (error := refused("latest")).code == "not_allowed"
    assert str(desktop) in error.message
    assert save("Pictures/Screenshots/new.png", age=1) == fetched("latest").path
