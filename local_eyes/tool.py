"""A tool's declaration, from which every surface is derived."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NotRequired, get_args

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from local_eyes.arguments import Opens
from local_eyes.errors import LocalEyesError
from local_eyes.json_schema import compact_input_schema, inline_references
from local_eyes.media.source import Kind
from local_eyes.results import Result
from local_eyes.settings import Settings

# Each lane has its own workers, so that slow work never holds up quick work.
Lane = Literal["brief", "picture", "document", "recording"]
Run = Callable[..., Iterator[Result]]


@dataclass(frozen=True)
class Tool:
    run: Run
    lane: Lane
    offered: Callable[[Settings], object]
    sound_only: bool
    aliases: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def description(self) -> str:
        return " ".join((self.run.__doc__ or "").split())

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        """The function's parameters after `call`."""
        return dict(list(inspect.signature(self.run, eval_str=True).parameters.items())[1:])

    @cached_property
    def result(self) -> type[Result]:
        unit: type[Result] = get_args(inspect.signature(self.run, eval_str=True).return_annotation)[0]
        return unit

    @cached_property
    def source_kinds(self) -> dict[str, Kind]:
        """The arguments that name media."""
        return {
            name: marker.kind
            for name, parameter in self.parameters.items()
            for marker in getattr(parameter.annotation, "__metadata__", ())
            if isinstance(marker, Opens)
        }

    @property
    def may_write(self) -> bool:
        return "output" in self.parameters

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        defaults = {name: p.default for name, p in self.parameters.items() if p.default is not p.empty}
        return compact_input_schema(self._arguments.json_schema(), defaults)

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        return inline_references(self.result.model_json_schema())

    def renamed(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """With each alias under the parameter's own name, unless that is given too."""
        free = {alias: name for alias, name in self.aliases.items() if not given.get(name)}
        kept = {name: value for name, value in given.items() if name not in free}
        return kept | {name: given[alias] for alias, name in free.items() if alias in given}

    def validate(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments in one spelling, without those left at their default, so that equal calls compare equal."""
        # Small models fill the arguments that they do not want with null, "" or [].
        present = {name: value for name, value in self.renamed(given).items() if value not in (None, "", [])}
        try:
            arguments = self._arguments.validate_python(present)
        except ValidationError as error:
            faults = [f"`{'.'.join(map(str, fault['loc']))[:80]}`: {fault['msg']}" for fault in error.errors()[:5]]
            usage = ", ".join(name if p.default is p.empty else f"{name}?" for name, p in self.parameters.items())
            raise LocalEyesError(
                "bad_argument",
                "; ".join(faults).replace("Value error, ", "") + ".",
                f"Correct that and call {self.name}({usage}) again.",
            ) from None
        return {name: value for name, value in arguments.items() if value != self.parameters[name].default}

    @cached_property
    def _arguments(self) -> TypeAdapter[dict[str, Any]]:
        fields = {
            name: p.annotation if p.default is p.empty else NotRequired[p.annotation]
            for name, p in self.parameters.items()
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return TypeAdapter(with_config(config)(TypedDict(self.name, fields)))  # type: ignore[operator]


def tool(
    lane: Lane = "picture",
    offered: Callable[[Settings], object] = lambda _: True,
    sound_only: bool = False,
    aliases: Mapping[str, str] | None = None,
) -> Callable[[Run], Tool]:
    """Declare a generator `name(call, ...) -> Iterator[SomeResult]` as a tool, described by its docstring.

    `offered` says whether the tool is listed over MCP under the given settings. With `sound_only`, a video site's
    picture is not downloaded. `aliases` maps other names that are accepted to those of the parameters.
    """
    return lambda run: Tool(run, lane, offered, sound_only, aliases or {})
