"""Values that leaked from a program into its page, such as `NaN` and `[object Object]`."""

from collections.abc import Sequence

from local_eyes.engines.checks.errors.fields import Message
from local_eyes.engines.checks.errors.grammar import is_leak
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element

# A page with this many lines of code is about code, and may name such values on purpose.
_CODE_LINES = 3


def find_leaks(elements: Sequence[Element], lines: Sequence[Line]) -> list[Message]:
    code = [line for line in lines if line.block and any(map(str.isalpha, line.text))]
    near, about_code = Neighbours(code), len(code) >= _CODE_LINES
    return [
        Message(text, element.box, "warning", field=element.box if text == element.value else None)
        for element in elements
        for text in (element.label, element.value)
        if text and is_leak(text, about_code) and not near.holding(element.box)
    ]
