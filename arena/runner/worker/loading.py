"""Turns the description of a Python bot into something to call."""

import functools
import inspect
import pickle
import sys
from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import Any

from arena.game.rules import Rules
from arena.game.trees import next_guess, read_tree
from arena.plugins.codemakers import AnyCodemaker, Codemaker
from arena.plugins.decorator import AnyStrategy, Strategy, as_strategy, strategy
from arena.plugins.provided import decorated, provided_by
from arena.plugins.spelling import in_own_symbols
from arena.runner.bot import Bot, Declared, FileBot, InstalledBot, PickledBot, TreeBot
from arena.runner.worker.modules import run_file
from arena.support import names
from arena.support.hooks import PROJECT
from arena.toolkit import best_guess

# Not the file's own name, which could be that of a module already loaded, such as `random`.
_MODULE, _ADAPTER = "arena_bot", "arena_adapter"
_SOLVER = "solver"


def _plugin_of(bot: FileBot) -> object:
    """Run a bot's file. Return its module, or the one strategy that it is taken for."""
    module = run_file(str(bot.path), _MODULE, bot.package)
    if bot.adapter:
        return _adapted(bot.adapter, module)
    if not bot.function:
        return module
    functions = {name: each for name, each in vars(module).items() if callable(each)}
    if bot.function not in functions:
        functions |= {each.name: each for each in provided_by(module).strategies}
    return as_strategy(functions[names.choose(bot.function, functions, "function")])


def _adapted(path: Path, solver: object) -> AnyStrategy:
    found = decorated(run_file(str(path), _ADAPTER), Strategy)
    if len(found) != 1 or _SOLVER not in found[0].parameters:
        raise TypeError(
            f"{path.name} must hold one @strategy, with a keyword-only parameter {_SOLVER}"
        )
    [adapter] = found
    adapter.function = functools.partial(adapter.function, solver=solver)
    del adapter.parameters[_SOLVER]
    return adapter


def listing(bot: Bot) -> dict[str, Any]:
    """Return what a file holds, as plain data."""
    assert isinstance(bot, FileBot)
    strategies, variants, makers = provided_by(_plugin_of(bot))
    return {
        "strategies": [(each.name, asdict(declared_by(each))) for each in strategies],
        "makers": [(each.name, asdict(declared_by(each))) for each in makers],
        "variants": {name: rules.to_json() for name, rules in variants.items()},
    }


def declared_by(found: AnyStrategy | AnyCodemaker) -> Declared:
    if isinstance(found, Codemaker):
        return Declared(found.summary, found.parameters, is_maker=True, adapts=found.adapts)
    return Declared(
        found.summary,
        found.parameters,
        takes_ask=found.takes_ask,
        deterministic=bool(found.deterministic),
        independent=bool(found.independent),
        watches_rival=bool(found.watches_rival),
        kernels=any(
            value.__module__ == best_guess.__module__
            for value in getattr(found.declared, "__globals__", {}).values()
            if inspect.isfunction(value)
        ),
    )


def load(bot: Bot, rules: Rules) -> AnyStrategy:
    found: AnyStrategy = _tree_player(bot.path, rules) if isinstance(bot, TreeBot) else _load(bot)
    return found


def load_maker(bot: Bot) -> AnyCodemaker:
    found: AnyCodemaker = _load(bot)
    return found


def _load(bot: Bot) -> Any:
    match bot:
        case PickledBot():
            paths, function = pickle.loads(bot.pickled)
            sys.path += [path for path in paths if path not in sys.path]
            return pickle.loads(function)
        case InstalledBot():
            plugin = EntryPoint(bot.name, bot.entry_point, PROJECT).load()
        case FileBot():
            plugin = _plugin_of(bot)
        case _:
            raise TypeError(f"A {bot.kind} has no function to load.")
    # Decorated functions come first. A bot is loaded for each game, and hooks take longer.
    is_maker = bot.declared.is_maker
    found = decorated(plugin, Codemaker) if is_maker else decorated(plugin, Strategy)
    if bot.position >= len(found):
        found = provided_by(plugin).makers if is_maker else provided_by(plugin).strategies
    return found[bot.position]


@functools.cache
def _tree_player(path: Path, rules: Rules) -> AnyStrategy:
    return strategy(functools.partial(next_guess, read_tree(path, rules)))


def respelt(
    found: AnyStrategy, symbols: tuple[str, ...] | None, rules: Rules
) -> Callable[..., Any]:
    return in_own_symbols(found, symbols, rules) if symbols else found.function
