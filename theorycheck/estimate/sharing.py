"""Values that several claims read: protected from their readers, and kept in bounded memory."""

import copy
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from numbers import Number
from typing import Any

import numpy as np

_MEGABYTE = 2**20
_BOOKKEEPING = 400  # bytes that a key and its wrappers take
_IMMUTABLE = (float, np.bool_, Number)  # float is the usual one, and the quickest to recognise


class Shared:
    """A private copy of an author's value, whose arrays are read-only.

    An array that nothing else refers to (`is_unshared`) is taken over as it is.
    """

    __slots__ = ("_arrays", "_value", "size")

    def __init__(self, value: Any, *, is_unshared: bool = False) -> None:
        self._arrays: Sequence[Any] = ()
        self._value: Any
        self.size = 100
        if type(value) is np.ndarray and value.dtype != object:
            # The usual item of a sequence, for which a deep copy would cost more than the step.
            self._value = value if is_unshared and value.flags.owndata else value.copy(order="K")
            self._value.flags.writeable = False
            self.size += 200 + value.nbytes
            return
        if isinstance(value, _IMMUTABLE):
            self._value = value
            return
        copies: dict[int, Any] = {}
        self._value = copy.deepcopy(value, copies)
        self._arrays = [part for part in copies.values() if isinstance(part, np.ndarray)]
        for array in self._arrays:
            array.flags.writeable = False
        entries = len(value) if isinstance(value, list | tuple | dict | set) else 0
        self.size += 100 * len(copies) + 40 * entries + sum(a.nbytes for a in self._arrays)

    def read(self, handle: Callable[[Any], Any] = np.ndarray.view) -> Any:
        """The value in containers of the reader's own, with `handle` applied to each array.

        A view of a read-only array can't be made writable again, nor reshape the original.
        """
        if isinstance(self._value, np.ndarray):
            return handle(self._value)
        if isinstance(self._value, _IMMUTABLE):
            return self._value
        return copy.deepcopy(self._value, {id(array): handle(array) for array in self._arrays})


class _Pool:
    """Drops what was used least recently."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.used = 0
        self.entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def discard(self, key: Hashable) -> None:
        self.used -= self.entries.pop(key, (None, 0))[1]

    def put(self, key: Hashable, value: Any, size: int) -> None:
        if size <= self.capacity:
            self.entries[key] = value, size
            self.used += size
        while self.used > self.capacity:
            self.discard(next(iter(self.entries)))


class Cache:
    """Saves time, and never changes an answer: whatever it drops is computed again.

    Values are pooled by size, so that large draws don't flush the small results made from them.
    """

    def __init__(self, capacity: int = 400 * _MEGABYTE) -> None:
        self._pools = {
            2**14: _Pool(capacity // 8),
            2**19: _Pool(capacity * 3 // 8),
            float("inf"): _Pool(capacity // 2),
        }

    @property
    def used(self) -> int:
        return sum(pool.used for pool in self._pools.values())

    def clear(self) -> None:
        for pool in self._pools.values():
            pool.entries.clear()
            pool.used = 0

    def get(self, key: Hashable) -> Any:
        for pool in self._pools.values():
            if (entry := pool.entries.get(key)) is not None:
                pool.entries.move_to_end(key)
                return entry[0]
        return None

    def put(self, key: Hashable, value: Any, size: int) -> None:
        for pool in self._pools.values():
            pool.discard(key)
        pool = next(pool for limit, pool in self._pools.items() if size < limit)
        pool.put(key, value, size + _BOOKKEEPING)
