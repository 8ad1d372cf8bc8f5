"""What commands print: JSON on standard output, progress on standard error."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from local_eyes.events import Progress
from local_eyes.results import escape_controls, to_json

if TYPE_CHECKING:
    from rich.progress import Progress as ProgressBar

# Quicker work than this shows no bar.
_BAR_DELAY_SECONDS = 1


def print_json(value: Any, one_line: bool = False) -> None:
    print(to_json(value) if one_line else _readable(value), flush=True)


def _readable(value: Any) -> str:
    """One field a line, and one list item a line: full indentation would put each number of a box on its own."""
    if not isinstance(value, dict):
        return to_json(value)

    def field(content: Any) -> str:
        if not (content and isinstance(content, list)):
            return to_json(content)
        return "[\n" + ",\n".join(f"    {to_json(item)}" for item in content) + "\n  ]"

    return "{\n" + ",\n".join(f"  {to_json(name)}: {field(content)}" for name, content in value.items()) + "\n}"


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """A callback that draws a bar, in a terminal only."""
    due = time.monotonic() + _BAR_DELAY_SECONDS if sys.stderr.isatty() else math.inf
    with ExitStack() as stack:
        open_bar = cache(lambda: stack.enter_context(_new_bar()))

        def draw(progress: Progress) -> None:
            if time.monotonic() >= due:
                share = progress.done / progress.total if progress.total else 0
                bar = open_bar()
                bar.update(bar.task_ids[0], completed=min(1, share), description=escape_controls(progress.message))

        yield draw


def _new_bar() -> "ProgressBar":
    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("{task.description}", markup=False)
    columns = label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=1)
    return bar
