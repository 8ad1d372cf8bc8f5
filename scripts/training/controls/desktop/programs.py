"""Runs real programs, opens their dialogs, and reads their accessibility trees. Runs in the system's Python."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random

import gi
import pyatspi

from scripts.training.controls.desktop.windows import arguments, mark, report

gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib  # noqa: E402

PROGRAMS = {
    "training": ["featherpad", "gnumeric", "mate-calc", "pcmanfm", "qpdfview", "speedcrunch", "thunar", "xarchiver"],
    "blind": ["pluma", "qterminal", "transmission-gtk", "xfce4-terminal --preferences"],
}
GTK_THEMES = ["Adwaita", "Adwaita:dark", "Arc", "Greybird", "Yaru", "Breeze"]
DIALOG = re.compile(r"(Preferences|Settings|Options|Replace|Page Setup|Search|Properties)\W*$")
KINDS = {
    **{"push button": "button", "toggle button": "button", "check box": "checkbox", "radio button": "radio"},
    **{"text": "input", "password text": "input", "spin button": "input", "combo box": "select"},
}
# What lies in these is not walked: a sheet has a million cells.
LEAVES = {"table", "tree", "tree table", "list", "terminal", "menu", "drawing area"}
TALLEST_FIELD_PX, TITLE_BAR_PX, WIDEST_TICK_PX = 60, 22, 24
PATIENCE_SECONDS, SETTLING_SECONDS = 25, 1.5


def box_of(node) -> tuple[int, int, int, int]:
    x, y, wide, high = node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
    return x, y, x + wide, y + high


def shows(node) -> bool:
    return node is not None and node.getState().contains(pyatspi.STATE_SHOWING)


def walk(node) -> Iterator[tuple[str, object]]:
    role = node.getRoleName()
    yield role, node
    if role not in LEAVES and role not in KINDS:
        for child in filter(shows, node):
            yield from walk(child)


def label_of(node) -> str:
    """Qt also gives the title of the group that a control is in."""
    named = [one.getTarget(0) for one in node.getRelationSet() if one.getRelationType() == pyatspi.RELATION_LABELLED_BY]
    return next((label.name for label in named if label.getRoleName() == "label"), "")


def marks_of(role: str, node) -> Iterator[dict]:
    kind, states = KINDS.get(role), node.getState()
    box, state = box_of(node), ["disabled"] * (not states.contains(pyatspi.STATE_SENSITIVE))
    if kind in ("checkbox", "radio"):
        state += ["checked" if states.contains(pyatspi.STATE_CHECKED) else "unchecked"]
        yield mark(kind, (*box[:2], box[0] + WIDEST_TICK_PX, box[3]), state, label=node.name, fit="tick")
    elif kind == "input" and box[3] - box[1] <= TALLEST_FIELD_PX:
        value = {"value": node.queryText().getText(0, -1)} if role != "password text" else {}
        yield mark(kind, box, state, label=label_of(node), fit="face", **value)
        yield mark("ignore_text", box)
    elif kind == "select":
        yield mark(kind, box, state, label=label_of(node), fit="face")
        yield mark("ignore_text", box)
    elif kind == "button" and "tool bar" in (node.parent.getRoleName(), node.parent.parent.getRoleName()):
        yield mark("maybe", box)
    elif kind == "button":
        # A button that shows only an icon has a name too.
        yield mark(kind, box, state, label=node.name * (box[2] - box[0] > 1.5 * (box[3] - box[1])), fit="face")
    elif role == "page tab":
        yield mark("lookalike", box)
    elif kind or role in LEAVES - {"menu", "terminal"}:
        yield mark("ignore", box)


def marks_in(node, view: tuple[int, int, int, int]) -> Iterator[dict]:
    """Those in `view`. A tree also lists what a pane has scrolled away."""
    role, box = node.getRoleName(), box_of(node)
    seen = (*map(max, box[:2], view[:2]), *map(min, box[2:], view[2:]))
    for one in marks_of(role, node):
        yield one if seen == box else mark("ignore", seen)
    if role not in LEAVES and role not in KINDS:
        for child in filter(shows, node):
            yield from marks_in(child, view if role.startswith("page tab") else seen)


def shoot(window, path: Path, program: str) -> None:
    time.sleep(SETTLING_SECONDS)
    root, (x0, y0, x1, y1) = Gdk.get_default_root_window(), box_of(window)
    y0 -= TITLE_BAR_PX * (window.getApplication().toolkitName == "Qt")  # GTK counts the title bar in
    x0, y0, x1, y1 = max(0, x0), max(0, y0), min(x1, root.get_width()), min(y1, root.get_height())
    marks = [mark("backdrop", (x0, y0, x1, y1)), *marks_in(window, (x0, y0, x1, y1))]
    # The window manager's own buttons are in no tree.
    marks += [mark("ignore", (x1 - 4 * TITLE_BAR_PX, y0, x1, y0 + TITLE_BAR_PX))]
    for one in marks:
        one["box"] = [edge - origin for edge, origin in zip(one["box"], (x0, y0, x0, y0), strict=True)]
    Gdk.pixbuf_get_from_window(root, x0, y0, x1 - x0, y1 - y0).savev(str(path), "png", [], [])
    report(path, marks, program)


def waited_for(find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()) and time.monotonic() < deadline:
        time.sleep(0.5)
        GLib.MainContext.default().iteration(False)
    return found


def menu_items(node) -> Iterator:
    role = node.getRoleName()
    if role == "menu item" and DIALOG.search(node.name) and not node.childCount:
        yield node
    elif role not in LEAVES - {"menu"}:
        for child in filter(None, node):
            yield from menu_items(child)


def press(*keys: object) -> None:
    subprocess.run(["xdotool", *map(str, keys)], check=True)


def pages(window) -> Iterator:
    yield window
    for x0, y0, x1, y1 in [box_of(node) for role, node in walk(window) if role == "page tab"][1:]:
        press("mousemove", (x0 + x1) // 2, (y0 + y1) // 2, "click", 1, "mousemove", 0, 0)
        yield window


def views(pid: int) -> Iterator:
    """The main window, then each page of each dialog that its menus open."""

    def windows() -> list:
        apps = [app for app in pyatspi.Registry.getDesktop(0) if app and app.get_process_id() == pid]
        return [window for app in apps for window in filter(shows, app)]

    for main in waited_for(windows)[:1]:
        yield from pages(main)
        items = [item for item in menu_items(main) if item.getState().contains(pyatspi.STATE_SENSITIVE)]
        for item in sorted(items, key=lambda item: "Pref" not in item.name)[:3]:
            with suppress(GLib.Error):  # a modal dialog does not answer until it is closed
                item.queryAction().doAction(0)
            for dialog in waited_for(lambda main=main: [window for window in windows() if window != main])[:1]:
                yield from pages(dialog)
                press("key", "Escape")
                time.sleep(SETTLING_SECONDS)


def run(command: str, folder: Path, count: int, random: Random) -> None:
    environment = os.environ | {"GTK_THEME": random.choice(GTK_THEMES)}
    program = command.split()[0]
    process = subprocess.Popen(command.split(), env=environment, cwd=os.environ["HOME"], stdout=subprocess.DEVNULL)
    try:
        with suppress(GLib.Error):  # a window that closes by itself ends this program's turn
            for number, window in enumerate(islice(views(process.pid), count)):
                shoot(window, folder / f"{program}-{number}.png", program)
    finally:
        process.kill()


def main() -> None:
    folder, use, count, random = arguments()
    manager = subprocess.Popen(["openbox"], stdout=subprocess.DEVNULL)
    try:
        for command in PROGRAMS[use]:
            run(command, folder, count, random)
    finally:
        manager.kill()


if __name__ == "__main__":
    main()
