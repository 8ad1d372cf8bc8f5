"""What happened to each element."""

from collections.abc import Iterator, Sequence
from math import dist

from local_eyes.engines.checks.compare.fidelity import Fidelity
from local_eyes.engines.checks.compare.flow import Flow
from local_eyes.engines.checks.compare.matching import Matching
from local_eyes.engines.checks.compare.model import Change, ChangeKind, Pair
from local_eyes.engines.checks.compare.phrases import fold_homoglyphs
from local_eyes.engines.checks.compare.similarity import same_mean_colour, same_shape
from local_eyes.engines.checks.naming import name, quoted
from local_eyes.engines.imaging.geometry import Box, centre, height, same_place, union, width
from local_eyes.engines.imaging.neighbours import Neighbours
from local_eyes.engines.page.model import CONTROLS, FIELDS, TOGGLES, Element

# A line that is read less surely than this may be an icon or a row of dots.
_SURE = 0.9
# A banner or a toast has an icon, a title, a line or two and a way to close it.
_MAX_BLOCK = 6
# In text heights: its parts are closer than this.
_BLOCK_GAP = 1.2
# The box of the same text varies by this share of its width with anti-aliasing.
_INK_BOX_NOISE = 0.04


def element_changes(matching: Matching) -> list[Change]:
    kept = Neighbours(pair.after for pair in matching.pairs), Neighbours(pair.before for pair in matching.pairs)
    unit = matching.forward.target.text_height
    return [
        *(_whole("added", block) for block in _blocks(matching.added, kept[0], unit)),
        *(_whole("removed", block) for block in _blocks(matching.removed, kept[1], unit)),
        *(change for pair in matching.pairs for change in _edits(pair, matching)),
    ]


def stray_text_changes(matching: Matching, known: Sequence[Change]) -> Iterator[Change]:
    """Lines that only one shot has, and that became no element's words there, so that no element's change tells."""
    sides: tuple[tuple[ChangeKind, Flow, Fidelity], ...] = (
        ("removed", matching.forward, matching.fidelity),
        ("added", matching.backward, matching.reverse_fidelity),
    )
    for kind, flow, fidelity in sides:
        held = (text for one in flow.source.screen.elements for text in (one.label, one.value, one.placeholder) if text)
        listed = fold_homoglyphs(" ".join([*held, *(line.text for line in flow.target.screen.lines)]))
        for line in flow.source.screen.lines:
            is_stray = (
                line.confidence >= _SURE
                and sum(map(str.isalnum, line.text)) > 3
                and fold_homoglyphs(line.text) not in listed
            )
            if (
                is_stray
                and not flow.leaves_view(line.box)
                and not any(same_place(line.box, one.box) for one in known if one.kind in (kind, "text", "value"))
                and fidelity.change_at(line.box) == "changed"
            ):
                yield _whole(kind, [Element("text", line.box, line.text)])


def _blocks(elements: Sequence[Element], kept: Neighbours[Element], unit: int) -> list[list[Element]]:
    """Neighbouring elements that come or go as one thing. A field is always a thing of its own."""
    blocks: list[list[Element]] = []
    for element in elements:
        joined = [*blocks[-1], element] if blocks else []
        if 1 < len(joined) <= _MAX_BLOCK and _is_one_thing(joined, kept, unit):
            blocks[-1] = joined
        else:
            blocks.append([element])
    return blocks


def _is_one_thing(parts: list[Element], kept: Neighbours[Element], unit: int) -> bool:
    types = [part.type for part in parts]
    so_far, last = union(part.box for part in parts[:-1]), parts[-1].box
    close = max(last[1] - so_far[3], so_far[1] - last[3]) < _BLOCK_GAP * unit
    simple = not (FIELDS | TOGGLES).intersection(types) and types.count("button") <= 1
    return close and simple and not list(kept.touching(union([so_far, last])))


