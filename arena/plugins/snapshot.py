"""A strategy of this process, frozen by value: to send to a worker, or to start afresh."""

import contextlib
import functools
import io
import pickle
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Self

import cloudpickle

from arena.plugins.codemakers import AnyCodemaker
from arena.plugins.decorator import AnyStrategy
from arena.plugins.libraries import is_library


@dataclass(frozen=True)
class Snapshot:
    pickled: bytes
    # As after `from random import choice`: only a copy would draw from the seeded generator.
    holds_module_random: bool
    holds_generator: bool  # of its own, which may or may not have been seeded

    @classmethod
    def take(cls, bot: AnyStrategy | AnyCodemaker, helpers: Sequence[ModuleType] = ()) -> Self:
        """Freeze a bot with the globals that it uses. Raises PicklingError."""
        home = sys.modules.get(getattr(bot.declared, "__module__", None) or "")
        is_own = home is not None and home.__name__.partition(".")[0] not in ("arena", "functools")
        pickler = _ByValuePickler(buffer := io.BytesIO())
        try:
            with by_value([*{*helpers, *([home] if home and is_own else [])}]):
                pickler.dump(bot)
        except (AttributeError, TypeError, RecursionError) as error:
            raise pickle.PicklingError(error) from None
        return cls(buffer.getvalue(), pickler.met_module_random, pickler.met_generator)

    @classmethod
    def of(cls, bot: AnyStrategy) -> Self | None:
        """Freeze a bot with the user's modules, or return None if it holds a socket or such."""
        try:
            return cls.take(bot, own_modules(lambda file: not is_library(file)))
        except pickle.PicklingError:
            return None

    def restore(self) -> AnyStrategy:
        bot: AnyStrategy = pickle.loads(self.pickled)
        return bot

    def fits(self, bot: AnyStrategy) -> bool:
        """Whether the strategy is still as it was."""
        return Snapshot.of(bot) == self


def own_modules(is_own: Callable[[str], bool]) -> list[ModuleType]:
    return [
        module
        for name, module in sys.modules.copy().items()
        if type(module) is ModuleType and module.__name__ == name and not name.startswith("arena.")
        if isinstance(file := vars(module).get("__file__"), str) and is_own(file)
    ]


@contextlib.contextmanager
def by_value(modules: Sequence[ModuleType]) -> Iterator[None]:
    """Have cloudpickle copy what it meets of these modules, rather than name it."""
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _cached(function: Callable[..., Any], options: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**options)(function)  # type: ignore[no-any-return]


class _ByValuePickler(cloudpickle.Pickler):  # type: ignore[misc]
    met_module_random = met_generator = False

    def reducer_override(self, value: Any) -> Any:
        owner = getattr(value, "__self__", None)
        numpy = sys.modules.get("numpy.random")
        generators = (random.Random, *((numpy.Generator, numpy.RandomState) if numpy else ()))
        self.met_generator |= isinstance(value, generators)
        if owner is vars(random)["_inst"] or (numpy and owner is numpy.mtrand._rand):
            self.met_module_random = True
            return getattr, (random if isinstance(owner, random.Random) else numpy, value.__name__)
        # A cached function is pickled by its name, which finds none in a notebook or a closure,
        # and elsewhere finds the original, with all that it has cached.
        if isinstance(value, functools._lru_cache_wrapper) and (
            value.__module__ in ("__main__", *cloudpickle.list_registry_pickle_by_value())
            or "<locals>" in value.__qualname__
        ):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)
