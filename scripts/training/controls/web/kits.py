"""The public UI kits that the bench renders, and their download from npm."""

import shutil
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

# Failures on a held-out kit may be studied, but it is never trained on. A blind kit is only ever scored.
Use = Literal["training", "held-out", "blind"]
BOOTSTRAP_4 = ("bootstrap@4.6.2", "@fortawesome/fontawesome-free@5.15.4")


@dataclass(frozen=True)
class Template:
    """A kit that ships whole example pages."""

    package: str
    pages: str
    use: Use = "training"
    needs: tuple[str, ...] = ()  # packages that its pages expect in node_modules
    site: str = ""  # the folder that its pages take for a web site's root


TEMPLATES = {
    "argon": Template("@creative-tim-official/argon-dashboard-free@1.2.0", "examples/*.html"),
    "argon-2": Template("@creative-tim-official/argon-dashboard@2.0.4", "pages/*.html"),
    "backstrap": Template("@digitallyhappy/backstrap@0.5.1", "dist/**/*.html"),
    "bootflat": Template("bootflat@2.0.4", "documentation.html"),
    "coreui": Template("@coreui/ajax@1.0.10", "Static_Full_Project_GULP/src/[bnpw]*.html"),
    "dsfr": Template("@gouvfr/dsfr@1.15.3", "example/component/[abcfipst]*/index.html"),
    "equation": Template("equation-admin-template@1.0.0", "ltr/*.html"),
    "gentelella": Template("gentelella@1.4.0", "production/*.html"),
    "material-kit": Template("material-kit@2.0.4", "**/*.html"),
    "sb-admin": Template("startbootstrap-sb-admin@7.0.7", "dist/*.html"),
    "spectre": Template("spectre.css@0.5.9", "docs/[ce]*/*.html"),
    "stisla": Template("stisla@2.3.0", "*.html", needs=BOOTSTRAP_4),
    "tabler": Template("tabler-ui@0.0.34", "dist/*.html"),
    "sneat": Template("sneat-bootstrap-html-admin-template-free@1.0.0", "html/*.html", "held-out"),
    "soft-ui": Template("soft-ui-dashboard@1.0.1", "pages/*.html", "held-out"),
    "gentelella-4": Template("gentelella@4.2.0", "dist/production/*.html", "held-out", site="dist"),
    "themekit": Template("themekit@2.1.0", "pages/**/*.html", "blind", (*BOOTSTRAP_4, "icon-kit@1.0.0")),
}


def fetch(package: str, kits: Path) -> Path:
    """The folder of `name@version`, unpacked on first use. Neither its scripts nor its dependencies are installed."""
    folder = kits / package.lstrip("@").replace("/", "-")
    if not folder.exists():
        kits.mkdir(parents=True, exist_ok=True)
        name = subprocess.check_output(["npm", "pack", "--silent", "--ignore-scripts", package], cwd=kits, text=True)
        archive = kits / name.strip()
        with tarfile.open(archive) as tar:
            tar.extractall(kits, filter="data")
        (kits / "package").rename(folder)
        archive.unlink()
    return folder


def files(kits: Path, patterns: dict[str, str]) -> list[Path]:
    """What a glob finds in each of several packages."""
    return sorted(path.resolve() for package, glob in patterns.items() for path in fetch(package, kits).glob(glob))


def pages(kit: Template, kits: Path) -> list[Path]:
    folder = fetch(kit.package, kits)
    for package in kit.needs:
        if not (place := folder / "node_modules" / package.rpartition("@")[0]).exists():
            shutil.copytree(fetch(package, kits), place)
    return sorted(folder.glob(kit.pages))
