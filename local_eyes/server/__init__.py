"""`local-eyes`: the MCP server."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from local_eyes.cli.options import Backend, Cache, EnvFile
from local_eyes.errors import LocalEyesError
from local_eyes.results import to_json
from local_eyes.runtime.runner import Runner
from local_eyes.settings import load_settings


def serve(
    backend: Backend = None,
    cache: Cache = None,
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP at /mcp instead of stdio.")] = False,
    host: Annotated[str, typer.Option(help="With --http; beyond loopback needs a token and a root.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="With --http.", min=1, max=65535)] = 8765,
    env_file: EnvFile = None,
    workdir: Annotated[Path | None, typer.Option(help="Where relative paths start, if this folder exists.")] = None,
) -> None:
    """Serve the Local Eyes tools over MCP."""
    from local_eyes.server.handlers import build_server
    from local_eyes.server.transports import serve_http, serve_stdio

    runner = Runner()

    def end(number: int, _frame: object) -> None:
        runner.close()
        # A thread is blocked reading standard input, so an ordinary exit would wait for ever.
        os._exit(128 + number)

    signal.signal(signal.SIGTERM, end)
    signal.signal(signal.SIGINT, end)
    try:
        env_file = env_file and env_file.absolute()
        # An editor with no project open passes its variable unexpanded.
        if workdir and workdir.is_dir():
            os.chdir(workdir)
        settings = load_settings(env_file, backend=backend, cache=cache)
        server = build_server(settings, runner, follow_client=not http and not workdir)
        if http:
            serve_http(server, settings, host, port)
        else:
            serve_stdio(server)
    except LocalEyesError as error:
        print(to_json(error.as_json()), file=sys.stderr)
        raise typer.Exit(1) from None
    finally:
        runner.close()


def main() -> None:
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command()(serve)
    app(windows_expand_args=False)
