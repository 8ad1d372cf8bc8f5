"""What a stand-in is asked, and what it can be told to answer."""

import json
import re
from dataclasses import dataclass, field
from io import BytesIO

from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageStat


@dataclass
class Chat:
    """One request, in the same terms for every service."""

    body: dict
    text: str
    image_bytes: list
    schema: dict | None
    headers: dict = field(default_factory=dict)

    @property
    def images(self):
        return [Image.open(BytesIO(data)) for data in self.image_bytes]

    @property
    def facts(self):
        return self._line("DATA: ") or {}

    @property
    def prompted_schema(self):
        return self._line("JSON Schema of your reply: ")

    def _line(self, start):
        return next((json.loads(line[len(start) :]) for line in self.text.split("\n") if line.startswith(start)), None)


@dataclass
class Reply:
    """A string is sent as it is. A dict gives some fields, and the request's schema supplies the rest."""

    content: str | dict | None = None
    reasoning: str = ""
    stop: str = "done"  # Or "truncated" or "blocked", each sent in the service's own words.
    fault: str | None = None  # Halfway through: die, stall, heartbeat, loop, error or quit (no stop reason).
    tool_calls: list | None = None

    def text_for(self, chat):
        if isinstance(self.content, str):
            return self.content
        return json.dumps(example(chat.schema or chat.prompted_schema or {"type": "object"}) | (self.content or {}))


@dataclass
class Refusal:
    status: int
    message: str = "refused"
    retry_after: float | None = None
    code: str | None = None  # The service's own name for the error, or for the quota.


def example(schema, root=None):
    """The plainest value that fits a schema."""
    root = root or schema
    if "$ref" in schema:
        _, section, name = schema["$ref"].split("/")
        return example(root[section][name], root)
    if "const" in schema or "enum" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return example(options[0], root)
    kind = schema.get("type", "string")
    match kind[0] if isinstance(kind, list) else kind:
        case "object":
            return {name: example(child, root) for name, child in schema.get("properties", {}).items()}
        case "array":
            return [example(schema.get("items", {}), root) for _ in range(schema.get("minItems", 0))]
        case "string":
            return "stand-in text"[: schema.get("maxLength")].ljust(schema.get("minLength", 0), "x")
        case "integer" | "number":
            return schema.get("minimum", 0)
        case "boolean":
            return False
    return None


def read_digits(picture):
    """Really reads the sight test's code, by matching each mark to a digit of Pillow's font."""
    font = ImageFont.load_default(100)
    shapes = {}
    for digit in "0123456789":
        sample = Image.new("L", (150, 150))
        ImageDraw.Draw(sample).text((10, 10), digit, 255, font)
        shapes[digit] = _shape(sample)
    ink = picture.convert("L").point(lambda value: 255 * (value < 128))
    columns = "".join(map(str, ink.getprojection()[0]))
    marks = [_shape(ink.crop((run.start(), 0, run.end(), ink.height))) for run in re.finditer("1+", columns)]
    return "".join(
        min(shapes, key=lambda digit: ImageStat.Stat(ImageChops.difference(mark, shapes[digit])).sum) for mark in marks
    )


def _shape(ink):
    return ink.crop(ink.getbbox()).resize((16, 24))
