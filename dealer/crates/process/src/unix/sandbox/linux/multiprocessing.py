"""Loads Python's own `multiprocessing` for a confined bot, and adapts it to the sandbox.

The sandbox puts this file on the search path, so it costs nothing unless a bot imports the module.
A confined bot can use neither /dev/shm, which all programs share, nor a socket that has a name. So
semaphores and shared arrays are kept in its scratch folder, and `spawn` stands in for `forkserver`.
"""

from __future__ import annotations

import ctypes
import importlib
import importlib.machinery
import importlib.util
import mmap
import os
import sys
import tempfile
from typing import Any

# This is more than a `sem_t` needs in any C library.
SEMAPHORE_BYTES = 256
NATIVE: Any = importlib.import_module("_multiprocessing")
NativeLock: Any = NATIVE.SemLock
LIBC = ctypes.CDLL(None)
SCRATCH = tempfile.gettempdir()


def path_of(name: str) -> str:
    return os.path.join(SCRATCH, name.lstrip("/"))


def unlink(name: str) -> None:
    os.unlink(path_of(name))


class FileSemLock:
    """Python's `SemLock`, with its semaphore in a mapped file that other processes can open."""

    SEM_VALUE_MAX = NativeLock.SEM_VALUE_MAX
    name: str | None

    def __init__(self, kind: int, value: int, most: int, name: str, unlink_now: bool) -> None:
        if value < 0:
            raise ValueError("a semaphore's value cannot be negative")
        with open(path_of(name), "xb") as file:
            file.write(bytes(SEMAPHORE_BYTES))
        self._open(kind, most, name)
        LIBC.sem_init(ctypes.c_void_p(self._native.handle), 1, value)
        if unlink_now:
            unlink(name)
            self.name = None

    @classmethod
    def _rebuild(cls, _handle: int, kind: int, most: int, name: str) -> FileSemLock:
        lock = cls.__new__(cls)
        lock._open(kind, most, name)
        return lock

    def _open(self, kind: int, most: int, name: str) -> None:
        with open(path_of(name), "r+b") as file:
            self._memory = mmap.mmap(file.fileno(), SEMAPHORE_BYTES)
        address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        # Without a name, Python takes the handle as the address of the semaphore.
        self._native: Any = NativeLock._rebuild(address, kind, most, None)
        self.name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._native, attribute)


def load_original() -> None:
    elsewhere = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec(__name__, elsewhere)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError(f"No module named {__name__!r}")
    sys.modules[__name__] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[__name__])


def adapt() -> None:
    context: Any = importlib.import_module(f"{__name__}.context")
    methods, default = context._concrete_contexts, context._default_context
    if default._default_context is methods.get("forkserver"):
        default._default_context = methods["spawn"]
    methods["forkserver"] = methods["spawn"]
    heap: Any = importlib.import_module(f"{__name__}.heap")
    heap.Arena._dir_candidates = []


NATIVE.SemLock, NATIVE.sem_unlink = FileSemLock, unlink
load_original()
adapt()
