"""Files written for the caller: inside the root, and never over an existing one."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from local_eyes.errors import LocalEyesError
from local_eyes.media.paths import check_before_looking, confine, expand_home
from local_eyes.settings import Settings


@contextmanager
def create_output(name: str, where: str | None, settings: Settings) -> Iterator[tuple[Path, BinaryIO]]:
    """Open a new file. `where` is a folder, or a file's path when it has a suffix; a taken name gets a number."""
    wanted = Path(expand_home(where)) if where else settings.output_folder
    if where:
        check_before_looking(wanted, settings.root)
    path = None
    try:
        if not where or where.endswith(("/", "\\")) or not wanted.suffix or wanted.is_dir():
            wanted /= Path(name).name
        # The user's own setting may name any machine.
        folder = confine(wanted.parent, settings.root) if where or settings.root else wanted.parent
        folder.mkdir(mode=0o777 if where else 0o700, parents=True, exist_ok=True)
        path, file = _open_new(folder / wanted.name)
        with file:
            yield path, file
    except BaseException as error:
        if path:
            path.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise LocalEyesError(
                "write_failed",
                f"{wanted} cannot be written: {error.strerror}.",
                "Free some disk space, or pass `output` with a folder that this user may write to.",
            ) from None
        raise


def _open_new(wanted: Path) -> tuple[Path, BinaryIO]:
    path, numbers = wanted, itertools.count(2)
    while True:
        try:
            return path, path.open("xb")
        except FileExistsError:
            path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
