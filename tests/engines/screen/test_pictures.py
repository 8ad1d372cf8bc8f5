"""Tick boxes against icons. The detector's answers are given, so that only the judgement is tested."""

import numpy as np

from local_eyes.engines.page.model import Element
from local_eyes.engines.screen.cells import FULL, Cells
from local_eyes.engines.screen.channels import ANSWERS, ROLES
from local_eyes.engines.screen.pictures import without_menu_icons


def column_with_icons_at(*tops):
    cells = Cells(*(np.zeros((len(group), 60, 20), np.uint8) for group in ANSWERS), density=1)
    for top in tops:
        cells.under(cells.roles, (20, top, 36, top + 16))[ROLES.index("icon")] = FULL
    return cells


def tick(top):
    return Element("checkbox", (20, top, 36, top + 16), state=("unchecked",))


def test_a_tick_box_among_a_menus_icons_is_an_icon():
    assert without_menu_icons([tick(120)], column_with_icons_at(50, 85, 155)) == ([], [Element("icon", tick(120).box)])


def test_a_tick_box_under_two_fields_with_icons_stays():
    assert without_menu_icons([tick(120)], column_with_icons_at(20, 70)) == ([tick(120)], [])


def test_a_list_of_ticks_stays_although_each_looks_like_an_icon():
    ticks = [tick(top) for top in (50, 85, 120, 155)]
    assert without_menu_icons(ticks, column_with_icons_at(50, 85, 120, 155)) == (ticks, [])
