"""Calls a PDFium function for thousands of characters or objects.

pypdfium2's wrappers build and check a pointer for each argument. Plain addresses take a third of the time.
"""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pypdfium2 import raw

Arguments = Iterable[int] | int
"""One for each call, or the same for all."""


def address_of(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def results(name: str, *arguments: Arguments) -> list[Any]:
    """What each call returns. A null handle is 0."""
    return list(map(_plain(name), *(repeat(each) if isinstance(each, int) else each for each in arguments)))


def outputs(name: str, *arguments: Sequence[int] | int, width: int, dtype: DTypeLike) -> NDArray[Any]:
    """What each call writes through its last arguments: `width` numbers, or one struct of as many."""
    count = next(len(each) for each in arguments if not isinstance(each, int))
    table = np.zeros((count, width), dtype)
    start, pointers = table.ctypes.data, len(getattr(raw, name).argtypes) - len(arguments)
    columns = [range(start + n * table.itemsize, start + table.nbytes, width * table.itemsize) for n in range(pointers)]
    results(name, *arguments, *columns)
    return table


@cache
def _plain(name: str) -> Callable[..., Any]:
    function = getattr(raw, name)
    result = ctypes.c_size_t if hasattr(function.restype, "contents") else function.restype
    # Every argument is an integer or an address, and both travel in the same registers.
    return ctypes.PYFUNCTYPE(result, *[ctypes.c_void_p] * len(function.argtypes))(address_of(function))
