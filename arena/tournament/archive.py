"""Keeps a plan's finished matches, and reuses one only on evidence that it would go the same.

A match is filed under its bot's code, its rules and the settings. Before it is reused, the other
inputs that it rested on must be unchanged, and a few of its games must come out the same again.
A model's games are paid for, so each is also kept by itself as soon as it ends.
"""

import functools
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from arena.engine.match import sample_of
from arena.engine.played import Matches, Played
from arena.entrants.inputs import UNWATCHED, BotInputs, arena_digest
from arena.entrants.rechecking import plays_the_same
from arena.runner.bot import Bot
from arena.runner.tasks import PlayReport
from arena.store import matches
from arena.tournament.plan import Plan
from arena.tournament.threads import in_threads
from arena.tournament.variants import Variant


class Archive:
    def __init__(self, plan: Plan, folder: Path, fingerprints: Mapping[str, str]) -> None:
        """`fingerprints` are the bots' own as the run begins, by name."""
        self._plan = plan
        self._folder = folder
        self._started = time.time()
        self._arena = arena_digest()
        self._fingerprints = fingerprints
        self._uses = Counter(self._fingerprints.values())
        self._rules = {variant.name: variant.rules.identity() for variant in plan.variants}

    def path(self, bot: Bot, variant: Variant) -> Path:
        """Return where a match is filed. A new name for the bot or the variant changes nothing."""
        settings = asdict(self._plan.settings) | {"model_limits": None}  # see `_game_path`
        entrant = self._entrant(bot, self._fingerprints[bot.name])
        rules = self._rules[variant.name]
        return matches.path_of(self._folder, [self._arena, entrant, settings, rules])

    def _entrant(self, bot: Bot, fingerprint: str) -> list[object]:
        # The same code may read other data, and a student's log and messages are theirs alone.
        owner = bot.name if bot.student or self._uses[fingerprint] > 1 else None
        return [fingerprint, owner, bot.is_submission, bot.forbidden]

    def keep(self, bot: Bot, variant: Variant, played: Played) -> None:
        """Store a match. A model's games are stored one by one instead."""
        if not bot.is_model:
            inputs = self._inputs_of(bot).record(played.observed, self._started)
            matches.save(self.path(bot, variant), played, inputs)

    def keep_game(self, bot: Bot, variant: Variant, game: PlayReport) -> None:
        """Store one game of a model under its code as it is now, unless that changed in play."""
        fingerprint, secret = bot.fingerprint(), game.games.secrets.item(0)
        if fingerprint != self._fingerprints[bot.name] and _edited_within(bot, game.seconds + 1):
            return
        played = Played([game.games], failure=game.failure, log=game.log, cpu_seconds=game.play_cpu)
        played.illegal = {variant.rules.secrets[secret]: game.illegal}
        inputs = self._inputs_of(bot).record(game.observed, self._started)
        matches.save(self._game_path(bot, fingerprint, variant, secret), played, inputs)

    def kept_games(self, bot: Bot, variant: Variant) -> list[PlayReport]:
        """Return the stored games of a model that still hold, for the secrets of this run."""
        fingerprint, bot_inputs = self._fingerprints[bot.name], self._inputs_of(bot)
        others = self._files_of_others()
        changed = functools.cache(lambda inputs: bot_inputs.changed(dict(inputs), others))
        games = []
        for secret in sample_of(variant.rules, self._plan.settings).tolist():
            found = matches.load(self._game_path(bot, fingerprint, variant, secret), variant.rules)
            if found and not changed(tuple(found[1].items())):
                played = found[0]
                game = PlayReport(played.first_tree, failure=played.failure, log=played.log)
                [game.illegal], game.play_cpu = played.illegal.values(), played.cpu_seconds
                games.append(game)
        return games

    def _game_path(self, bot: Bot, fingerprint: str, variant: Variant, secret: int) -> Path:
        """Return where a game is filed. Another sample or limit on time loses no game."""
        settings = self._plan.settings
        decisive = [settings.seed, settings.limits.moves, self._rules[variant.name], secret]
        return matches.path_of(self._folder, [self._entrant(bot, fingerprint), *decisive])

    def _files_of_others(self) -> set[Path]:
        """Return all the bots' code. They often share a folder, and one's edit changes no other."""
        plan = self._plan
        code = {path for bot in plan.bots for path in bot.code}
        return code | ({plan.tournament.path} if plan.tournament else set())

    def reusable(self) -> Matches:
        """Return the stored matches that still hold."""
        plan = self._plan
        stored = [
            (bot, variant, *found)
            for variant in plan.variants
            for bot in plan.bots
            if (found := matches.load(self.path(bot, variant), variant.rules))
        ]
        others = self._files_of_others()
        others |= {p for bot, *_, inputs in stored for p in self._inputs_of(bot).outputs(inputs)}
        unchanged = [
            (bot, variant, played, UNWATCHED in inputs)
            for bot, variant, played, inputs in stored
            if not self._inputs_of(bot).changed(inputs, others)
        ]
        holds = in_threads(lambda match: self._holds(*match), unchanged, plan.workers)
        return {
            (bot.name, variant.name): played
            for (bot, variant, played, _), does in zip(unchanged, holds, strict=True)
            if does
        }

    def _holds(self, bot: Bot, variant: Variant, played: Played, unwatched: bool) -> bool:
        """Whether a match whose inputs are unchanged may be reused."""
        if bot.is_trusted:
            return True
        if not played.repeatable:  # so no game can be compared, and the inputs must be complete
            return not unwatched or self._inputs_of(bot).isolated
        return plays_the_same(bot, played, variant.rules, self._plan.settings, self._plan.workers)

    def _inputs_of(self, bot: Bot) -> BotInputs:
        is_confined = self._plan.settings.confines(bot.is_submission)
        return BotInputs(bot, isolated=is_confined or self._plan.workers.is_remote)


def _edited_within(bot: Bot, seconds: float) -> bool:
    since = time.time() - seconds
    return any(not path.exists() or path.stat().st_mtime > since for path in bot.code)
