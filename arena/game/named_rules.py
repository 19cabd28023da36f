"""Finding the feedback rule that `Rules(feedback=...)` means."""

from arena.game.builtin_rules import BUILTIN, LONGEST_FOR_TILE_KEYS, Tiles
from arena.game.feedback_rule import FeedbackRule
from arena.game.plugin_rules import plugin_rules
from arena.game.table_rule import TableRule
from arena.support import names
from arena.support.errors import InputError
from arena.support.hooks import manager


def rule_for(feedback: object, length: int) -> FeedbackRule:
    if isinstance(feedback, TableRule):
        return feedback
    if callable(feedback):
        return TableRule(getattr(feedback, "__name__", "<>").strip("<>") or "a function", feedback)
    if name := names.match(str(feedback), BUILTIN):
        rule = BUILTIN[name](length)
        if isinstance(rule, Tiles) and length > LONGEST_FOR_TILE_KEYS:
            return TableRule(rule.name, rule.score, rule.kind)  # it numbers only those that occur
        return rule
    provided = plugin_rules()
    try:
        name = names.choose(str(feedback), [*BUILTIN, *provided], "feedback")
    except InputError as error:
        broken = "".join(
            f" The plugin {each} did not load: {why}" for each, why in manager.failures.items()
        )
        raise InputError(f"{error}{broken}") from None
    return TableRule(name, provided[name])
