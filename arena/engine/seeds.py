"""Seeds `random` and `numpy.random` for a bot, and notes whether it uses any randomness.

Seeding both for every history would cost more than most bots do. So their module-level functions
are replaced with ones that take the waiting seed on the first draw, and note that there was one.

A generator that the bot makes with no seed, or from the time of day, gets its seed from the trial's
`entropy`. That is as unforeseeable as the system's, but stays the same throughout the trial, so
that a game can be replayed. A script's worker imports this, so it must not load numpy.
"""

import contextlib
import functools
import hashlib
import importlib.machinery
import os
import pickle
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any

from arena.engine.ways import Seeds

_MOST_WATCHED = 8
_GO_BETWEENS = (__name__, "random", "secrets", "os", "collections.abc")
_time_of_day = time.time


def derived_seed(*parts: object) -> int:
    """Return a 31-bit seed, which any language can read, and which hides the run's own seed."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4]) >> 1


def unrepeatable_seeds() -> Seeds:
    """Return seeds that follow from nothing, for one game of an independent bot."""
    return Seeds(*(int.from_bytes(_system_entropy(4)) >> 1 for _ in Seeds._fields))


class _Generators:
    """The randomness of the one bot in this process."""

    def __init__(self) -> None:
        self.is_own: Callable[[str], bool] = lambda filename: False
        self.begin(Seeds(0, 0))

    def begin(self, seeds: Seeds) -> None:
        """Forget what was seen."""
        self.seeds = seeds
        self.used_seed = self.used_entropy = self.unwatched_entropy = False
        self.carried_over = False  # it drew from a generator that it had seeded in an earlier call
        self.restart()

    def restart(self, seeds: Seeds | None = None) -> None:
        """Go back to before the bot was loaded, under these seeds or the same ones."""
        self.seeds = seeds or self.seeds
        self._self_seeded: dict[str, int] = {}  # by module: the call in which the bot seeded it
        self._handed_out: set[str] = set()  # the modules whose state the bot has asked for
        self._watched: list[tuple[Callable[[], object], object, bool, int]] = []
        self._call = -1
        self.offer(lambda: str(self.seeds.trial))

    def offer(self, source: Callable[[], str]) -> None:
        """Begin a call of the bot. Both modules start from `source()` when next drawn from."""
        self._source = source
        self._call += 1
        self._requests = 0
        self._waiting = {"random", "numpy"}

    def draw(self, module: str) -> str | None:
        """Note a draw from a module's own generator. Returns its seed, if one is waiting."""
        if module in self._self_seeded:
            self.carried_over |= self._self_seeded[module] != self._call
            return None
        self.used_seed = True
        return self.take_seed(module)

    def take_seed(self, module: str) -> str | None:
        if module not in self._waiting or module in self._self_seeded:
            return None
        self._waiting.remove(module)
        return self._source()

    def hand_out_state(self, module: str) -> str | None:
        self._handed_out.add(module)
        return self.take_seed(module)

    def take_state(self, module: str) -> None:
        """Note that the bot sets a state. That is its own seed, unless it came from the trial's."""
        self._waiting.discard(module)
        if module not in self._handed_out:
            self._self_seeded[module] = self._call

    def accepts_seed(self, module: str, seed: object) -> bool:
        """Return whether the bot's seed stands. If it asks for a random one, the trial's does."""
        if _asks_for_entropy(seed):
            return False
        self._self_seeded[module] = self._call
        return True

    def entropy(self, size: int) -> bytes:
        self._requests += 1
        text = f"{self.seeds.entropy} {self._source()} {self._requests}"
        return hashlib.shake_256(text.encode()).digest(size)

    def watch(self, state: Callable[[], object], from_entropy: bool) -> None:
        """Remember a generator that the bot has made, to see later whether it was used."""
        if len(self._watched) < _MOST_WATCHED:
            self._watched.append((state, state(), from_entropy, self._call))
        else:
            self.used_entropy |= from_entropy

    def look(self) -> None:
        """See which of the bot's own generators have moved."""
        for watched in self._watched[:]:
            state, first, from_entropy, call = watched
            if state() != first:
                self._watched.remove(watched)
                self.used_entropy |= from_entropy
                self.carried_over |= call == 0

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        is_own, self.is_own = self.is_own, lambda filename: False
        try:
            yield
        finally:
            self.is_own = is_own

    def called_by_bot(self, frame: Any = None) -> bool:
        """Libraries, such as tempfile, keep the system's own randomness."""
        frame = frame or sys._getframe(1)
        while frame and frame.f_globals.get("__name__") in _GO_BETWEENS:
            frame = frame.f_back
        return bool(frame) and self.is_own(frame.f_code.co_filename)


generators = _Generators()


def _asks_for_entropy(seed: object) -> bool:
    if not isinstance(seed, int | float) or not 0 < seed < 2**64:
        return seed is None
    return any(abs(seed / unit - _time_of_day()) < 5 for unit in (1, 1e3, 1e6, 1e9))


