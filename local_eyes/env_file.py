"""Reading a `.env` file strictly. Most settings guard something, so one that is skipped in silence fails open."""

import io
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from dotenv.parser import Binding, parse_stream
from dotenv.variables import Variable, parse_variables

from local_eyes.errors import LocalEyesError


def read_env_file(file: Path, names: Collection[str]) -> dict[str, str]:
    """Every variable, in upper case. A line about one of `names` must be understood; other programs' lines may not."""
    values: dict[str, str] = {}
    as_written: dict[str, str] = {}
    for binding in parse_stream(io.StringIO(_text_of(file))):
        name = (binding.key or "").upper()
        try:
            if lost := _lost_in(binding, names):
                raise ValueError(f"{lost} cannot be read there. It must be NAME=value, with every quote closed")
            if binding.key and binding.value is not None:
                # Without a key, less is possible. Without any other value, more may be allowed.
                strict = name in names and not name.endswith("_API_KEY")
                value = _expand(binding.value, {**os.environ, **as_written}, strict)
                as_written[binding.key] = value
                values[name] = value or values.get(name, "")
        except ValueError as error:
            text = binding.original.string
            line = binding.original.line + text.count("\n", 0, len(text) - len(text.lstrip()))
            # The line itself is not repeated: it may hold a key.
            raise LocalEyesError(
                "bad_setting", f"{file}, line {line}: {error}.", "Correct that line, or remove it."
            ) from None
    return values


def _text_of(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise UnicodeError("it holds zero bytes, as UTF-16 does")
    except (OSError, UnicodeError) as error:
        raise LocalEyesError(
            "bad_setting", f"{file} cannot be read: {error}.", "Save it as UTF-8 text that this user may read."
        ) from None
    return text


def _lost_in(binding: Binding, names: Collection[str]) -> str | None:
    """A setting that these lines speak of and do not set. An unclosed quote swallows the lines after it."""
    key = (binding.key or "").upper()
    if binding.value is None:
        unread = re.sub(r"(?m)^\s*#.*", "", binding.original.string)
    elif key in names:
        if re.search(r"[\x00-\x1f]", binding.value.strip()):
            return key
        unread = ""
    else:
        unread = "\n".join([key, *binding.value.splitlines()[1:]])
    return next((word for word in re.findall(r"\w+", unread.upper()) if word in names), None)


def _expand(value: str, variables: Mapping[str, str], strict: bool) -> str:
    parts = list(parse_variables(value))
    for part in parts:
        if strict and isinstance(part, Variable) and not part.resolve(variables):
            raise ValueError(f"it uses ${{{part.name}}}, which is not set")
    return "".join(part.resolve(variables) for part in parts)
