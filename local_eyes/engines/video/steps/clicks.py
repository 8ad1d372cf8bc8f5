"""From reactions to clicks, ticks and choices, by the control that was under the pointer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from local_eyes.engines.imaging.geometry import Box, area, grow, height, intersection, union
from local_eyes.engines.imaging.pixels import crop
from local_eyes.engines.page.model import CONTROLS, TOGGLES, Element
from local_eyes.engines.video import wording
from local_eyes.engines.video.difference import distance
from local_eyes.engines.video.steps.activity import MAX_CONTROL_HEIGHT
from local_eyes.engines.video.steps.model import Action
from local_eyes.engines.video.steps.points import contains
from local_eyes.engines.video.steps.reactions import Reaction
from local_eyes.engines.video.steps.screens import Screen, Screens, counterpart, element_at, name_of

# A list of options opens within this many pixels of its control.
LIST_GAP = 12
# Mean levels by which a tick changes the inside of its box.
TICK_LEVELS = 25


def find_clicks(reactions: Iterable[Reaction], screens: Screens) -> Iterator[Action]:
    opened: tuple[Element, Reaction] | None = None
    for reaction in reactions:
        if not (reaction.is_click or reaction.has_new_caret or reaction.may_be_tick):
            continue
        before = screens.before(reaction.time, reaction.point)
        element = _toggle_seen_afterwards(reaction, before, screens) or _target(before, reaction)
        if action := (opened and _choice(*opened, reaction, element, screens)) or _click(
            reaction, element, before, screens
        ):
            yield action
            opened = (element, reaction) if element and action.kind == "click" and element.type in CONTROLS else None


def _target(screen: Screen, reaction: Reaction) -> Element | None:
    """Where no control was recognised, what is seen to go down and has an effect is a button."""
    element = element_at(screen.page, reaction.point, reaction.pressed or reaction.highlight)
    if element is None and reaction.is_click:
        face = reaction.pressed or next((box for box in reaction.effects if _is_face(box, reaction)), None)
        element = Element("button", face) if face and (reaction.presses > 1 or reaction.effects) else None
    if element and element.type == "button" and not name_of(element):
        return replace(element, label=screen.text_in(grow(element.box, -height(element.box) // 6)) or "")
    return element


def _toggle_seen_afterwards(reaction: Reaction, before: Screen, screens: Screens) -> Element | None:
    """An empty tick box is easily overlooked. This is the one that shows later, in the state that it had before."""
    seen = element_at(before.page, reaction.point)
    if not (reaction.is_click and reaction.may_be_tick) or (seen and seen.type in CONTROLS):
        return None
    x, y = map(round, reaction.point)
    after = screens.after(reaction.last, grow((x, y, x, y), LIST_GAP))
    now = element_at(after.page, reaction.point)
    if now is None or now.type not in TOGGLES or not _looks_toggled(now.box, before, after):
        return None
    return replace(now, state=("unchecked",) if "checked" in now.state else ("checked",))


def _looks_toggled(box: Box, before: Screen, after: Screen) -> bool:
    inside = grow(box, -height(box) // 5)
    return distance(crop(before.pixels, inside), crop(after.pixels, inside)) > TICK_LEVELS


def _is_face(box: Box, reaction: Reaction) -> bool:
    return contains(box, reaction.point) and area(box) <= 2 * MAX_CONTROL_HEIGHT**2


def _click(reaction: Reaction, element: Element | None, before: Screen, screens: Screens) -> Action | None:
    if element is None:
        return None
    if element.type in TOGGLES and (toggle := _toggle(reaction, element, before, screens)):
        return toggle
    if element.type == "input":
        # With the pointer parked on a field, what changes elsewhere comes from the keyboard.
        is_near = any(area(intersection(grow(element.box, LIST_GAP), box)) for box in reaction.effects)
        is_click = bool(reaction.presses) or reaction.has_new_caret or is_near
    else:
        is_click = reaction.is_click
    return Action(reaction.time, "click", name_of(element), None, element.box) if is_click else None


def _toggle(reaction: Reaction, element: Element, before: Screen, screens: Screens) -> Action | None:
    after = screens.after(reaction.last, element.box)
    now, was_checked = counterpart(after.page, element), "checked" in element.state
    if element.type == "radio":
        # Another of its group may have been chosen before the pointer was out of the way.
        has_changed = (reaction.is_click and reaction.may_be_tick) or bool(
            now and "checked" in now.state and not was_checked
        )
        return Action(reaction.time, "toggle", name_of(element), "checked", element.box) if has_changed else None
    if now and now.type in TOGGLES:
        has_changed = ("checked" in now.state) != was_checked
    else:
        has_changed = reaction.is_click and _looks_toggled(element.box, before, after)
    # The pointer may have hidden a part of the label.
    label = max(element.label, now.label if now and element.label in now.label else "", key=len) or None
    value = "unchecked" if was_checked else "checked"
    return Action(reaction.time, "toggle", label, value, element.box) if has_changed else None


def _choice(
    control: Element, opening: Reaction, reaction: Reaction, option: Element | None, screens: Screens
) -> Action | None:
    """A click in the list that the click before opened, after which the control shows what was clicked."""
    if not reaction.is_click or not opening.effects:
        return None
    popup = union(opening.effects)
    if not (contains(grow(popup, LIST_GAP), reaction.point) and area(intersection(grow(control.box, LIST_GAP), popup))):
        return None
    after = counterpart(screens.after(reaction.last, control.box).page, control)
    shown = (after.value or (after.label if after.type == "button" else None)) if after else None
    chosen = (option.value or option.label) if option else None
    is_select = control.type == "select" and height(popup) > MAX_CONTROL_HEIGHT / 2 and bool(shown or chosen)
    if is_select or (shown and chosen and wording.is_alike(shown, chosen) and shown != control.label):
        return Action(reaction.time, "select", name_of(control), shown or chosen, control.box)
    return None
