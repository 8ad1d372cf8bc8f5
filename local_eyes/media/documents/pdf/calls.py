"""Calling pdfium's C functions: for thousands of objects at once, and for strings.

With addresses in place of pointer objects, a call takes a fraction of the time.
"""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

# The address of one of pdfium's objects. 0 is none.
Handle = int

_BY_ADDRESS: dict[int, Callable[..., int]] = {}


def handle_of(pointer: Any) -> Handle:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def call_each(function: Any, *arguments: Iterable[int]) -> list[int]:
    """The results: numbers, or handles."""
    return list(map(by_address(function), *arguments))


def call_for_children(function: Any, parent: Handle, count: int) -> list[int]:
    return call_each(function, repeat(parent), range(count))


def read_each(
    function: Any, things: Sequence[int], columns: int, dtype: Any = np.float32, parent: Handle | None = None
) -> NDArray[Any]:
    """A row for each of what a function writes to its last arguments, be they one structure or several numbers.

    `things` are handles, or with a `parent` the indexes of its children.
    """
    rows = np.zeros((len(things), columns), dtype)
    if not len(rows):
        return rows
    given = [things] if parent is None else [repeat(parent), things]
    start, outputs = rows.ctypes.data, range(len(function.argtypes) - len(given))
    step = columns * rows.itemsize
    call_each(function, *given, *(range(start + n * rows.itemsize, start + rows.nbytes, step) for n in outputs))
    return rows


def by_address(function: Any) -> Callable[..., Any]:
    """The same function, with addresses in place of pointers."""

    if id(function) not in _BY_ADDRESS:  # a foreign function has no hash
        # ctypes converts an int to c_void_p faster than to any other type, but would return a null one as None.
        result = ctypes.c_size_t if _is_pointer(function.restype) else function.restype
        arguments = (ctypes.c_void_p if _is_pointer(kind) else kind for kind in function.argtypes)
        _BY_ADDRESS[id(function)] = ctypes.PYFUNCTYPE(result, *arguments)(handle_of(function))
    return _BY_ADDRESS[id(function)]


def _is_pointer(kind: Any) -> bool:
    return hasattr(kind, "contents")


def wide_string(getter: Callable[..., int], *arguments: Any) -> str:
    """The getter is called twice: for the size, and for the text."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")


def byte_string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, buffer, len(buffer))
    return buffer.value.decode(errors="replace")
