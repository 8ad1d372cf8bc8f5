"""The one inference runtime: ONNX files on the CPU, through OpenVINO, with its telemetry kept out."""

import ctypes
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from local_eyes.engines.imaging import compiled

Item = TypeVar("Item")
Outputs = list[NDArray[Any]]
"""Every output of a run, in the file's order."""
# A request under way, and the list that it returns to.
_Run = tuple[Any, list[Any]]
# An input's name or place, its shape and its type.
_Input = tuple[str | int, tuple[int, ...], np.dtype[Any]]

CORES = min(8, os.cpu_count() or 1)
# Runs in flight at once. Each has its own activations and kernels, over 100 MB for OCR, so further cores go into
# making each run quicker instead.
STREAMS = min(2, CORES)
# Runs that are queued, so that no stream waits for Python.
RUNS_AHEAD = 4 * STREAMS
# Input sizes that one screenshot brings to one network.
WARM_SHAPES = 8

# OpenVINO's bindings set themselves up on first use, and deadlock if two threads arrive then. So the first
# network is compiled alone, and threads convert arrays one at a time.
_loading = threading.RLock()
_compiled_one = threading.Event()
_converting = threading.Lock()

# A forked child has no copy of OpenVINO's threads, and would wait for them for ever when it frees a network on its way
# out. So there, these are never freed.
_networks: "WeakSet[Network]" = WeakSet()


def _keep_networks_for_ever() -> None:
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(list(_networks)))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_keep_networks_for_ever)


def load_openvino() -> Any:
    """Import OpenVINO without its model converter, which reports every import to its maker."""
    with _loading:
        # A None entry makes that one import fail, which OpenVINO treats as "converter not installed".
        sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
        import openvino

        return openvino


@cache
def _core() -> Any:
    return load_openvino().Core()


def _compile(weights: Path, options: dict[str, Any]) -> Any:
    core = _core()
    # Machines that share a home folder may differ in instruction set, even under one processor name.
    processor = core.get_property("CPU", "FULL_DEVICE_NAME"), np.show_config(mode="dicts").get("SIMD Extensions")
    file = compiled.file_for(weights, (core.get_versions("CPU")["CPU"].build_number, processor, options))
    if file and (blob := compiled.read(file)):
        with suppress(RuntimeError):
            return core.import_model(blob, "CPU", options)
    network = core.compile_model(weights, "CPU", options)
    if file:
        compiled.write(file, network.export_model().getvalue())
    return network


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(STREAMS, thread_name_prefix="network")


def in_background(work: Callable[[], Item]) -> Future[Item]:
    """For work in native code, which leaves the interpreter to the caller."""
    return _pool().submit(work)


def padded(strip: NDArray[Any], least: int) -> NDArray[Any]:
    """With zeros on the right, to one of two widths a doubling. Each new width costs the runtime time and memory."""
    grain = max(least, 1 << max(0, strip.shape[1].bit_length() - 2))
    return np.concatenate([strip, np.zeros((len(strip), -strip.shape[1] % grain), strip.dtype)], axis=1)


def loaded_networks() -> list["Network"]:
    """The one that ran last comes first."""
    return sorted((network for network in list(_networks) if network.is_loaded), key=lambda network: -network.last_run)


class Network:
    """An ONNX file, compiled on first use and safe to run from any thread.

    With `many_small`, each run takes half the cores, which suits many inputs given to `run_each`, or a tiny network.
    Otherwise each run takes all cores. `usual_shapes` are those of byte inputs that most pictures bring.
    """

    def __init__(self, path: Path, *, many_small: bool = False, usual_shapes: Iterable[tuple[int, ...]] = ()) -> None:
        self._path = path
        self._many_small = many_small
        # The compiled network, and its idle requests.
        self._loaded: tuple[Any, list[Any]] | None = None
        self._compiling = threading.Lock()
        self._recent_inputs: LRUCache[tuple[_Input, ...], None] = LRUCache(WARM_SHAPES)
        self._recent_inputs.update({((0, shape, np.dtype(np.uint8)),): None for shape in usual_shapes})
        self.last_run, self.is_warm = 0.0, False
        _networks.add(self)

    @property
    def is_loaded(self) -> bool:
        return self._loaded is not None

    def load(self) -> tuple[Any, list[Any]]:
        """Compile now rather than on the first run."""
        if loaded := self._loaded:
            return loaded
        # Left alone, OpenVINO drops to 16 bits on some processors, and results would differ between machines.
        options = {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
        if self._many_small:
            options |= {"NUM_STREAMS": str(STREAMS), "INFERENCE_NUM_THREADS": CORES}
        with self._compiling, nullcontext() if _compiled_one.is_set() else _loading:
            self._loaded = loaded = self._loaded or (_compile(self._path, options), [])
            _compiled_one.set()
        return loaded

    def load_soon(self) -> None:
        """Compile in the background, which shortens a cold start. If that fails, the first run fails too."""
        if not self._loaded:
            in_background(self.load)

    def run(self, *inputs: NDArray[Any], **named: NDArray[Any]) -> Outputs:
        """For inputs given either in order or by name."""
        return self._finish(*self._start(dict(named or enumerate(inputs))))

    def run_each(
        self, items: Iterable[Item], to_input: Callable[[Item], NDArray[Any]]
    ) -> Iterator[tuple[Item, Outputs]]:
        """Each item with its outputs, in order. The runs overlap with making later inputs and using earlier outputs."""
        started: deque[tuple[Item, _Run]] = deque()
        for item in items:
            started.append((item, self._start({0: to_input(item)})))
            if len(started) > RUNS_AHEAD:
                first, run = started.popleft()
                yield first, self._finish(*run)
        for item, run in started:
            yield item, self._finish(*run)

    def _start(self, inputs: dict[Any, NDArray[Any]]) -> _Run:
        (network, idle_requests), self.last_run = self.load(), time.monotonic()
        with _converting:
            self._recent_inputs[tuple((key, array.shape, array.dtype) for key, array in inputs.items())] = None
            request = idle_requests.pop() if idle_requests else network.create_infer_request()
            # Given arrays, the bindings take longer to convert them than a small network takes to run.
            for key, array in inputs.items():
                tensor = request.get_tensor(key) if isinstance(key, str) else request.get_input_tensor(key)
                tensor.shape = array.shape
                tensor.data[...] = array
            request.start_async()
        return request, idle_requests

    @staticmethod
    def _finish(request: Any, idle_requests: list[Any]) -> Outputs:
        request.wait()
        with _converting:
            outputs = [tensor.data.copy() for tensor in request.output_tensors]
            idle_requests.append(request)
        return outputs

    def free_buffers(self) -> None:
        """They are as large as the largest input needed, and come back with the next run."""
        if loaded := self._loaded:
            with _converting, suppress(RuntimeError):  # refused while a run is under way
                loaded[1].clear()
                loaded[0].release_memory()

    def unload(self) -> None:
        """Also frees the kernels for each input size. A run that is under way finishes first."""
        self._loaded, self.is_warm = None, False

    def warm_up(self, until: Callable[[], bool]) -> None:
        """Make the kernels for the usual or latest input sizes, so that the next picture does not wait for them."""
        with _converting:
            recent = list(self._recent_inputs)
        for inputs in recent:
            if until():
                return
            with suppress(RuntimeError):  # not every network takes zeros
                blank = {key: np.zeros(shape, kind) for key, shape, kind in inputs}
                for run in [self._start(blank) for _ in range(STREAMS)]:
                    self._finish(*run)
        self.is_warm = True
