"""All the messages in a picture."""

from collections import Counter
from collections.abc import Sequence

from local_eyes.engines.checks.errors.fields import Message
from local_eyes.engines.checks.errors.grammar import is_source_code
from local_eyes.engines.checks.errors.leaks import find_leaks
from local_eyes.engines.checks.errors.program_output import find_program_errors
from local_eyes.engines.checks.errors.ui_messages import find_ui_messages
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.imaging.pixels import Pixels
from local_eyes.engines.page.lines import UNREAD, Line
from local_eyes.engines.page.model import Element


def find_messages(
    pixels: Pixels, texts: Sequence[Element], controls: Sequence[Element], density: float, lines: Sequence[Line] = ()
) -> list[Message]:
    """`texts` stand on no control. `lines` are all that was read, and tell which text is on a monospace grid."""
    messages = find_program_errors(pixels, texts, controls, density, lines)
    taken = {text for message in messages for text in message.texts}
    # An editor colours strings and comments red, whatever they say.
    sources = Counter(line.block for line in lines if line.block and is_source_code(line.text))
    code = Neighbours(line for line in lines if line.block and sources[line.block] > 1)
    rest = [text for text in texts if text not in taken and not code.holding(text.box)]
    messages += find_ui_messages(pixels, rest, controls, density)
    taken = {text for message in messages for text in message.texts}
    messages += find_leaks([one for one in (*texts, *controls) if one not in taken], lines)
    return sorted(
        (message for message in messages if message.text), key=lambda message: (message.box[1], message.box[0])
    )


def messages_in_picture(pixels: Pixels, lines: Sequence[Line]) -> list[str]:
    """The same, each once, for a picture whose controls were not looked for."""
    texts = [Element("text", line.box, line.text) for line in lines if line.text]
    message_text = (message.text for message in find_messages(pixels, texts, (), 1, lines))
    return list(dict.fromkeys(text for text in message_text if text.strip(UNREAD + " ")))
