"""What one plugin provides through the hooks, checked."""

from typing import NamedTuple, TypeVar

from arena.game.plugin_rules import rules_of
from arena.game.rules import Rules
from arena.plugins.codemakers import AnyCodemaker, Codemaker
from arena.plugins.decorator import AnyStrategy, Strategy
from arena.support.hooks import hookimpl, manager

Marked = TypeVar("Marked", AnyStrategy, AnyCodemaker)


class Provided(NamedTuple):
    strategies: list[AnyStrategy]
    variants: dict[str, Rules]
    makers: list[AnyCodemaker]


class _Decorators:
    """The built-in plugin that enters every plugin's decorated functions, ahead of any others."""

    @hookimpl(tryfirst=True)
    def arena_strategies(self, plugin: object) -> list[AnyStrategy]:
        return decorated(plugin, Strategy)

    @hookimpl(tryfirst=True)
    def arena_codemakers(self, plugin: object) -> list[AnyCodemaker]:
        return decorated(plugin, Codemaker)


manager.register(_Decorators(), "decorators")


def decorated(plugin: object, kind: type[Marked]) -> list[Marked]:
    """Return a plugin's own strategies or codemakers, without those that it imports to build on."""
    if isinstance(plugin, Strategy | Codemaker):
        return [plugin] if isinstance(plugin, kind) else []
    package = getattr(plugin, "__name__", "").partition(".")[0]
    marked = (value for value in vars(plugin).values() if isinstance(value, kind))
    return list(dict.fromkeys(each for each in marked if each.home.partition(".")[0] == package))


def provided_by(plugin: object) -> Provided:
    with manager.including(plugin):
        rules_of(plugin)  # so that a mistake there is this plugin's failure
        strategies = _gathered("arena_strategies", plugin, Strategy)
        makers = _gathered("arena_codemakers", plugin, Codemaker)
        returned = manager.call("arena_variants", plugin)
    variants = {name: rules for each in returned for name, rules in each.items()}
    for name, rules in variants.items():
        if not isinstance(name, str) or not isinstance(rules, Rules):
            raise TypeError(f"arena_variants() must map names to Rules, not {name!r} to {rules!r}.")
    return Provided(strategies, variants, makers)


def _gathered(hook: str, plugin: object, kind: type[Marked]) -> list[Marked]:
    found = [value for returned in manager.call(hook, plugin) for value in returned]
    for value in found:
        if not isinstance(value, kind):
            raise TypeError(f"{hook}() gave {value!r}, which lacks @{kind.__name__.lower()}.")
    return list(dict.fromkeys(found))
