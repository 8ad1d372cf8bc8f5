"""Fonts for training and for the bench: system fonts by family, and npm packages fetched into a work folder."""

import subprocess
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

WORK = user_cache_path("local-eyes") / "text-bench"

# Nothing is trained on these, so the bench shows what happens on a font that is new.
HELD_OUT_MONO = ["ibm-plex-mono", "cascadia-code", "geist-mono", "pt-mono", "sometype-mono"]
NPM_MONO = [
    "atkinson-hyperlegible-mono",
    "azeret-mono",
    "commit-mono",
    "courier-prime",
    "dm-mono",
    "fira-mono",
    "fragment-mono",
    "google-sans-code",
    "iosevka",
    "maple-mono",
    "noto-mono",
    "noto-sans-mono",
    "overpass-mono",
    "red-hat-mono",
    "reddit-mono",
    "roboto-mono",
    "source-code-pro",
    "space-mono",
    "ubuntu-mono",
    "anonymous-pro",
    "victor-mono",
]
SYSTEM_MONO = ["DejaVu Sans Mono", "Liberation Mono", "Hack", "Inconsolata", "JetBrains Mono", "Fira Code"]
SYSTEM_PROSE = ["Liberation Sans", "Liberation Serif", "DejaVu Sans", "Inter", "Open Sans", "Roboto", "Noto Serif"]
ICON_FONTS = {
    "@fortawesome/fontawesome-free@6": "webfonts/fa-[sr]*.ttf",
    "bootstrap-icons@1": "font/fonts/*.woff",
    "material-icons@1": "iconfont/material-icons*d.woff",
    "boxicons@2": "fonts/*.ttf",
    "lucide-static@0": "font/*.ttf",
    "remixicon@4": "fonts/*.ttf",
}


def npm_package(spec: str) -> Path:
    folder = WORK / "node_modules" / spec.rsplit("@", 1)[0]
    if not folder.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "install", "--ignore-scripts", "--silent", "--prefix", WORK, spec], check=True)
    return folder


@cache
def system_font(pattern: str) -> Path:
    return Path(subprocess.run(["fc-match", "-f", "%{file}", pattern], capture_output=True, text=True).stdout)


@cache
def faces(family: str) -> list[Path]:
    """A family's regular, bold and italic files, with the regular one standing in for any that it lacks."""
    if family[0].isupper():
        return [system_font(family + style) for style in (":regular", ":bold", ":italic")]
    files = npm_package(f"@fontsource/{family}@5") / "files"
    wanted = [files / f"{family}-latin-{style}.woff" for style in ("400-normal", "700-normal", "400-italic")]
    return [path if path.exists() else wanted[0] for path in wanted]


def google_faces(family: str, styles: list[str]) -> dict[str, Path]:
    """The files that a family has of some styles, such as `400Regular`, each with all the family's scripts."""
    folder = npm_package(f"@expo-google-fonts/{family}@0")
    return {style: path for style in styles for path in folder.rglob(f"*_{style}.ttf")}


@cache
def icon_fonts() -> list[Path]:
    return [path for spec, pattern in ICON_FONTS.items() for path in sorted(npm_package(spec).glob(pattern))]
