import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from local_eyes.engines.imaging import compiled, network
from local_eyes.engines.imaging.network import Network

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")


def save_multiplier(path, factor):
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [None]) for name in "xy")
    weight = numpy_helper.from_array(np.float32([factor]), "factor")
    graph = helper.make_graph([helper.make_node("Mul", ["x", "factor"], ["y"])], "multiplier", [x], [y], [weight])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), path)
    return path


def two_times(weights):
    return Network(weights).run(np.float32([2]))[0].item()


@pytest.fixture
def folder(tmp_path):
    compiled.keep_in(tmp_path / "compiled")
    return tmp_path / "compiled"


@pytest.fixture
def weights(tmp_path):
    return save_multiplier(tmp_path / "multiplier.onnx", 3)


@pytest.fixture
def compilations(monkeypatch):
    seen, core = [], type(network._core())
    compile_model = core.compile_model
    monkeypatch.setattr(core, "compile_model", lambda *given: seen.append(given[1]) or compile_model(*given))
    return seen


def test_a_network_is_compiled_once_wherever_its_weights_lie(folder, weights, compilations, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    moved = shutil.copyfile(weights, tmp_path / "elsewhere" / weights.name)
    assert [two_times(weights), two_times(moved)] == [6, 6]
    assert compilations == [weights]


def test_new_weights_of_the_same_name_size_and_time_are_compiled(folder, weights):
    before = weights.stat()
    assert two_times(weights) == 6
    os.utime(save_multiplier(weights, 5), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert two_times(weights) == 10


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:100] + bytes([data[100] ^ 1]) + data[101:],
    ],
    ids=["empty", "cut short", "one bit changed"],
)
def test_a_damaged_file_is_replaced(folder, weights, compilations, damage):
    two_times(weights)
    [file] = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [two_times(weights), two_times(weights)] == [6, 6]
    assert len(compilations) == 2


def test_a_file_that_the_runtime_refuses_is_replaced(folder, weights):
    two_times(weights)
    [file] = folder.iterdir()
    compiled.write(file, b"written by another runtime" * 10)
    assert two_times(weights) == 6


def test_a_folder_that_cannot_be_made_costs_only_time(weights):
    compiled.keep_in(weights / "inside a file")
    assert two_times(weights) == 6


@posix_only
def test_files_are_private_and_others_are_not_trusted(folder, weights, compilations):
    two_times(weights)
    [file] = folder.iterdir()
    assert (folder.stat().st_mode & 0o777, file.stat().st_mode & 0o777) == (0o700, 0o600)
    file.chmod(0o666)
    two_times(weights)
    assert len(compilations) == 2


def test_readers_never_see_half_of_a_file(folder):
    blobs = [bytes([number]) * 500_000 for number in range(8)]

    def write_then_read(blob):
        compiled.write(folder / "shared.blob", blob)
        return compiled.read(folder / "shared.blob")

    with ThreadPoolExecutor(4) as pool:
        # Windows refuses to open a file while it is being replaced, which is a miss.
        assert set(pool.map(write_then_read, blobs)) <= {*blobs, *[None] * (sys.platform == "win32")}


def test_the_least_recently_used_files_are_removed(folder, monkeypatch):
    monkeypatch.setattr(compiled, "MAX_FILES", 2)
    for second, name in enumerate(["used.blob", "unused.blob"]):
        compiled.write(folder / name, b"network")
        os.utime(folder / name, (second, second))
    compiled.read(folder / "used.blob")
    compiled.write(folder / "new.blob", b"network")
    assert {file.name for file in folder.iterdir()} == {"used.blob", "new.blob"}
