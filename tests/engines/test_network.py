import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from local_eyes.engines.imaging.network import RUNS_AHEAD, loaded_networks
from local_eyes.engines.ocr import ENGINE

DETECTOR = ENGINE.detector.network

READ_AND_REPORT = """
import sys
events = []
sys.addaudithook(lambda name, _: name.startswith(("socket.", "subprocess.", "os.fork")) and events.append(name))
import numpy as np
from local_eyes.engines import ocr
assert "openvino" not in sys.modules
ocr.read_page(np.random.default_rng(0).integers(0, 255, (40, 40, 3), np.uint8))
assert "openvino" in sys.modules
print([name for name in sys.modules if "telemetry" in name], events)
"""


def test_the_runtime_loads_late_and_without_its_telemetry():
    done = subprocess.run([sys.executable, "-c", READ_AND_REPORT], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[] []"


def test_runs_from_many_threads_do_not_mix():
    tiles = np.random.default_rng(0).integers(0, 255, (8, 1, 32, 64, 3), np.uint8)
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda tile: DETECTOR.run(tile)[0], tiles))
    for tile, result in zip(tiles, together, strict=True):
        np.testing.assert_array_equal(result, DETECTOR.run(pixels=tile)[0])
    assert not np.array_equal(together[0], together[1])


def test_queued_runs_come_back_in_order_with_their_own_outputs():
    rng = np.random.default_rng(0)
    tiles = [rng.integers(0, 255, (32, 32 * (1 + index % 3), 3), np.uint8) for index in range(3 * RUNS_AHEAD)]
    answers = list(DETECTOR.run_each(range(len(tiles)), lambda index: tiles[index][None]))
    assert [index for index, _ in answers] == list(range(len(tiles)))
    for index, (heat,) in answers:
        np.testing.assert_array_equal(heat, DETECTOR.run(tiles[index][None])[0])


def test_a_network_gives_the_same_after_its_memory_is_freed():
    tile = np.random.default_rng(0).integers(0, 255, (1, 32, 64, 3), np.uint8)
    first = DETECTOR.run(tile)[0]
    DETECTOR.free_buffers()
    np.testing.assert_array_equal(DETECTOR.run(tile)[0], first)
    DETECTOR.unload()
    DETECTOR.warm_up(until=lambda: True)
    assert DETECTOR not in loaded_networks()
    DETECTOR.warm_up(until=lambda: False)
    assert DETECTOR in loaded_networks()
    np.testing.assert_array_equal(DETECTOR.run(tile)[0], first)
