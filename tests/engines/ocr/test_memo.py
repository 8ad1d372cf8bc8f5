import numpy as np

from local_eyes.engines.ocr.memo import Memo


def test_an_array_is_known_by_its_content_and_shape():
    seen = []
    memo = Memo(lambda pixels: seen.append(pixels.shape) or int(pixels.sum()), capacity=4)
    ones = np.ones((2, 6), np.uint8)
    assert memo.each([ones, ones.copy(), ones.reshape(3, 4), ones * 2]) == [12, 12, 12, 24]
    assert sorted(seen) == [(2, 6), (2, 6), (3, 4)]
