"""All that the installed plugins provide, the bundled strategies among them, by name."""

from dataclasses import dataclass, field
from functools import cache
from typing import Generic, TypeVar

from arena.game.plugin_rules import plugin_rules
from arena.game.rules import Rules
from arena.plugins.codemakers import AnyCodemaker
from arena.plugins.decorator import AnyStrategy
from arena.plugins.provided import provided_by
from arena.support.hooks import manager

Function = TypeVar("Function", covariant=True)
Value = TypeVar("Value")


@dataclass(frozen=True)
class Installed(Generic[Function]):
    function: Function
    entry_point: str  # its value, such as "package.module"
    position: int  # among the plugin's strategies, or among its codemakers


@dataclass
class Registry:
    strategies: dict[str, Installed[AnyStrategy]] = field(default_factory=dict)
    makers: dict[str, Installed[AnyCodemaker]] = field(default_factory=dict)
    variants: dict[str, Rules] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # why each plugin did not load


@cache
def installed() -> Registry:
    registry = Registry(failures=manager.failures)
    plugin_rules()  # which drops a plugin whose rule has the name of another's
    for point, plugin in manager.installed().items():
        with manager.failing_alone(point):
            strategies, variants, makers = provided_by(plugin)
            for at, each in enumerate(strategies):
                _enter(registry.strategies, point.name, each.name, Installed(each, point.value, at))
            for at, maker in enumerate(makers):
                _enter(registry.makers, point.name, maker.name, Installed(maker, point.value, at))
            for name, rules in variants.items():
                _enter(registry.variants, point.name, name, rules)
    return registry


def _enter(named: dict[str, Value], plugin: str, name: str, value: Value) -> None:
    """Add a value, as `plugin:name` if its own name is taken."""
    while name in named:
        name = f"{plugin}:{name}"
    named[name] = value
