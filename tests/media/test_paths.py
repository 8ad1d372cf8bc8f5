import os
import sys
from pathlib import Path, PureWindowsPath

import pytest

from local_eyes import LocalEyesError, extract_text, read_ui
from local_eyes.media import paths
from local_eyes.media.listing import expand
from local_eyes.media.output import create_output
from local_eyes.media.paths import find_file
from local_eyes.settings import load_settings

posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX files")


def refusal(function, *arguments, **options):
    with pytest.raises(LocalEyesError) as failure:
        function(*arguments, **options)
    return failure.value


@pytest.mark.parametrize(
    "spelling",
    [
        "a b.png",
        "./a b.png",
        "@a b.png",
        '"a b.png"',
        "'a b.png'",
        '@"a b.png"',
        " a b.png\n",
        "~/a b.png",
        r"a\ b.png",
    ],
)
def test_spellings_of_a_path(tmp_path, monkeypatch, spelling):
    (path := tmp_path / "a b.png").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert find_file(spelling, None) == find_file(path.as_uri(), None) == path


def test_the_exact_name_wins_then_one_look_alike(tmp_path):
    asked = tmp_path / "Screenshot 9.41 AM.png"
    (narrow := tmp_path / "Screenshot 9.41\u202fAM.png").touch()
    assert find_file(str(asked), None) == narrow
    (tmp_path / "Screenshot 9.41\u00a0AM.png").touch()
    assert refusal(find_file, str(asked), None).code == "not_found"
    asked.touch()
    assert find_file(str(asked), None) == asked


@pytest.mark.parametrize("name", ["image.png", "[Image #1]", "Image 2"])
def test_a_pasted_picture_is_explained(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    error = refusal(read_ui, name)
    assert error.code == "not_found"
    assert all(way in error.fix for way in ("clipboard", "latest", "data:"))


@pytest.mark.parametrize("name", ["x" * 5000, "a\0b.png", "~nobody-at-all/x.png"])
def test_an_impossible_name_is_a_plain_error(name):
    assert refusal(extract_text, name).code in ("not_found", "bad_argument")


@posix
def test_pipes_devices_and_folders_are_refused(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.png")
    assert [refusal(read_ui, path).code for path in (pipe, "/dev/null", tmp_path)] == ["unsupported_media"] * 3


@posix
def test_the_root_holds_through_links(tmp_path, note, monkeypatch):
    (root := tmp_path / "root").mkdir()
    (root / "link.png").symlink_to(note)
    (root / "folder").symlink_to(tmp_path)
    (root / "own.png").write_bytes(note.read_bytes())
    monkeypatch.setenv("LOCAL_EYES_ROOT", str(root))
    for path in (note, root / "link.png", root / "folder/note.png", root / "../note.png", tmp_path / "missing.png"):
        assert refusal(extract_text, path).code == "not_allowed"
    assert refusal(read_ui, root / "own.png", annotate=True, output=root / "folder/new").code == "not_allowed"
    assert not (tmp_path / "new").exists()
    assert extract_text(root / "own.png").text.strip() == "Hello world"


def test_output_never_overwrites(note):
    before = note.read_bytes()
    with create_output("ignored.png", str(note), load_settings()) as (path, file):
        file.write(b"new")
    assert (path.name, note.read_bytes()) == ("note-2.png", before)


def test_a_full_disk_leaves_no_half_file(tmp_path):
    with pytest.raises(LocalEyesError, match="No space"), create_output("a.png", str(tmp_path), load_settings()):
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("path", "host"),
    [
        (r"\\Files.invalid\share\a.png", "files.invalid"),
        ("//files.invalid/share/a.png", "files.invalid"),
        (r"\\?\UNC\files.invalid\share\a.png", "files.invalid"),
        (r"\\.\unc\files.invalid\share\a.png", "files.invalid"),
        (r"\??\UNC\files.invalid\share\a.png", "files.invalid"),
        (r"\\?\GLOBALROOT\Device\Mup\files.invalid\share\a.png", "globalroot"),
        (r"\\.\C:\..\UNC\files.invalid\share\a.png", "c:"),
        (r"\\?\C:\a.png", None),
        (r"\\wsl.localhost\Debian\a.png", None),
        (r"Z:\a.png", None),
        (r"\a.png", None),
    ],
)
def test_the_machine_that_a_windows_path_names(path, host):
    assert paths.network_host(PureWindowsPath(path)) == host


def test_on_windows_another_machine_is_refused_before_any_look(monkeypatch):
    settings, share = load_settings(), "//files.invalid/share"
    with monkeypatch.context() as patch:
        patch.setattr(paths, "sys", type("Windows", (), {"platform": "win32"}))
        real_stat, looked_at = os.stat, []

        def watched(path, **options):
            if "files.invalid" in str(path):
                looked_at.append(path)
                raise FileNotFoundError
            return real_stat(path, **options)

        patch.setattr(os, "stat", watched)
        patch.setattr(os, "lstat", watched)
        refusals = [
            refusal(find_file, f"{share}/a.png", None),
            refusal(find_file, f'"{share}/a.png"', Path.home()),
            refusal(expand, f"{share}/*.png", None),
            refusal(create_output("a.png", f"{share}/a.png", settings).__enter__),
        ]
        paths.check_before_looking(Path(f"{share}/a.png"), Path(share))
    assert ({error.code for error in refusals}, looked_at) == ({"not_allowed"}, [])
