import cv2
import numpy as np
import pytest

from local_eyes.engines.imaging.masks import component_boxes


@pytest.mark.parametrize("density", [0, 0.5, 1])
def test_boxes_from_the_ends_of_runs_are_those_of_opencv(density):
    mask = (np.random.default_rng(0).random((40, 60)) < density).astype(np.uint8)
    _, expected, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    numbers, boxes = component_boxes(mask)
    assert np.array_equal(numbers, expected)
    assert boxes[1:].tolist() == [[x, y, x + wide, y + tall] for x, y, wide, tall, _ in stats[1:].tolist()]
