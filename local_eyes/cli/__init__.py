"""`local-eyes-cli`: every tool as a command, and the commands that look after an installation."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

import typer

from local_eyes.cli.output import print_json
from local_eyes.tools import TOOLS, load_tool

# At Python's default, a tenth of the start goes to looking for garbage among modules.
_OBJECTS_BETWEEN_COLLECTIONS = 30_000


def build_app(words: Sequence[str]) -> typer.Typer:
    """The commands that these words can reach. Building only those keeps start-up quick."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(help="Sight and hearing for text-only agents. Each tool prints JSON on standard output.")(lambda: None)
    name = words[0].replace("-", "_") if words else ""
    if name in TOOLS:
        from local_eyes.cli.tool_command import tool_command

        app.command(words[0])(tool_command(load_tool(name)))
        return app

    from local_eyes.cli import maintenance, setup

    for tool in map(load_tool, TOOLS):
        app.command(tool.name, short_help=tool.description)(lambda: None)
    app.command()(setup.setup)
    app.command()(maintenance.pull)
    app.command()(maintenance.cache)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # JSON is UTF-8, whatever the console's code page
    # Exiting by an exception ends child processes and removes temporary files.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = 1
    # Registered first, so it runs after every other clean-up.
    atexit.register(lambda: _leave_at_once(status))
    try:
        # Typer would expand $, % and * in every argument on Windows, in a password too.
        build_app(sys.argv[1:])(windows_expand_args=False)
        status = 0
    except SystemExit as ending:
        status = ending.code if isinstance(ending.code, int) else int(bool(ending.code))
        raise
    except Exception as error:
        from local_eyes.runtime.steps import explain

        print_json(explain(error).as_json())
        sys.exit(status)


def _leave_at_once(status: int) -> None:
    """Taking the networks and modules apart one by one would add a fifth to a call."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):  # closed or absent
            stream.flush()
    os._exit(status)
