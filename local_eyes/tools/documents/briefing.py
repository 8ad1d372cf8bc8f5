"""A page as the model is shown it: its words as they stand, its tables as tables, and then its notes."""

import re
from itertools import groupby

from local_eyes.engines.page.markdown import write_markdown
from local_eyes.engines.page.model import Paragraph, Table
from local_eyes.engines.page.text import write_text
from local_eyes.engines.page.tree import walk
from local_eyes.media.documents.model import DocumentPage, Note

MAX_ABOUT_CHARS = 200

# A model copies what it reads, and would copy Markdown's escapes into a value.
_ESCAPE = re.compile(r"\\([^\w\s|]|_)")
_KINDS = {"insertion": "pending insertion", "deletion": "pending deletion"}


def page_for_model(page: DocumentPage) -> str:
    leaves = (node for node in walk(page.nodes) if isinstance(node, Paragraph | Table))
    blocks = [
        _ESCAPE.sub(r"\1", write_markdown(nodes)) if are_tables else write_text(nodes)
        for are_tables, nodes in groupby(leaves, key=lambda node: isinstance(node, Table))
    ]
    return "\n\n".join(filter(None, [*blocks, "\n".join(map(note_for_model, page.notes))]))


def note_for_model(note: Note) -> str:
    by = f" by {note.author}" if note.author else ""
    about = f' at "{note.about[:MAX_ABOUT_CHARS]}"' if note.about not in ("", note.text) else ""
    return f"[{_KINDS.get(note.kind, note.kind)}{by}{about}: {note.text}]"
