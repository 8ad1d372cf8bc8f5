import pytest

from local_eyes.engines.imaging import network
from local_eyes.runtime import memory
from local_eyes.runtime.memory import RESTING_MB, MemoryTrimmer


class SizedNetwork:
    """A network with known sizes in MB. Warmed up, it has only the kernels of its latest inputs."""

    def __init__(self, kernels, buffers, warm_kernels=50):
        self.kernels, self.buffers, self.warm_kernels, self.done = kernels, buffers, warm_kernels, []
        self.is_warm = False

    def free_buffers(self):
        self.buffers = 0
        self.done.append("free")

    def unload(self):
        self.kernels = self.buffers = 0
        self.done.append("unload")

    def warm_up(self, until):
        self.kernels, self.buffers, self.is_warm = self.warm_kernels, 20, True
        self.done.append("warm")


def trimmer_of(monkeypatch, other_mb, *networks):
    monkeypatch.setattr(network, "loaded_networks", lambda: [one for one in networks if one.kernels])
    monkeypatch.setattr(memory, "_resident_mb", lambda: other_mb + sum(one.kernels + one.buffers for one in networks))
    return MemoryTrimmer(is_call_waiting=lambda: False)


@pytest.mark.parametrize(
    ("other_mb", "sizes", "done"),
    [
        (300, (100, 100), []),
        (300, (100, 200), ["free"]),
        (300, (300, 100), ["free", "unload", "warm"]),
        (600, (100, 0), ["free", "unload", "warm"]),
    ],
    ids=["within bounds", "large buffers", "many kernels", "not the networks' memory"],
)
def test_the_cheapest_step_that_helps_is_used(monkeypatch, other_mb, sizes, done):
    trimmer = trimmer_of(monkeypatch, other_mb, sized := SizedNetwork(*sizes))
    trimmer.after_call()
    trimmer.after_call()
    assert sized.done == done


def test_at_rest_the_latest_networks_that_fit_stay_ready(monkeypatch):
    networks = [SizedNetwork(100, 30, warm_kernels) for warm_kernels in (50, 40, 30, 10)]
    trimmer = trimmer_of(monkeypatch, 300, *networks)
    trimmer.after_call()  # what that could not free is no excuse at rest
    trimmer.at_rest()
    assert [one.kernels for one in networks] == [50, 40, 0, 10]
    assert memory._resident_mb() <= RESTING_MB


def test_in_a_pause_only_loaded_networks_are_warmed_and_only_once(monkeypatch):
    loaded, unused = SizedNetwork(10, 10), SizedNetwork(0, 0)
    trimmer = trimmer_of(monkeypatch, 250, loaded, unused)
    trimmer.in_pause()
    trimmer.in_pause()
    assert (loaded.done, unused.done) == (["warm"], [])


def test_a_small_worker_keeps_its_buffers_at_rest(monkeypatch):
    trimmer_of(monkeypatch, 250, sized := SizedNetwork(80, 60)).at_rest()
    assert sized.done == []
