import pytest

from local_eyes.engines.imaging import network
from local_eyes.runtime import memory
from local_eyes.runtime.memory import MemoryTrimmer


class SizedNetwork:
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
def test_the_cheapest_step_that_helps_is_used(monkeypatch, sizes, done):
    sized = SizedNetwork(*sizes)
    monkeypatch.setattr(network, "loaded_networks", lambda: [sized])
    monkeypatch.setattr(memory, "_resident_mb", lambda: sized.other + sized.kernels + sized.buffers)
    trimmer = MemoryTrimmer(is_call_waiting=lambda: False)
    trimmer.shrink_to(500)
    trimmer.shrink_to(500)
    assert sized.done == done
