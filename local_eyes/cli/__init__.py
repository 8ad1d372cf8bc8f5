"""`local-eyes-cli`: every tool as a command, and the commands that look after an installation."""

import io
import signal
import sys
from collections.abc import Sequence

import typer

from local_eyes.cli.output import print_json
from local_eyes.tools import TOOLS, load_tool


def build_app(words: Sequence[str]) -> typer.Typer:
    """The commands that these words can reach. Building only those keeps start-up quick."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(help="Sight and hearing for text-only agents. Each tool prints JSON on standard output.")(lambda: None)
    name = words[0].replace("-", "_") if words else ""
    if name in TOOLS:
        from local_eyes.cli.tool_command import tool_command

        app.command(words[0])(tool_command(load_tool(name)))
        return app

    from local_eyes.cli import setup, upkeep

    for tool in map(load_tool, TOOLS):
        app.command(tool.name, short_help=tool.description)(lambda: None)
    app.command()(setup.setup)
    app.command()(upkeep.pull)
    app.command()(upkeep.cache)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # JSON is UTF-8, whatever the console's code page
    # Exiting by an exception ends child processes and removes temporary files.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        # Typer would expand $, % and * in every argument on Windows, in a password too.
        build_app(sys.argv[1:])(windows_expand_args=False)
    except Exception as error:
        from local_eyes.runtime.steps import explain

        print_json(explain(error).as_json())
        sys.exit(1)
