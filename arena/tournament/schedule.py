"""Plays a plan's matches, several at a time, and keeps each on disk as it finishes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena.engine.match import sample_of
from arena.engine.played import Matches, Played
from arena.entrants.playing import play_match
from arena.runner.bot import Bot
from arena.runner.tasks import PlayReport
from arena.tournament.archive import Archive
from arena.tournament.plan import Plan
from arena.tournament.threads import in_threads
from arena.tournament.variants import Variant

OnShareDone = Callable[[float], None]  # takes the number of matches newly done, in fractions
_EDITED = "Its code was edited during the run, so its games may be a mixture. Go on with --resume."


class MatchSchedule:
    def __init__(self, plan: Plan, archive: Path | None = None) -> None:
        """Find the matches in the folder `archive` that still hold. That plays a few games."""
        self._plan = plan
        self._fingerprints = {bot.name: bot.fingerprint() for bot in plan.bots}
        self._archive = Archive(plan, archive, self._fingerprints) if archive else None
        self._reused: Matches = self._archive.reusable() if self._archive else {}
        # Of each model, the games that need not be played again.
        self.kept_games = {
            (bot.name, variant.name): self._archive.kept_games(bot, variant)
            for variant in plan.variants
            for bot in plan.bots
            if bot.is_model and self._archive
        }

    @property
    def to_play(self) -> list[tuple[Bot, Variant]]:
        """The matches that have games left to play."""
        plan = self._plan
        sizes = {name: len(sample_of(rules, plan.settings)) for name, rules, _ in plan.variants}
        return [
            (bot, variant)
            for variant in plan.variants
            for bot in plan.bots
            if (key := (bot.name, variant.name)) not in self._reused
            if len(self.kept_games.get(key, ())) < sizes[variant.name]
        ]

    def play(self, progress: OnShareDone) -> Matches:
        """Return every match of the plan."""
        pairs = [(bot, variant) for variant in self._plan.variants for bot in self._plan.bots]
        found = in_threads(lambda pair: self._one(*pair, progress), pairs, self._plan.workers)
        keys = ((bot.name, variant.name) for bot, variant in pairs)
        return dict(zip(keys, found, strict=True))

    def _one(self, bot: Bot, variant: Variant, progress: OnShareDone) -> Played:
        plan, reported = self._plan, 0.0

        def advance(share: float) -> None:
            nonlocal reported
            share = min(share, 1 - reported)
            reported += share
            progress(share)

        if (played := self._reused.get((bot.name, variant.name))) is None:
            kept = self.kept_games.get((bot.name, variant.name), [])
            keep = partial(self._keep_game, bot, variant)
            played = play_match(
                bot, variant.rules, plan.settings, plan.workers, advance, kept, keep
            )
            if bot.fingerprint() == self._fingerprints[bot.name]:
                if self._archive:
                    self._archive.keep(bot, variant, played)
            # One certified tree has passed its audit, so it is that of a single version.
            elif played.random or not played.certified:
                played = play_match(bot.broken(_EDITED), variant.rules, plan.settings, plan.workers)
        advance(1)
        return played

    def _keep_game(self, bot: Bot, variant: Variant, game: PlayReport) -> None:
        if self._archive:
            self._archive.keep_game(bot, variant, game)
