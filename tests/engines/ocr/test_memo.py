import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from local_eyes.engines.ocr.memo import Recent


def test_work_that_is_under_way_is_not_done_twice():
    recent, started, release = Recent(4), threading.Event(), threading.Event()

    def slow():
        started.set()
        release.wait()
        return "first"

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(recent.get, "key", slow)
        started.wait()
        second = pool.submit(recent.get, "key", lambda: "second")
        release.set()
    assert (first.result(), second.result()) == ("first", "first")


def test_a_failure_is_not_remembered():
    recent = Recent(4)
    with pytest.raises(ZeroDivisionError):
        recent.get("key", lambda: 1 / 0)
    assert recent.get("key", lambda: 1) == 1


def test_the_least_recently_used_result_goes_first():
    recent = Recent(2)
    for key in "abac":
        recent.get(key, lambda: "old")
    assert [recent.get(key, lambda: "new") for key in "acb"] == ["old", "old", "new"]