def _whole(kind: ChangeKind, block: list[Element]) -> Change:
    words = " ".join(element.label for element in block if element.label)
    what = " and ".join(name(element) for element in block)
    before, after = (None, words or block[0].type) if kind == "added" else (words or block[0].type, None)
    box = union(element.box for element in block)
    return Change(kind, words or block[0].type, before, after, box, f"{kind.capitalize()}: the {what}.")


def _edits(pair: Pair, matching: Matching) -> Iterator[Change]:
    old, new = pair.before, pair.after

    def change(kind: ChangeKind, before: str | Box, after: str | Box, description: str) -> Change:
        return Change(kind, new.label or new.type, before, after, new.box, description)

    # The spaces between words depend on the font's rendering.
    if old.label.replace(" ", "") != new.label.replace(" ", "") and _label_changed(pair, matching):
        now = f"says {quoted(new.label)}" if new.label else "has no label"
        yield change("text", old.label, new.label, f"The {name(old)} now {now}.")
    both = matching.forward.source, matching.forward.target, old.box, pair.shift
    # A focus ring or a red border is thin, so it may change little but colour.
    if set(old.state) != set(new.state) and not (pair.same_shape and same_mean_colour(*both)):
        was, now = (", ".join(element.state) or "normal" for element in (old, new))
        yield change("state", was, now, f"The {name(new)} was {was} and is now {now}.")
    if pair.same_shape:
        return
    if old.value != new.value and old.value is not None and new.value is not None:
        yield change("value", old.value, new.value, f"The {name(new)} now holds {quoted(new.value)}.")
    elif old.placeholder and new.placeholder and old.placeholder != new.placeholder:
        yield change("text", old.placeholder, new.placeholder, f"The {name(new)} has another placeholder.")
    if _is_resized(pair, matching):
        sizes = " to ".join(f"{width(box)}x{height(box)}" for box in (old.box, new.box))
        yield change("resized", old.box, new.box, f"The {name(new)} went from {sizes} px.")


def _label_changed(pair: Pair, matching: Matching) -> bool:
    if pair.after.type not in FIELDS | TOGGLES:
        return not pair.same_shape
    # These labels stand outside the control's box.
    return _label_pixels_changed(pair.before, matching.forward) or _label_pixels_changed(pair.after, matching.backward)


def _label_pixels_changed(control: Element, flow: Flow) -> bool:
    lines = [line for line in flow.source.screen.lines if line.text and line.text in control.label]
    lines = lines or [line for line in flow.source.screen.lines if control.label and control.label in line.text]
    nearest = min(lines, key=lambda line: (-len(line.text), dist(centre(line.box), centre(control.box))), default=None)
    return nearest is not None and not flow.is_unchanged(nearest.box)


def _is_resized(pair: Pair, matching: Matching) -> bool:
    old, new = pair.before, pair.after
    slack = 1 if matching.fidelity.is_clean and new.type in CONTROLS else matching.forward.target.text_height / 5
    if new.type not in CONTROLS and new.type != "image":
        if old.label != new.label:
            return False
        slack = max(1.5 * slack, _INK_BOX_NOISE * width(old.box))
    cut_by_the_view = any(
        element.box[1] <= 0 or element.box[3] >= flow.source.frame[3]
        for element, flow in ((old, matching.forward), (new, matching.backward))
    )
    x0, y0, x1, y1 = old.box

    def held(*sides: Box) -> bool:
        """Whether these sides are still drawn where they were, so that only the estimated box differs."""
        return all(same_shape(matching.forward.source, matching.forward.target, side, pair.shift) for side in sides)

    wider = abs(width(old.box) - width(new.box)) > slack and not held(
        (x0 - 6, y0, x0 + 6, y1), (x1 - 6, y0, x1 + 6, y1)
    )
    taller = abs(height(old.box) - height(new.box)) > slack and not held(
        (x0, y0 - 2, x1, y0 + 2), (x0, y1 - 2, x1, y1 + 2)
    )
    return wider or (taller and not cut_by_the_view)
