"""The command that starts this very installation's server, from any folder and with any PATH."""

import os
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from shutil import which

from local_eyes.errors import LocalEyesError
from local_eyes.extras import EXTRAS, origin
from local_eyes.settings import CHECKOUT

SERVER = "local-eyes"


def launch_command() -> list[str]:
    uv = _find_uv()
    if uv and CHECKOUT:
        # --directory would leave the agent's folder, where relative paths start.
        return [uv, "run", "--project", str(CHECKOUT), SERVER]
    if uv and _lives_in_a_cache() and (source := origin()):
        extras = ",".join(extra for extra, (module, _) in EXTRAS.items() if find_spec(module))
        return [uv, "tool", "run", "--from", f"{SERVER}[{extras}] @ {source}" if extras else source, SERVER]
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))]
    if script := which(SERVER, path=os.pathsep.join(folders)):
        return [str(Path(script).absolute())]
    raise LocalEyesError(
        "not_found",
        f"The {SERVER} command is not in {folders[0]}.",
        "Install Local Eyes with `uv tool install PATH_OR_GIT_URL`, and run setup again.",
    )


def _find_uv() -> str | None:
    found = os.environ.get("UV") or which("uv")  # uv names itself to the programs that it runs
    # A version manager's shim needs a PATH, and picks its program by the folder that it starts in.
    return str(Path(found).absolute()) if found and Path(found).parent.name != "shims" else None


def _lives_in_a_cache() -> bool:
    """`uvx` installs into uv's cache, which may be cleared at any time."""
    return any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).parents)
