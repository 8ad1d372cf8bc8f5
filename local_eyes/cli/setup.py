"""`local-eyes-cli setup CLIENT`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from local_eyes.cli.output import print_json
from local_eyes.clients.catalogue import CLIENTS, find_client
from local_eyes.errors import LocalEyesError
from local_eyes.results import escape_controls


def setup(
    client: Annotated[str, typer.Argument(help=", ".join(CLIENTS))],
    write: Annotated[bool, typer.Option("--write", help="Merge it into the client's file, after a backup.")] = False,
    file: Annotated[Path | None, typer.Option(help="Use this file, such as a project's, not the user's.")] = None,
) -> None:
    """Print the entry that connects an MCP client to this copy of Local Eyes, or write it."""
    from local_eyes.clients.install import install
    from local_eyes.clients.launch import launch_command
    from local_eyes.clients.merge import merge_entry

    try:
        chosen = find_client(client)
    except LocalEyesError as error:
        print_json(error.as_json())
        raise typer.Exit(2) from None
    files = [file.expanduser().absolute()] if file else chosen.files()
    if write:
        print_json({"files": [asdict(outcome) for outcome in install(chosen, files, launch_command())]})
        advice = "Restart the client to load Local Eyes."
    else:
        print(merge_entry("", chosen, launch_command()).strip(), flush=True)
        advice = f"Add this to {' and '.join(map(str, files))}, or run this command again with --write."
    print(escape_controls(advice), file=sys.stderr)
