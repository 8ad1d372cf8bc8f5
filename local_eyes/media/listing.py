"""From paths and glob patterns to file names, without looking outside the root."""

import glob
import re
from itertools import islice, takewhile
from os.path import lexists
from pathlib import Path

from local_eyes.errors import LocalEyesError
from local_eyes.media.paths import check_before_looking, confine, expand_home, relative_paths_hint

# Matches are sorted, so all must be known; a pattern such as /** is cut off here.
MAX_MATCHES = 20_000

_WILDCARD = re.compile(r"[*?[]")


def expand(spelling: str, root: Path | None) -> list[str]:
    """The files that a pattern matches, sorted. Anything else, a file with brackets in its name too, stays itself."""
    if not _WILDCARD.search(spelling):
        return [spelling]
    check_before_looking(Path(expand_home(spelling)), root)
    if lexists(spelling):
        return [spelling]
    pattern = expand_home(spelling.strip().strip("\"'"))
    check_before_looking(Path(pattern), root)
    confine(Path(*takewhile(lambda part: not _WILDCARD.search(part), Path(pattern).parts)), root)
    found = map(Path, islice(glob.iglob(pattern, recursive=True), MAX_MATCHES))  # noqa: PTH207 - takes absolute ones
    files = sorted(str(path) for path in found if _is_listed(path, root))
    if not files and re.search(r"[*?]", pattern):
        raise LocalEyesError(
            "not_found",
            f"No file matches {spelling[:500]}.",
            f"Check the pattern; {relative_paths_hint()}.",
        )
    return files or [spelling]


def _is_listed(path: Path, root: Path | None) -> bool:
    """A link or `..` in the pattern may lead out of the root, where even names are not ours to tell."""
    try:
        confine(path.parent, root)
        return not path.is_dir()
    except (LocalEyesError, OSError):
        return False
