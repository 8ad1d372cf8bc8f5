import cv2
import numpy as np
import pytest

from local_eyes.engines.imaging.masks import labelled


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("density", [0, 0.3, 0.5, 1])
def test_statistics_from_the_ends_of_runs_are_those_of_opencv(density, connectivity):
    rng = np.random.default_rng(0)
    mask = (rng.random((40, 60)) < density) * rng.integers(1, 256, (40, 60), np.uint8)
    _, expected, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    numbers, boxes, areas = labelled(mask, connectivity)
    assert np.array_equal(numbers, expected)
    assert boxes[1:].tolist() == [[x, y, x + wide, y + tall] for x, y, wide, tall, _ in stats[1:].tolist()]
    assert areas[1:].tolist() == stats[1:, 4].tolist()
