"""Commands that look after an installation."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from local_eyes.cli.options import EnvFile
from local_eyes.cli.output import print_json, progress_bar
from local_eyes.engines.speech.catalogue import DEFAULT_MODEL, MODELS
from local_eyes.events import Progress
from local_eyes.settings import load_settings


def pull(
    names: Annotated[list[str] | None, typer.Argument(help=f"{', '.join(MODELS)}. Default: {DEFAULT_MODEL}.")] = None,
    env_file: EnvFile = None,
) -> None:
    """Fetch speech models now, for use offline. Reading pictures needs no download."""
    from local_eyes.engines.speech.store import fetch_model

    if unknown := set(names or []) - set(MODELS):
        raise typer.BadParameter(f"There is no speech model {min(unknown)!r}; choose from {', '.join(MODELS)}.")
    folder = load_settings(env_file).model_dir
    with progress_bar() as draw:
        fetched = {
            name: str(fetch_model(name, folder, lambda done, total, message: draw(Progress(done, total, message))))
            for name in names or [DEFAULT_MODEL]
        }
    print_json(fetched)


def cache(
    action: Annotated[Literal["list", "clear"], typer.Argument(help="Show the entries, or delete them.")] = "list",
    env_file: EnvFile = None,
) -> None:
    """List or clear the results kept on disk."""
    from local_eyes.runtime.cache import ENTRY_FILES

    folder = load_settings(env_file).cache_dir
    # Only our own names: the user may have pointed the setting at a folder that holds other things.
    files = sorted(folder.glob(ENTRY_FILES))
    if action == "list":
        print_json({"folder": str(folder), "entries": list(map(_summary, files))})
        return
    for file in files:
        file.unlink(missing_ok=True)
    print_json({"folder": str(folder), "removed": len(files)})


def _summary(file: Path) -> dict[str, Any]:
    from local_eyes.runtime.cache import CacheEntry

    with suppress(OSError, ValueError):
        entry = CacheEntry.model_validate_json(content := file.read_bytes())
        model = entry.author and entry.author.model
        return {"file": file.name, "tool": entry.tool, "model": model, "current": entry.current, "bytes": len(content)}
    return {"file": file.name, "damaged": True}
