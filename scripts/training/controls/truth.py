"""What is known of a screenshot: marks, each with a type, a box and a state.

A mark's type is a control, a role of `channels.py`, or one of:
    lookalike    it has a control's size and face, and is none
    maybe        a button with no face
    ignore       it may fairly be called a control, or not
    backdrop     its roles are unknown, except where other marks lie on it
    ignore_text  its roles are unknown, though it lies on a control
"""


def scored(truth: dict, clean: bool) -> dict:
    """Add the lists that scoring reads. Switches and wordless buttons may fairly be called one thing or another."""
    elements, ignore, lookalikes = [], [], []
    for mark in truth["marks"]:
        if mark["type"] in ("input", "select", "checkbox", "radio") or (mark["type"] == "button" and mark["label"]):
            ticks = {"checked": "checked" in mark["state"]} if mark["type"] in ("checkbox", "radio") else {}
            elements.append(mark | ticks)
        elif mark["type"] in ("ignore", "maybe", "switch", "button"):
            ignore.append(mark["box"])
        elif mark["type"] == "lookalike" and mark.get("fair"):
            lookalikes.append(mark["box"])
    text = " ".join(mark["text"] for mark in truth["marks"] if mark.get("text"))
    return truth | {"text": text, "elements": elements, "ignore": ignore, "lookalikes": lookalikes, "clean": clean}
