"""The entrants of a round robin on one variant: each with its stored games and its codemaker."""

import contextlib
import random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.duels.agent import DuelAgent, Unsupported
from arena.duels.chances import SecretWeights, endings_by_chance, longest_game
from arena.duels.codemaker import Codemaker
from arena.duels.rounds import (
    LiveGame,
    RoundReferee,
    Side,
    StoredGuesser,
    Watcher,
    play_duels,
    points,
)
from arena.engine.played import Matches
from arena.engine.seeds import derived_seed
from arena.engine.ways import Method, PlayMode
from arena.game.games import Outcome
from arena.tournament.plan import Plan
from arena.tournament.variants import Variant

# All strategies get the same seed in one trial. So that two sides never share their random stream,
# the second plays as in its next trial.
SECOND_SIDE_AHEAD = 1
_CUT_SHORT = "{} was stopped, and the games that it never played count as lost: it may be better."


class Unknown(Exception):
    """A duel whose result Arena can't stand behind. The message says why."""


class RealDuels(NamedTuple):
    games: list[tuple[LiveGame, LiveGame]]
    points: list[float]  # the first side's. Each two in a row are a pair.
    trials: int  # over which the pairs are dealt out
    is_random: bool
    is_cut_short: bool
    notes: list[str]
    cpu_seconds: float  # of the watchers


