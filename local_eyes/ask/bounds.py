"""Bounds on a reply. Given an unbounded string or list, a small model fills it until its tokens run out."""

from collections.abc import Iterator
from typing import Any

from local_eyes.backends.contract import CHARACTERS_PER_TOKEN, Schema
from local_eyes.backends.dialects import MAX_GRAMMAR_BOUND, has_type, rewrite, without

DEFAULT_MAX_CHARS = MAX_GRAMMAR_BOUND
DEFAULT_MAX_ITEMS = 200  # More rows than fit in the longest reply.
MIN_REPLY_TOKENS = 256  # Room for a code fence and a sentence around a tiny reply.
MAX_REPLY_TOKENS = 4096
SCALAR_CHARS = 24
MIN_PROSE_CHARS = 100  # A shorter string that fills its bound is more likely a code than a sentence cut short.


def bounded(schema: Schema, *, require_all: bool) -> Schema:
    def change(node: Schema) -> Schema:
        node = without(node, "default", "title") if require_all else node
        if has_type(node, "string") and not node.keys() & {"enum", "const"}:
            node.setdefault("maxLength", max(DEFAULT_MAX_CHARS, node.get("minLength", 0)))
        if has_type(node, "array"):
            node.setdefault("maxItems", max(DEFAULT_MAX_ITEMS, node.get("minItems", 0)))
        if require_all and "properties" in node:
            # A grammar lets the model skip whatever is not required.
            node |= {"required": list(node["properties"]), "additionalProperties": False}
        return node

    result: Schema = rewrite(schema, change)
    return result


def reply_tokens(schema: Schema) -> int:
    """Enough for the longest reply that a bounded schema allows, within reason."""
    most = MAX_REPLY_TOKENS * CHARACTERS_PER_TOKEN
    known: dict[int, int] = {}

    def longest(node: Any) -> int:
        if not isinstance(node, dict) or id(node) in known:
            return known.get(id(node), most)
        known[id(node)] = most  # What a schema that refers to itself comes to.
        sizes = [SCALAR_CHARS + node.get("maxLength", 0)]
        sizes += [longest(option) for option in _options(node, schema)]
        if has_type(node, "array"):
            sizes.append(node.get("maxItems", DEFAULT_MAX_ITEMS) * longest(node.get("items")))
        if has_type(node, "object") or "properties" in node:
            sizes.append(sum(len(name) + longest(child) for name, child in node.get("properties", {}).items()) or most)
        known[id(node)] = min(most, int(max(sizes)))
        return known[id(node)]

    return max(MIN_REPLY_TOKENS, longest(schema) // CHARACTERS_PER_TOKEN)


def pointers_at_limit(value: Any, schema: Schema) -> list[str]:
    """Pointers to values that a bound may have cut: a grammar ends them there without a sign."""
    visited: set[tuple[int, str]] = set()

    def walk(value: Any, node: Any, pointer: str) -> Iterator[str]:
        if not isinstance(node, dict) or (id(node), pointer) in visited:
            return
        visited.add((id(node), pointer))
        for option in _options(node, schema):
            yield from walk(value, option, pointer)
        if isinstance(value, str) and len(value) == node.get("maxLength") and len(value) >= MIN_PROSE_CHARS:
            yield pointer
        elif isinstance(value, list):
            if len(value) == node.get("maxItems") == DEFAULT_MAX_ITEMS:
                yield pointer
            for index, item in enumerate(value):
                yield from walk(item, node.get("items"), f"{pointer}/{index}")
        elif isinstance(value, dict):
            for name, item in value.items():
                yield from walk(item, node.get("properties", {}).get(name), f"{pointer}/{name}")

    return list(dict.fromkeys(walk(value, schema, "")))


def _options(node: Schema, root: Schema) -> list[Any]:
    """The other subschemas that describe the same value."""
    options = [option for key in ("anyOf", "oneOf", "allOf") for option in node.get(key, [])]
    if "$ref" in node:
        target: Any = root
        for step in node["$ref"].split("/")[1:]:
            target = target.get(step) if isinstance(target, dict) else None
        options.append(target)
    return options
