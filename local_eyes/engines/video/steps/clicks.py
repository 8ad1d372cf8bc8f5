"""From evidence of a click to a click, a toggle or a selection, by the control that was under the pointer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from local_eyes.engines.imaging.geometry import Box, area, contains, grow, height, intersection, shift, union
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.page.model import CONTROLS, TOGGLES, Element
from local_eyes.engines.video.steps.activity import MAX_CONTROL_HEIGHT
from local_eyes.engines.video.steps.click_evidence import ClickEvidence
from local_eyes.engines.video.steps.hit_testing import control_in_place_of, element_at, name_of
from local_eyes.engines.video.steps.model import Action
from local_eyes.engines.video.steps.parsing import FrameParser, ParsedFrame
from local_eyes.engines.video.text import strings

# A list of options opens within this many pixels of its control.
LIST_GAP = 12
# Mean levels by which a check mark changes the inside of its box.
MIN_TOGGLE_LEVELS = 25
# Less of that inside than this share tells nothing.
MIN_VISIBLE_SHARE = 0.25


def find_clicks(candidates: Iterable[ClickEvidence], parser: FrameParser) -> Iterator[Action]:
    opened: tuple[Element, ClickEvidence] | None = None  # the control last clicked, which may have opened a list
    for evidence in candidates:
        before = parser.before(evidence.time, evidence.point)
        element = _toggle_seen_afterwards(evidence, before, parser) or _target(before, evidence)
        selection = opened and _selection(*opened, evidence, element, parser)
        if action := selection or _click(evidence, element, before, parser):
            yield action
            opened = (element, evidence) if element and action.kind == "click" and element.type in CONTROLS else None


def _target(before: ParsedFrame, evidence: ClickEvidence) -> Element | None:
    """Where no control was recognised, what is seen to go down and has an effect is a button."""
    element = element_at(before.page, evidence.point, evidence.pressed or evidence.highlight)
    if element is None and evidence.is_click:
        face = evidence.pressed or next((box for box in evidence.effects if _may_be_button(box, evidence)), None)
        element = Element("button", face) if face and (evidence.presses > 1 or evidence.effects) else None
    if element and element.type == "button" and not name_of(element):
        return replace(element, label=before.text_in(grow(element.box, -height(element.box) // 6)) or "")
    return element


def _toggle_seen_afterwards(evidence: ClickEvidence, before: ParsedFrame, parser: FrameParser) -> Element | None:
    """An empty checkbox is easily overlooked. This is the one that shows later, in the state that it had before."""
    seen = element_at(before.page, evidence.point)
    if not (evidence.is_click and evidence.may_be_toggle) or (seen and seen.type in CONTROLS):
        return None
    x, y = map(round, evidence.point)
    after = parser.after(evidence.last, grow((x, y, x, y), LIST_GAP))
    now = element_at(after.page, evidence.point)
    if now is None or now.type not in TOGGLES or not _looks_toggled(now.box, before, after):
        return None
    return replace(now, state=("unchecked",) if "checked" in now.state else ("checked",))


def _looks_toggled(box: Box, before: ParsedFrame, after: ParsedFrame) -> bool:
    """By the part of its inside that the pointer hides in neither frame; by all of it, if next to nothing is left."""
    inside = grow(box, -height(box) // 5)
    difference = cv2.absdiff(crop(before.pixels, inside), crop(after.pixels, inside))
    is_visible = np.ones(difference.shape[:2], bool)
    for pointer in (*before.pointer_boxes, *after.pointer_boxes):
        crop(is_visible, shift(pointer, -inside[0], -inside[1]))[:] = False
    return bool(
        (difference[is_visible] if is_visible.mean() >= MIN_VISIBLE_SHARE else difference).mean() > MIN_TOGGLE_LEVELS
    )


def _may_be_button(box: Box, evidence: ClickEvidence) -> bool:
    return contains(box, evidence.point) and area(box) <= 2 * MAX_CONTROL_HEIGHT**2


def _click(evidence: ClickEvidence, element: Element | None, before: ParsedFrame, parser: FrameParser) -> Action | None:
    if element is None:
        return None
    if element.type in TOGGLES and (toggle := _toggle(evidence, element, before, parser)):
        return toggle
    if element.type == "input":
        # With the pointer parked on a field, what changes elsewhere comes from the keyboard.
        is_near = any(area(intersection(grow(element.box, LIST_GAP), box)) for box in evidence.effects)
        is_click = bool(evidence.presses) or evidence.has_new_caret or is_near
    else:
        is_click = evidence.is_click
    return Action(evidence.time, "click", name_of(element), None, element.box) if is_click else None


def _toggle(evidence: ClickEvidence, element: Element, before: ParsedFrame, parser: FrameParser) -> Action | None:
    after = parser.after(evidence.last, element.box)
    now, was_checked = control_in_place_of(after.page, element), "checked" in element.state
    is_uncovered = not any(area(intersection(box, element.box)) for f in (before, after) for box in f.pointer_boxes)
    # A focus ring or the pointer can make the state be misread, so the pixels count too.
    has_changed = (evidence.is_click or is_uncovered) and _looks_toggled(element.box, before, after)
    if element.type == "radio":
        # Another of its group may have been chosen before the pointer was out of the way.
        has_changed |= evidence.is_click and evidence.may_be_toggle
        has_changed |= now is not None and "checked" in now.state and not was_checked
        return Action(evidence.time, "toggle", name_of(element), "checked", element.box) if has_changed else None
    has_changed |= now is not None and now.type in TOGGLES and ("checked" in now.state) != was_checked
    # The pointer may have hidden a part of the label.
    label = max(element.label, now.label if now and element.label in now.label else "", key=len) or None
    value = "unchecked" if was_checked else "checked"
    return Action(evidence.time, "toggle", label, value, element.box) if has_changed else None


def _selection(
    control: Element, opening: ClickEvidence, evidence: ClickEvidence, option: Element | None, parser: FrameParser
) -> Action | None:
    """A click in the list that the click before opened, after which the control shows what was clicked."""
    if not evidence.is_click or not opening.effects:
        return None
    popup = union(opening.effects)
    if not (contains(grow(popup, LIST_GAP), evidence.point) and area(intersection(grow(control.box, LIST_GAP), popup))):
        return None
    after = control_in_place_of(parser.after(evidence.last, control.box).page, control)
    shown = (after.value or (after.label if after.type == "button" else None)) if after else None
    chosen = (option.value or option.label) if option else None
    is_select = control.type == "select" and height(popup) > MAX_CONTROL_HEIGHT / 2 and bool(shown or chosen)
    if is_select or (shown and chosen and strings.is_similar(shown, chosen) and shown != control.label):
        return Action(evidence.time, "select", name_of(control), shown or chosen, control.box)
    return None
