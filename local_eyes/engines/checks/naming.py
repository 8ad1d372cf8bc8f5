"""The words that name a screen's parts in a description."""

from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element

MAX_QUOTED_CHARS = 60


def quoted(text: str) -> str:
    text = text.replace("\n", " ")
    return f'"{text}"' if len(text) <= MAX_QUOTED_CHARS else f'"{text[: MAX_QUOTED_CHARS - 1]}…"'


def name(thing: Element | Line) -> str:
    """Such as `button "Save"`."""
    kind, words = ("text", thing.text) if isinstance(thing, Line) else (thing.type, thing.label)
    if isinstance(thing, Element):
        words = words or thing.placeholder or thing.value or ""
    return f"{kind} {quoted(words)}" if words else kind
