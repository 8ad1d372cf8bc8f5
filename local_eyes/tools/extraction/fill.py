"""Asking the model for the data, part by part in a long document."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from PIL.Image import Image

from local_eyes.ask import ask_json
from local_eyes.ask.budget import text_size
from local_eyes.backends.contract import Schema
from local_eyes.call import Call
from local_eyes.errors import LocalEyesError
from local_eyes.tools.documents.parts import Portion, as_facts, room_for_text, split_document
from local_eyes.tools.extraction.conform import Conformed, JsonPath, conform, pointer
from local_eyes.tools.extraction.evidence import EvidenceFinder
from local_eyes.tools.extraction.relaxed import for_model
from local_eyes.tools.extraction.schema import validator_for

INSTRUCTION = (
    "Fill in the schema from the document, whose measured text is in DATA. Copy each value as it is printed, in the "
    "type that the schema asks for. Where the document does not give a value, write null: never guess, and never "
    "take the value of another field."
)
_WITH_NOTES = " `instructions` in DATA is the caller's note on which values are wanted."
# Services enforce a schema only when its root is an object.
_WRAPPER = "value"
# When the data in less text than this overflows a reply, the fault is the model's.
MIN_SPLIT_BYTES = 3000


def fill(
    call: Call,
    schema: Schema,
    texts: Mapping[int, str],
    pictures: Mapping[int, Image],
    instructions: str | None,
    finder: EvidenceFinder,
) -> Conformed:
    model, validator, asked = call.require_model(), validator_for(schema), for_model(schema)
    is_wrapped = asked.get("type") != "object"
    if is_wrapped:
        asked = for_model({"properties": {_WRAPPER: asked}})

    def validate(reply: Any) -> Any:
        if is_wrapped and _WRAPPER not in reply:
            raise ValueError(f"reply: the data belongs under {_WRAPPER!r}")
        value = reply[_WRAPPER] if is_wrapped else reply
        return conform(value, validator).data

    notes = {"instructions": instructions} if instructions else {}
    parts = split_document(texts, room_for_text(model, json.dumps([asked, notes], ensure_ascii=False)))

    def ask(part: Portion) -> Iterator[Any]:
        facts = {"pages": as_facts(part)} | notes
        images = [pictures[number] for number in part if number in pictures]
        try:
            with call.waiting_for_model():
                answer = ask_json(
                    model, asked, validate, INSTRUCTION + _WITH_NOTES * bool(notes), facts=facts, images=images
                )
        except LocalEyesError as error:
            # A long table makes more data than one reply holds.
            size = sum(map(text_size, part.values()))
            if error.code != "reply_truncated" or size < MIN_SPLIT_BYTES:
                raise
            for smaller in split_document(part, size // 3):
                yield from ask(smaller)
        else:
            yield call.record(answer)

    replies: list[Any] = []
    for done, part in enumerate(parts):
        call.progress(done, len(parts), "extracting")
        replies += ask(part)
    data = _merge(call, replies, (), finder)
    try:
        return conform(data, validator)
    except ValueError as error:
        raise LocalEyesError(
            "invalid_reply",
            f"The values from the document's parts do not fit the schema together: {error}.",
            "Pass `pages` to read less, or loosen that rule of the schema.",
            {"data": data},
        ) from None


def _merge(call: Call, values: Sequence[Any], path: JsonPath, finder: EvidenceFinder) -> Any:
    """Lists are joined. Of differing values, the best supported wins, and of equals the first."""
    values = [value for value in values if value is not None]
    if len(values) <= 1:
        return next(iter(values), None)
    if all(isinstance(value, dict) for value in values):
        names = dict.fromkeys(name for value in values for name in value)
        return {name: _merge(call, [value.get(name) for value in values], (*path, name), finder) for name in names}
    if all(isinstance(value, list) for value in values):
        joined: list[Any] = []
        for value in values:
            # Two equal rows are two purchases, but a name that two parts mention is one name.
            joined += [item for item in value if not (isinstance(item, str) and item in joined)]
        return joined
    candidates = list({json.dumps(value): value for value in values}.values())
    # A part that is silent on a yes-or-no question says no.
    support = [
        (value is True, *min(((match.found, match.labelled) for match in finder.look_up(value, path)), default=()))
        for value in candidates
    ]
    best = [value for value, rank in zip(candidates, support, strict=True) if rank == max(support)]
    if len(best) > 1:
        listed = json.dumps(best[:5], ensure_ascii=False)[:300]
        call.warn(f"Parts of the document gave different values for {pointer(path)}: {listed}. The first is used.")
    return best[0]