_seed_instance = random.Random.seed
_system_entropy = os.urandom


class _ModuleRandom(random.Random):
    """Behind `random.choice` and the rest. Unlike the standard one, a fork doesn't reseed it."""

    def __init__(self) -> None:
        _seed_instance(self, 0)

    def _prepare(self, seed: str | None) -> None:
        if seed is not None:
            _seed_instance(self, seed)

    def seed(self, a: Any = None, version: int = 2) -> None:
        if generators.accepts_seed("random", a):
            _seed_instance(self, a, version)

    def getstate(self) -> tuple[Any, ...]:
        self._prepare(generators.hand_out_state("random"))
        return super().getstate()

    def setstate(self, state: tuple[Any, ...]) -> None:
        generators.take_state("random")
        super().setstate(state)

    def random(self) -> float:
        self._prepare(generators.draw("random"))
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self._prepare(generators.draw("random"))
        return super().getrandbits(k)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        self._prepare(generators.draw("random"))  # it may have a value left from an earlier call
        return super().gauss(mu, sigma)


def _seed_own_random(self: random.Random, a: Any = None, version: int = 2) -> None:
    if not generators.called_by_bot():
        return _seed_instance(self, a, version)
    from_entropy = _asks_for_entropy(a)
    _seed_instance(self, generators.entropy(16) if from_entropy else a, version)
    return generators.watch(self.getstate, from_entropy)


def _urandom(size: int) -> bytes:
    if not generators.called_by_bot():
        generators.unwatched_entropy = True
        return _system_entropy(size)
    generators.used_entropy = True
    return generators.entropy(size)


_Replacement = tuple[object, str, object]


def _for_python() -> Iterator[_Replacement]:
    shared = _ModuleRandom()
    for name in random.__all__:
        if isinstance(getattr(getattr(random, name), "__self__", None), random.Random):
            yield random, name, getattr(shared, name)
    yield random.Random, "seed", _seed_own_random
    yield random, "_urandom", _urandom
    yield os, "urandom", _urandom


def _for_numpy(module: Any) -> Iterator[_Replacement]:
    seed, default_rng, legacy = module.seed, module.default_rng, module.RandomState

    def seed_if_own(value: Any = None) -> None:
        if generators.accepts_seed("numpy", value):
            seed(value)

    def own_generator(value: Any = None, **named: Any) -> Any:
        value = named.pop("seed", value)
        if not generators.called_by_bot():
            return default_rng(value, **named)
        from_entropy = _asks_for_entropy(value)
        made = default_rng(list(generators.entropy(16)) if from_entropy else value, **named)
        generators.watch(lambda: repr(made.bit_generator.state), from_entropy)
        return made

    class StandsIn(type):
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, legacy)

    class RandomState(legacy, metaclass=StandsIn):  # type: ignore[misc, valid-type]
        """numpy's own asks the system for entropy even when it is given a seed."""

        def __init__(self, seed: Any = None) -> None:
            is_own, from_entropy = generators.called_by_bot(), _asks_for_entropy(seed)
            with generators.paused():
                super().__init__(list(generators.entropy(16)) if is_own and from_entropy else seed)
            if is_own:
                generators.watch(lambda: pickle.dumps(self.get_state()), from_entropy)

    def seeded(function: Callable[..., Any]) -> Callable[..., Any]:
        states = {"get_state": generators.hand_out_state, "set_state": generators.take_state}
        take: Any = states.get(function.__name__, generators.draw)

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            if (text := take("numpy")) is not None:
                seed(int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]))
            return function(*args, **kwargs)

        return call

    for name in [*dir(module.RandomState), "ranf", "sample"]:
        if not name.startswith("_") and name != "seed" and hasattr(module, name):
            yield module, name, seeded(getattr(module, name))
    yield module, "seed", lambda seed=None: seed_if_own(seed)
    yield module, "default_rng", own_generator
    yield module, "RandomState", RandomState


class _WhenImported:
    """Calls back once numpy.random has been imported, which most bots never need."""

    def __init__(self, callback: Callable[[ModuleType], None]) -> None:
        self._callback = callback

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> Any:
        if name != "numpy.random":
            return None
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def execute_and_call(module: ModuleType) -> None:
            execute(module)
            self._callback(module)

        spec.loader.exec_module = execute_and_call
        return spec


def install(undo: contextlib.ExitStack | None = None) -> None:
    """Take over both modules. Closing `undo` leaves them as they were."""
    undo = undo or contextlib.ExitStack()

    def replace(replacements: Iterator[_Replacement]) -> None:
        for owner, name, value in list(replacements):
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)

    def take_numpy(module: Any) -> None:
        undo.callback(module.set_state, module.get_state())
        replace(_for_numpy(module))

    replace(_for_python())
    if loaded := sys.modules.get("numpy.random"):
        take_numpy(loaded)
    else:
        sys.meta_path.insert(0, finder := _WhenImported(take_numpy))
        undo.callback(sys.meta_path.remove, finder)
