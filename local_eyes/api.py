"""The Python surface: each tool as a function that returns its Pydantic model and raises `LocalEyesError`."""

import atexit
import inspect
import math
import os
from collections.abc import Callable
from functools import cache
from typing import Any

from local_eyes.results import Result
from local_eyes.runtime.runner import Runner
from local_eyes.settings import load_settings
from local_eyes.tools import load_tool

_runner = Runner()
_OPTIONS = {"backend": str | None, "cache": bool | None, "cursor": str | None}
# Whether this process, or the one that it was forked from, has made a call.
_has_called = False
_engines_are_dead = False


def _after_fork() -> None:
    """A fork copies the engines and the runner, but not their threads, so the child's calls go to a new process."""
    global _runner, _engines_are_dead
    atexit.unregister(_runner.close)  # those workers are the parent's
    _runner, _engines_are_dead = Runner(), _has_called


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


@cache
def python_function(name: str) -> Callable[..., Result]:
    tool = load_tool(name)
    options = [
        inspect.Parameter(option, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for option, annotation in _OPTIONS.items()
    ]
    signature = inspect.Signature([*tool.parameters.values(), *options], return_annotation=tool.result)

    def function(*args: Any, **kwargs: Any) -> Result:
        global _has_called
        _has_called = True
        arguments = signature.bind(*args, **tool.renamed(kwargs)).arguments
        settings = load_settings(backend=arguments.pop("backend", None), cache=arguments.pop("cache", None))
        if _engines_are_dead and not settings.deadline:
            settings = settings.model_copy(update={"deadline": math.inf})  # a call with a deadline gets a worker
        return tool.result.model_validate(_runner.call(name, arguments, settings))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = tool.description
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function
