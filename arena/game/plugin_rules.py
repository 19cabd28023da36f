"""The feedback rules that plugins provide. Variants may name them, so they are asked for first."""

from arena.game.builtin_rules import BUILTIN
from arena.game.feedback import FeedbackFunction
from arena.support import names
from arena.support.hooks import manager


def plugin_rules() -> dict[str, FeedbackFunction]:
    """Return the rules of the installed plugins, and of the bot's file that is being listed."""
    owners: dict[str, str] = {}
    for point, plugin in manager.installed().items():
        with manager.failing_alone(point):
            rules = rules_of(plugin)
            for name in rules.keys() & owners.keys():
                raise ValueError(f"the plugin {owners[name]} has a feedback rule {name} too.")
            owners |= dict.fromkeys(rules, point.name)
    return {name: rule for plugin in manager.plugins for name, rule in rules_of(plugin).items()}


def rules_of(plugin: object) -> dict[str, FeedbackFunction]:
    returned = manager.call("arena_feedback_rules", plugin)
    found = {name: function for each in returned for name, function in each.items()}
    for name, function in found.items():
        if not isinstance(name, str) or not callable(function):
            raise TypeError(
                f"arena_feedback_rules() must map names to functions, not {name!r} to {function!r}."
            )
        if names.match(name, BUILTIN):
            raise ValueError(f"arena_feedback_rules() can't replace the built-in rule {name}.")
    return found
