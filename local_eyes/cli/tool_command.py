"""A tool's declaration as a Typer command. Values stay strings: the tool validates them as it does for MCP."""

import inspect
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from local_eyes.cli.options import Backend, Cache, EnvFile
from local_eyes.cli.output import print_json, progress_bar
from local_eyes.media.source import is_path
from local_eyes.runtime.runner import Runner
from local_eyes.runtime.steps import explain
from local_eyes.settings import Settings, load_settings
from local_eyes.tool import Tool

_FAILED, _BAD_USAGE, _UNMET_EXPECTATION = 1, 2, 3


def tool_command(tool: Tool) -> Callable[..., None]:
    first = next(iter(tool.parameters), "")
    required = tool.input_schema.get("required", [])
    positional = [name for name in required if name == first or name in tool.source_kinds]
    takes_many = positional == [first] and first in tool.source_kinds

    def command(
        *,
        backend: Backend = None,
        cache: Cache = None,
        pretty: Annotated[bool, typer.Option("--pretty", help="Tables for a person instead of JSON.")] = False,
        cursor: Annotated[str | None, typer.Option(help="From _meta.next of a paged result.")] = None,
        env_file: EnvFile = None,
        debug: Annotated[bool, typer.Option("--debug", help="Log the details of an unexpected failure.")] = False,
        **arguments: Any,
    ) -> None:
        if debug:
            logging.basicConfig()
            logging.getLogger("local_eyes").setLevel(logging.DEBUG)
        # The work behind a cursor ended with the earlier process, so a deadline could stop every call at one place.
        settings = load_settings(env_file, backend=backend, cache=cache, deadline=0 if cursor else None)
        arguments = {name: _from_file(tool, name, value) for name, value in arguments.items()} | {"cursor": cursor}
        calls = (
            [arguments | {first: source} for source in _sources(arguments[first], settings)]
            if takes_many
            else [arguments]
        )
        runner = Runner()
        statuses = [
            _run(runner, tool, call, settings, pretty, source=call[first] if len(calls) > 1 else None) for call in calls
        ]
        raise typer.Exit(min(filter(None, statuses), default=0))

    shared = list(inspect.signature(command).parameters.values())[:-1]
    own = [_parameter(tool, name, name in positional, takes_many and name == first) for name in tool.parameters]
    command.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *shared]}
    command.__doc__ = tool.description
    return command


def _parameter(tool: Tool, name: str, positional: bool, many: bool) -> inspect.Parameter:
    schema = tool.input_schema["properties"][name]
    help_text = schema.get("description") or ""
    if "enum" in schema:
        help_text = f"{help_text} ({', '.join(schema['enum'])})".lstrip()
    kind: Any = str
    if schema.get("type") == "boolean":
        kind = bool
    elif schema.get("type") == "object":
        help_text += " (JSON, or a file that holds it)"
    elif many or schema.get("items", {}).get("type") == "string":
        kind = list[str]
    if many:
        help_text += "; several give JSON Lines"
    required = name in tool.input_schema.get("required", [])
    spec = typer.Argument(help=help_text) if positional else typer.Option(help=help_text)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if required else None,
        annotation=Annotated[kind if required else kind | None, spec],
    )


def _sources(words: list[str], settings: Settings) -> list[str]:
    """A Windows shell leaves patterns to the program."""
    if sys.platform != "win32":
        return words
    from local_eyes.media.listing import expand

    return [source for word in words for source in (expand(word, settings.root) if is_path(word) else [word])]


def _from_file(tool: Tool, name: str, value: Any) -> Any:
    """An argument that is a JSON object may be given as the file that holds it."""
    if tool.input_schema["properties"][name].get("type") != "object" or not value or value.lstrip().startswith("{"):
        return value
    try:
        return Path(value).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise typer.BadParameter(
            f"{error}. Pass JSON, or the path of a UTF-8 JSON file.", param_hint=f"--{name}"
        ) from None


def _run(
    runner: Runner, tool: Tool, arguments: dict[str, Any], settings: Settings, pretty: bool, source: str | None
) -> int:
    """Print one result or error, and return its exit status. `source` is set when there are several files."""
    try:
        with progress_bar() as on_progress:
            result = runner.call(tool.name, arguments, settings, on_progress)
        status = 0 if tool.result.model_validate(result).met_expectations() else _UNMET_EXPECTATION
    except Exception as error:
        result = explain(error).as_json() | ({"source": source} if source else {})
        status = _BAD_USAGE if result["code"] == "bad_argument" else _FAILED
    if pretty:
        from local_eyes.cli.pretty import print_pretty

        print_pretty(result)
    else:
        print_json(result, one_line=source is not None)
    return status
