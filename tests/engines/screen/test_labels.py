"""Which text names which control, from their places alone."""

import pytest

from local_eyes.engines.page.model import Element
from local_eyes.engines.screen.elements.labels import find_labels


def names(controls, texts, messages=()):
    texts = [Element("text", box, label) for label, box in texts.items()]
    return [" ".join(text.label for text in own) for own in find_labels(controls, texts, messages, density=1)]


def test_on_a_right_to_left_page_a_label_is_above_the_right_end_or_to_the_right():
    controls = [
        Element("input", (100, 40, 400, 70)),
        Element("input", (100, 120, 300, 150)),
        Element("checkbox", (384, 200, 400, 216)),
        Element("checkbox", (264, 200, 280, 216)),
    ]
    texts = {
        "الاسم": (360, 18, 400, 34),
        "المدينة": (340, 127, 400, 143),
        "تذكرني": (300, 200, 376, 216),
        "إشعارات": (190, 200, 256, 216),
    }
    assert names(controls, texts) == list(texts)


@pytest.mark.parametrize(("messages", "name"), [([(20, 44, 200, 60)], "Dock"), ([], "")])
def test_a_message_may_stand_between_a_field_and_its_label(messages, name):
    assert names([Element("input", (20, 66, 300, 100))], {"Dock": (20, 20, 60, 36)}, messages) == [name]
