"""The decorators that have numba compile a function, and keep it in Arena's cache.

A kernel is written in the part of Python that numba compiles, but it allocates nothing: its caller
passes the arrays to fill. It takes numbers, None, arrays and tuples of those, by position. It
returns None, a number or a tuple of numbers, and runs without the GIL.
"""

import contextlib
import hashlib
import inspect
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import numba
from filelock import FileLock, Timeout
from numba.core import event

from arena.kernels import vectors  # noqa: F401 (importing it teaches numba the vectors)
from arena.kernels.cache import cache_folder, kernel_folder, remove_idle_folders
from arena.support.caches import CACHE_VARIABLE, user_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# `_nrt=False` stops numba from counting references to arrays. It is not a documented option, but
# the search passes some fifty arrays in every call, and is many times slower without it.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
_INNER_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_SECONDS_BETWEEN_REPORTS = 5
_SECONDS_OF_SILENT_WAITING = 2

_loading = threading.Lock()
_loading_seconds = 0.0


def kernel(function: Function) -> Function:
    """Make a kernel that Python calls. It is compiled on first use, and kept on disk."""
    return cast(Function, _Kernel(function))


def inner(function: Function) -> Function:
    """Make a kernel that only other kernels call."""
    return cast(Function, numba.njit(**_INNER_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Make an inner kernel that is too small to be worth a call."""
    return cast(Function, numba.njit(forceinline=True, **_INNER_OPTIONS)(function))


def loading_seconds() -> float:
    """Return how long this process has spent compiling and loading kernels."""
    return _loading_seconds


class _Kernel:
    """A function that is loaded or compiled whenever it meets arguments of new types."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._signatures: list[tuple[Any, ...]] = []
        self._compiled: Callable[..., Any] | None = None
        _folder_of(function)  # takes the digest now, before the source can be edited

    def __call__(self, *values: object) -> Any:
        if self._compiled:
            try:
                return self._compiled(*values)
            except TypeError:  # none of its signatures fits
                pass
        return self._load(tuple(map(numba.typeof, values)))(*values)

    def _load(self, signature: tuple[Any, ...]) -> Callable[..., Any]:
        global _loading_seconds
        started = time.monotonic()
        function, signatures = self._function, [*self._signatures, signature]
        jit = numba.njit(signatures, nogil=True, cache=True, **_OPTIONS)
        with (
            _loading,
            _one_process_at_a_time(function),
            _arenas_locator(),
            event.install_listener("numba:compile", _progress),
        ):
            try:
                compiled: Callable[..., Any] = jit(function)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                _give_up_keeping(function, error)
                compiled = numba.njit(signatures, nogil=True, **_OPTIONS)(function)
            self._signatures, self._compiled = signatures, compiled
            _loading_seconds += time.monotonic() - started
        return compiled


class Locator:
    """Tells numba where to keep a kernel. Its own choices depend on the source's path or date."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @classmethod
    def from_function(cls, function: Callable[..., Any], _file: str) -> Self:
        return cls(function)

    def get_cache_path(self) -> str:
        return str(_folder_of(self._function))

    def ensure_cache_path(self) -> None:
        """Do nothing, since naming the folder makes it."""

    def get_source_stamp(self) -> str:
        return hashlib.sha256(Path(inspect.getfile(self._function)).read_bytes()).hexdigest()

    def get_disambiguator(self) -> str:
        return f"numba-{numba.__version__}"


def _folder_of(function: Callable[..., Any]) -> Path:
    return kernel_folder() if function.__module__.startswith(f"{__package__}.") else cache_folder()


def _give_up_keeping(function: Callable[..., Any], error: Exception) -> None:
    """Remove a damaged kernel for the next run to replace, or say that none can be written."""
    if isinstance(error, OSError):
        _say_once(
            f"The kernels can't be kept, since {user_cache()} can't be written, so every run will "
            f"compile them. Set {CACHE_VARIABLE} to a folder that can."
        )
        return
    with contextlib.suppress(OSError):
        for path in _folder_of(function).glob(f"*.{function.__name__}-*"):
            path.unlink()


@contextlib.contextmanager
def _arenas_locator() -> Iterator[None]:
    """Set NUMBA_CACHE_LOCATOR_CLASSES for a moment, so that a bot's use of numba is unaffected."""
    before = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{Locator.__name__}"
    try:
        yield
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = before


@contextlib.contextmanager
def _one_process_at_a_time(function: Callable[..., Any]) -> Iterator[None]:
    """Of two first runs, let one compile and the other wait. A read-only cache needs no lock."""
    lock = FileLock(_folder_of(function) / f"{function.__name__}.lock")
    with contextlib.suppress(OSError):
        try:
            lock.acquire(timeout=_SECONDS_OF_SILENT_WAITING)
        except Timeout:
            _say_once("Waiting for kernels that another run is compiling.")
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


class _Progress(event.Listener):  # type: ignore[misc]
    """Says that a compile has begun, and then every few seconds how far it has got."""

    def __init__(self) -> None:
        self._done = 0
        self._reported_at: float | None = None

    def on_start(self, _: object) -> None:
        if self._reported_at is None:
            self._reported_at = time.monotonic()
            _say_once("Compiling kernels. Each is kept for next time.")
            remove_idle_folders()

    def on_end(self, _: object) -> None:
        self._done += 1
        if time.monotonic() > (self._reported_at or 0) + _SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            _say_once(f"Still compiling: {self._done} functions are done.")


_progress = _Progress()


@cache
def _say_once(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
