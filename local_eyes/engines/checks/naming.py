"""The words that name a screen's parts in a description."""

from typing import TYPE_CHECKING

from local_eyes.engines.page.model import Element

if TYPE_CHECKING:
    from local_eyes.engines.page.lines import Line

MAX_QUOTED_CHARS = 60


def quoted(text: str) -> str:
    text = text.replace("\n", " ")
    return f'"{text}"' if len(text) <= MAX_QUOTED_CHARS else f'"{text[: MAX_QUOTED_CHARS - 1]}…"'


def name(thing: "Element | Line") -> str:
    """Such as `button "Save"`."""
    if isinstance(thing, Element):
        kind, words = thing.type, thing.label or thing.placeholder or thing.value
    else:
        kind, words = "text", thing.text
    return f"{kind} {quoted(words)}" if words else kind
