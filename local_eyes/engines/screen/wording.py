"""Words with which an empty field prompts. They count only beside colour or position."""

import re

# How a placeholder speaks: it gives an order, trails off, shows a format, or names what the field is for.
PROMPT = re.compile(
    r"(?i)^(?:enter|type|search|select|choose|pick|your|write|add an?|please|re-?type|repeat|confirm|filter"
    r"|start typing|click|tap|paste|find|insert|ask|leave|optional)\b"
    r"|^(?:e\.g\.|ex:|(?:dd|mm|yyyy)[/.-])|(?:\.\.\.?|…|\?)$|\bplaceholder\b"
    r"|^(?:[a-z']+ ){0,2}(?:(?:user|first|last)?name|e-?mail|password|phone|mobile|number|code|subject|message|city"
    r"|address|country|company|title|description|comment|input|text|textarea|field|date|amount|url|website|id|here)"
    r"\W{0,2}$"
)
# A floating label rests inside an empty field in full ink, so only its words give it away.
FIELD_NAME = re.compile(
    r"(?:(?:Confirm|Repeat|New|Current) )?Password|(?:(?:First|Last|Full|User) ?)?Name|E-?mail(?: address)?"
    r"|Phone(?: number)?",
    re.IGNORECASE,
)
