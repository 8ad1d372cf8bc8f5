"""One question to pdfium about each of thousands of things. With plain addresses, a call takes a third of the time."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The address of one of pdfium's objects. 0 is none.
Handle = int

_PLAIN: dict[int, Callable[..., int]] = {}


def handle_of(pointer: Any) -> Handle:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def ask_each(function: Any, *arguments: Iterable[int]) -> list[int]:
    """The results: numbers, or handles."""
    return list(map(plain(function), *arguments))


def ask_children(function: Any, parent: Handle, count: int) -> list[int]:
    return ask_each(function, repeat(parent), range(count))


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
    ask_each(function, *given, *(range(start + n * rows.itemsize, start + rows.nbytes, step) for n in outputs))
    return rows


def plain(function: Any) -> Callable[..., Any]:
    """The same function, with addresses in place of pointers."""

    if id(function) not in _PLAIN:  # a foreign function has no hash
        # ctypes converts an int to c_void_p faster than to any other type, but would return a null one as None.
        result = ctypes.c_size_t if _is_pointer(function.restype) else function.restype
        arguments = (ctypes.c_void_p if _is_pointer(kind) else kind for kind in function.argtypes)
        _PLAIN[id(function)] = ctypes.PYFUNCTYPE(result, *arguments)(handle_of(function))
    return _PLAIN[id(function)]


def _is_pointer(kind: Any) -> bool:
    return hasattr(kind, "contents")
