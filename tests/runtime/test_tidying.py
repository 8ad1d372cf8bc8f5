import pytest

from local_eyes.engines.imaging import network
from local_eyes.runtime import tidying
from local_eyes.runtime.tidying import Tidier


class Weighed:
    """A network, and the process around it, with known sizes in MB."""

    def __init__(self, other, kernels, buffers):
        self.other, self.kernels, self.buffers, self.done = other, kernels, buffers, []

    def free_buffers(self):
        self.buffers = 0
        self.done.append("free")

    def unload(self):
        self.kernels = 0
        self.done.append("unload")

    def warm_up(self, until):
        self.done.append("warm")


@pytest.mark.parametrize(
    ("sizes", "done"),
    [
        ((300, 100, 100), []),
        ((300, 100, 200), ["free"]),
        ((300, 300, 100), ["free", "unload", "warm"]),
        ((600, 100, 0), ["free", "unload", "warm", "free"]),
    ],
    ids=["within bounds", "large buffers", "many kernels", "not the networks' memory"],
)
def test_the_cheapest_remedy_that_helps_is_used(monkeypatch, sizes, done):
    weighed = Weighed(*sizes)
    monkeypatch.setattr(network, "loaded_networks", lambda: [weighed])
    monkeypatch.setattr(tidying, "_resident_mb", lambda: weighed.other + weighed.kernels + weighed.buffers)
    tidier = Tidier(is_wanted=lambda: False)
    tidier.shrink_to(500)
    tidier.shrink_to(500)
    assert weighed.done == done
