import numpy as np
import pytest

from local_eyes.engines.imaging.memo import Memo


def test_an_array_is_known_by_its_content_and_shape():
    seen = []
    memo = Memo(lambda arrays: (seen.append(pixels.shape) or int(pixels.sum()) for pixels in arrays), capacity=4)
    ones = np.ones((2, 6), np.uint8)
    assert memo.each([ones, ones.copy(), ones.reshape(3, 4), ones * 2]) == [12, 12, 12, 24]
    assert seen == [(2, 6), (3, 4), (2, 6)]
    assert memo.each([ones * 2, ones]) == [24, 12]
    assert len(seen) == 3


def test_more_inputs_than_it_keeps_all_get_their_own_result():
    memo = Memo(lambda numbers: [number - 3 for number in numbers], capacity=2, key=int)
    assert memo.each([5]) == [2]
    assert memo.each(iter([1, 2, 3, 3, 5, 4, 1])) == [-2, -1, 0, 0, 2, 1, -2]


def test_a_failure_leaves_it_usable():
    memo = Memo(lambda numbers: (6 // number for number in numbers), capacity=4, key=int)
    with pytest.raises(ZeroDivisionError):
        memo.each([1, 0, 2])
    assert memo.each([2, 1]) == [3, 6]