class Duellists:
    def __init__(self, plan: Plan, variant: Variant, matches: Matches) -> None:
        self.variant = variant
        self._plan = plan
        self._played = {b.name: p for b in plan.bots if (p := matches[b.name, variant.name]).trials}
        self._bots = {bot.name: bot for bot in plan.bots if bot.name in self._played}
        self._longest = longest_game(list(self._played.values()))
        count = variant.rules.secret_count
        self._evenly = SecretWeights(np.full((1, count), 1 / count), {})
        self._makers: dict[str, Codemaker] = {}
        # By the one who hides, and then the one who seeks.
        self._hidden: dict[str, dict[str, SecretWeights | str]] = {}
        self._chances: dict[tuple[str, str | None], NDArray[np.float64]] = {}
        for name, bot in self._bots.items():
            if bot.own_maker:
                self._ask_maker(name, Codemaker(bot.own_maker, plan, variant, owner=name))

    def _ask_maker(self, name: str, maker: Codemaker) -> None:
        rivals = {other: played for other, played in self._played.items() if other != name}
        with contextlib.suppress(Unsupported):
            self._hidden[name] = maker.against(rivals)
            self._makers[name] = maker

    @property
    def names(self) -> list[str]:
        return list(self._bots)

    def _watches(self, name: str) -> bool:
        return self._bots[name].declared.watches_rival

    def needs_play(self, a: str, b: str) -> bool:
        return (self._watches(a) or self._watches(b)) and self.can_start(a, b)

    def can_start(self, a: str, b: str) -> bool:
        """Whether both secrets get hidden, as they do unless a codemaker fails to pick one."""
        pickers = ((s, h) for s, h in ((a, b), (b, a)) if h in self._makers and not self._adapts(h))
        return not any(self._hidden_for(guesser, rival).failures for guesser, rival in pickers)

    def _adapts(self, name: str) -> bool:
        return name in self._makers and self._makers[name].adapts

    def is_random(self, a: str, b: str) -> bool:
        makers = (self._makers[name] for name in (a, b) if name in self._makers)
        return any(self._played[n].random for n in (a, b)) or any(m.is_random for m in makers)

    def failed_makers(self, a: str, b: str) -> str:
        """Return a sentence for each codemaker that fails. Raises Unknown."""
        return " ".join(
            f"The codemaker of {rival} fails: {min(failures.values())[1]}"
            for guesser, rival in ((a, b), (b, a))
            if (failures := self._hidden_for(guesser, rival).failures)
        )

    def failed_strategies(self, a: str, b: str) -> str:
        failures = ((name, self._played[name].failure) for name in (a, b))
        return " ".join(f"{name} fails: {first.message}" for name, first in failures if first)

    def own_makers(self, a: str, b: str) -> str:
        makers = ((name, self._makers.get(name)) for name in (a, b))
        return " ".join(f"{name} hides with {own.name}." for name, own in makers if own)

    def cut_short(self, a: str, b: str) -> str:
        """Return a warning if games that were never played count as lost."""
        return " ".join(
            _CUT_SHORT.format(name)
            for name in (a, b)
            if any(len(games.rows(Outcome.SKIPPED)) for games in self._played[name].trials)
        )

    def _hidden_for(self, guesser: str, rival: str) -> SecretWeights:
        hidden = self._hidden[rival][guesser] if rival in self._makers else self._evenly
        if isinstance(hidden, str):
            raise Unknown(f"{guesser}: {hidden}")
        return hidden

    def chances(self, guesser: str, rival: str) -> NDArray[np.float64]:
        """Return the guesser's `endings_by_chance`. Raises Unknown."""
        key = guesser, rival if rival in self._makers else None
        if key not in self._chances:
            hidden = self._hidden_for(guesser, rival)
            self._chances[key] = endings_by_chance(self._played[guesser], hidden, self._longest)
        return self._chances[key]

    def play(self, a: str, b: str, pairs: int) -> RealDuels:
        """Play pairs of duels. In a pair's second, the sides swap their draws of the secret."""
        for name in (a, b):
            if self._bots[name].independent:
                raise Unknown(f"{name} is independent, and can't be led through a game in rounds.")
        agents = {name: self._agent(name) for name in (a, b) if self._watches(name)}
        trials = self._plan.settings.whole_trials if self.is_random(a, b) else 1
        played = self._play(a, b, pairs, min(trials, pairs), agents)
        # A bot may use its randomness only when it has a rival.
        if trials == 1 and any(each.is_random for each in agents.values()):
            played = self._play(a, b, pairs, min(self._plan.settings.whole_trials, pairs), agents)
        return played

    def _agent(self, name: str) -> DuelAgent:
        bot = self._bots[name]
        has_no_state = not bot.takes_ask and self._played[name].method == Method.WALK
        way = PlayMode(Method.WALK if has_no_state else Method.REPLAY)
        return DuelAgent(bot, self.variant, self._plan, name, way)

    def _play(
        self, a: str, b: str, pairs: int, trials: int, agents: dict[str, DuelAgent]
    ) -> RealDuels:
        rules, settings = self.variant.rules, self._plan.settings
        referee = RoundReferee(rules, settings.limits.moves)
        luck = random.Random(derived_seed("duels", settings.seed))
        draws = np.array([luck.random() for _ in range(2 * pairs)]).reshape(pairs, 2)
        games, sides = [], []
        for guesser, rival, own in ((a, b, draws.ravel()), (b, a, draws[:, ::-1].ravel())):
            trial_of = np.arange(2 * pairs) // 2 % trials + (
                SECOND_SIDE_AHEAD if guesser == b else 0
            )
            secrets = self._secrets(guesser, rival, own, trial_of)
            games.append(list(map(referee.new_game, trial_of.tolist(), secrets)))
            stored = StoredGuesser(rules, self._played[guesser].trials)
            maker = self._makers[guesser].agent if guesser in self._makers else None
            sides.append(Side(Watcher(agents[guesser]) if guesser in agents else stored, maker))
        duels = list(zip(*games, strict=True))
        play_duels(referee, sides, duels)
        notes = [_failures(name, some) for name, some in zip((a, b), games, strict=True)]
        stopped = [_CUT_SHORT.format(name) for name, each in agents.items() if each.gave_up]
        stopped += filter(None, [self.cut_short(a, b)])
        return RealDuels(
            duels,
            [points(own.ending, rival.ending) for own, rival in duels],
            trials,
            self.is_random(a, b) or any(each.is_random for each in agents.values()),
            bool(stopped),
            [*notes, *dict.fromkeys(stopped)],
            round(sum(each.cpu_seconds for each in agents.values()), 4),
        )

    def _secrets(
        self, guesser: str, rival: str, draws: NDArray[np.float64], trial_of: NDArray[np.int64]
    ) -> list[int | None]:
        """Return a secret for each draw from 0 to 1, or None if the codemaker must answer live."""
        if self._adapts(rival) and (
            self._watches(guesser) or self._hidden_for(guesser, rival).failures
        ):
            return [None] * len(draws)
        totals = self._hidden_for(guesser, rival).weights.cumsum(axis=1)
        by_trial = np.array([row.searchsorted(draws * row[-1], side="right") for row in totals])
        return list(by_trial[trial_of % len(totals), np.arange(len(draws))].tolist())


def _failures(name: str, games: list[LiveGame]) -> str:
    own = [game.forfeit for game in games if game.forfeit]
    own += [game.rival.maker_forfeit for game in games if game.rival and game.rival.maker_forfeit]
    return f"{name} failed in {len(own):,} of them, first: {own[0].message}" if own else ""
