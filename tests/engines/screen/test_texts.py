"""Which words belong to which control."""

import numpy as np

from local_eyes.engines.page.lines import Line
from local_eyes.engines.page.model import Element
from local_eyes.engines.screen.elements.cells import CellPredictions
from local_eyes.engines.screen.elements.channels import OUTPUTS
from local_eyes.engines.screen.elements.texts import assign_text


def test_a_label_keeps_its_first_letter_when_its_box_takes_in_the_tick_box():
    cells = CellPredictions(*(np.zeros((len(planes), 10, 30), np.uint8) for planes in OUTPUTS), density=1)
    line = Line("Wrap", (8, 10, 70, 26), char_x=(35, 45, 54, 64))
    _, free = assign_text([line], [Element("checkbox", (10, 10, 26, 26))], cells)
    assert [(piece.text, piece.box) for piece in free] == [("Wrap", (26, 10, 70, 26))]
