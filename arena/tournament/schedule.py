"""Plays a plan's matches, several at a time, and keeps each on disk as it finishes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from arena.engine.played import Matches, Played
from arena.entrants.playing import play_match
from arena.runner.bot import Bot
from arena.store import matches
from arena.tournament.plan import Plan
from arena.tournament.threads import in_threads
from arena.tournament.variants import Variant

OnShareDone = Callable[[float], None]  # takes the number of matches newly done, in fractions


class MatchSchedule:
    def __init__(self, plan: Plan, archive: Path | None = None) -> None:
        self._plan = plan
        self._pairs = [(bot, variant) for variant in plan.variants for bot in plan.bots]
        self._paths = _paths(plan, archive) if archive else {}
        self.reused: Matches = {}  # from the archive
        for bot, variant in self._pairs if archive else ():
            played = matches.load(self._paths[bot.name, variant.name], variant.rules)
            if played and bot.still_reads(played.read):
                self.reused[bot.name, variant.name] = played

    def play(self, progress: OnShareDone) -> Matches:
        """Every match of the plan."""
        found = in_threads(lambda pair: self._one(*pair, progress), self._pairs, self._plan.workers)
        keys = ((bot.name, variant.name) for bot, variant in self._pairs)
        return dict(zip(keys, found, strict=True))

    def _one(self, bot: Bot, variant: Variant, progress: OnShareDone) -> Played:
        key, plan, reported = (bot.name, variant.name), self._plan, 0.0

        def advance(share: float) -> None:
            nonlocal reported
            share = min(share, 1 - reported)
            reported += share
            progress(share)

        if (played := self.reused.get(key)) is None:
            played = play_match(bot, variant.rules, plan.settings, plan.workers, advance)
            if key in self._paths:
                matches.save(self._paths[key], played)
        advance(1)
        return played


def _paths(plan: Plan, archive: Path) -> dict[tuple[str, str], Path]:
    """By what decides the games, so that a new name for a bot or a variant costs no play."""
    fingerprints = {bot.name: bot.fingerprint() for bot in plan.bots}
    uses = Counter(fingerprints.values())

    def content(bot: Bot) -> list[object]:
        # The same code may read other data, and a student's log and messages are theirs alone.
        owner = bot.name if bot.student or uses[fingerprints[bot.name]] > 1 else None
        return [fingerprints[bot.name], bot.forbidden, owner, asdict(plan.settings)]

    return {
        (bot.name, variant.name): matches.path_of(archive, [*content(bot), identity])
        for variant in plan.variants
        for identity in [variant.rules.identity()]
        for bot in plan.bots
    }
