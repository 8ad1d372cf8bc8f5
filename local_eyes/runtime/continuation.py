"""The arguments in `_meta.next`. One that would crowd the page is replaced by a placeholder, since the job has it."""

import json
from collections.abc import Mapping
from typing import Any

from local_eyes.errors import LocalEyesError
from local_eyes.media.source import is_data_url
from local_eyes.results import to_json
from local_eyes.runtime.request import Request

_SAME = "(as before)"
# Each has its argument's own type, because clients check a call against the tool's input schema.
_PLACEHOLDERS: dict[type, Any] = {str: _SAME, list: [_SAME], dict: {"$comment": _SAME}}
# The arguments may take this share of a page, and always enough for a path and a few options.
_SHARE_OF_PAGE = 0.25
_ALWAYS_CHARS = 500


def arguments_to_repeat(request: Request, max_chars: int) -> dict[str, Any]:
    arguments: dict[str, Any] = json.loads(json.dumps(request.arguments))
    room = max(_ALWAYS_CHARS, _SHARE_OF_PAGE * max_chars)
    inline = [name for name in request.tool.source_kinds if any(map(is_data_url, request.sources_in(name)))]
    sizes = {name: len(to_json(value)) for name, value in arguments.items() if type(value) in _PLACEHOLDERS}
    for name in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if name in inline or (max_chars and len(to_json(arguments)) > room):
            arguments[name] = _PLACEHOLDERS[type(arguments[name])]
    return arguments


def restored(given: Mapping[str, Any], earlier: Request | None) -> dict[str, Any]:
    """A continuing call's arguments in full. `earlier` is the call that its cursor names, if that is still known."""
    known = earlier.arguments if earlier else {}
    replaced = [
        name for name, value in given.items() if value in (*_PLACEHOLDERS.values(), to_json(_PLACEHOLDERS[dict]))
    ]
    if lost := [name for name in replaced if name not in known]:
        raise LocalEyesError(
            "stale_cursor",
            f"`{lost[0]}` stands for its value in the first call, which is no longer known.",
            f"Call again with the same `cursor` and the whole of `{lost[0]}`.",
        )
    return {**given, **{name: known[name] for name in replaced}}
