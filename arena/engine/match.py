"""One bot on one variant: its trials, played the fastest way that the audit bears out.

A score is what the bot gets in ordinary play. The match starts with the best shortcut for the bot's
form, and whenever a replay or the audit shows a difference, starts again in the next slower way.
"""

import math
import secrets as system
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from arena.engine import short_trials
from arena.engine.agent import ShortcutFails
from arena.engine.audit import Audit, spread_games, under_many_seeds
from arena.engine.played import Failure, Played, Trial
from arena.engine.seeds import derived_seed
from arena.engine.settings import Settings
from arena.engine.ways import Method, Observed, PlayMode, Seeds, slower
from arena.game.certify import first_fork, misreported
from arena.game.feedback import Indices
from arena.game.games import NOT_PLAYED, Games, Outcome
from arena.game.rules import Rules
from arena.support.text import count

# Besides every position, the audit plays whole games for this share of the trial's CPU time.
_SHARE_FOR_GAMES = 0.1
_LEAST_SECONDS_FOR_GAMES = 0.1
_LEAST_SECONDS_IN_OWN_FOLDERS = 2
_GAMES_CHECKED = 16  # where a few games are enough
# The ways that are nearer to ordinary play than the two in which games share a process.
_MORE_ORDINARY = {Method.WALK: Method.REPLAY, Method.REPLAY: Method.FRESH}
# What it means if the audit of each way finds a difference.
_SHOWS = {
    Method.WALK: "keeps state between calls",
    Method.REPLAY: "plays otherwise in a process of its own",
    Method.FRESH: "does not repeat itself",
    Method.ALONE: "does not repeat itself",
}
_PLAYED_SO = {
    Method.REPLAY: "game by game",
    Method.FRESH: "in a new process for each game",
    Method.ALONE: "one game at a time, each in a new process",
    Method.EACH: "in a new process for every secret",
}


class MatchRunner(Protocol):
    """Where a match's games are played: in this process, or in the runner's."""

    starts_processes: bool  # so it can reset what a library remembers

    def play(self, games: Games, way: PlayMode, seeds: Mapping[int, Seeds]) -> Trial:
        """Play these games, each under the seeds of its trial. Raises ShortcutFails."""

    def audit(self, games: Games, way: PlayMode, seeds: Seeds, audits: Sequence[Audit]) -> str:
        """Start the bot afresh for each audit, and return the first difference from `games`."""

    @property
    def observed(self) -> Observed:
        """What the bot was seen to do, in all play so far."""


@dataclass(frozen=True)
class BotTraits:
    """What is known of a bot before it plays."""

    method: Method  # the fastest for its form
    trusted: bool = False  # it is Arena's own code, which Arena's tests audit
    independent: bool = False
    is_model: bool = False  # it is independent and the user's own, so it ranks uncertified


def sample_of(rules: Rules, settings: Settings) -> Indices:
    """Return the secrets to play, which are the same for every bot."""
    if settings.sample is None or settings.sample >= rules.secret_count:
        return rules.secrets.indices
    seed: int | list[int] = derived_seed("sample", settings.seed)
    if settings.sample_secret:
        seed = list(settings.sample_secret.encode())  # all of it: 31 bits could be searched
    # RandomState's stream never changes, so neither does a baseline's sample.
    order = np.random.RandomState(seed).permutation(rules.secret_count)
    return np.sort(order[: settings.sample]).astype(np.int32)


def seeds_of(run_seed: int, trial: int) -> Seeds:
    return Seeds(derived_seed("trial", run_seed, trial), system.randbits(64))


def _unfinished_note(games: Games) -> str:
    if not (unfinished := len(games.rows(Outcome.UNFINISHED))):
        return ""
    return (
        f"{unfinished:,} of its {count(len(games), 'game')} ended in an exception. Such a game is "
        "unfinished: it is neither won nor lost, and --resume plays it again."
    )


class Match:
    def __init__(
        self, match_runner: MatchRunner, traits: BotTraits, rules: Rules, settings: Settings
    ) -> None:
        self._match_runner = match_runner
        self._traits = traits
        self._rules = rules
        self._settings = settings
        self._way = PlayMode(Method.EACH if traits.independent else traits.method)
        self._reason = ""  # why it left the fastest way
        self._seeds: dict[int, Seeds] = {}

    def play(self) -> Played:
        """Play every secret, or the sample: once, or in many trials if the bot turns out random."""
        secrets = sample_of(self._rules, self._settings)
        while True:
            try:
                return self._match(secrets)
            except ShortcutFails as reason:
                self._slow_down(reason)

    def play_once(self, secrets: Indices, number: int, ordinary: bool = False) -> Trial:
        """Play these secrets under one trial's seed, with no audit."""
        if ordinary:
            self._way = self._way._replace(method=max(self._way.method, Method.REPLAY))
        while True:
            try:
                return self._play(Games.unplayed(secrets, number))
            except ShortcutFails as reason:
                self._slow_down(reason)

    def _slow_down(self, reason: ShortcutFails) -> None:
        self._way = slower(self._way, self._match_runner.observed)
        if not self._reason or self._way.method is Method.EACH:
            self._reason = str(reason)

    def _seeds_of(self, trial: int) -> Seeds:
        return self._seeds.setdefault(trial, seeds_of(self._settings.seed, trial))

    def _match(self, secrets: Indices) -> Played:
        first = self._play(Games.unplayed(secrets))
        if (tree := first.games) is None:
            return Played(certified=False)
        independent, observed = self._traits.independent, self._match_runner.observed
        in_one_tree = first_fork(self._rules, tree) is None
        random = (
            independent
            or not in_one_tree
            or self._seed_matters(first, tree)
            or observed.used_seed
            or observed.used_entropy
        )
        counted = [first]
        if random and not independent:
            counted = self._short_trials(first, secrets) or self._whole_trials(first, secrets)
        are_short = counted[0] is not first
        each = self._way.method is Method.EACH
        played = Played(
            [games for part in counted if part.games for games in short_trials.apart(part.games)],
            tree=tree if are_short else None,
            illegal=first.illegal,
            random=random,
            # Each short trial works out an opening anew, so their time says little of the bot's.
            cpu_seconds=sum(part.cpu_seconds for part in ([first] if are_short else counted)),
            failure=next((part.failure for part in counted if part.failure), None),
            log="".join(part.log for part in counted),
            independent=independent,
            method=self._way.method,
            repeatable=not (observed.used_entropy or (random and each)),
        )
        doubt = self._why_uncertified(played)
        played.certified = not doubt and in_one_tree
        notes = self._shortcut_note(), _unfinished_note(tree) or doubt
        played.notes = [note for note in notes if note]
        return played

    def _whole_trials(self, first: Trial, secrets: Indices) -> list[Trial]:
        trials = [first]
        while len(trials) < self._settings.whole_trials and not trials[-1].gave_up:
            trials.append(self._play(Games.unplayed(secrets, len(trials))))
        return trials

    def _short_trials(self, first: Trial, secrets: Indices) -> list[Trial]:
        """Play enough short trials for an interval. Return none if they don't suit this bot."""
        # A failure must count, and a bot that no seed controls may take its chances from the time.
        if self._settings.trials or first.failure or self._way.method is Method.EACH:
            return []
        planned = short_trials.planned(secrets, self._settings.seed)
        some = self._play(Games.joined(planned[: short_trials.TRIED_FIRST]))
        if not short_trials.are_affordable(some, first, self._settings.limits):
            return []
        rest = self._play(Games.joined(planned[short_trials.TRIED_FIRST :]))
        if rest.games and not rest.failure:
            self._check_trials_are_apart(rest.games)
        return [some, rest]

    def _check_trials_are_apart(self, games: Games) -> None:
        """Raise ShortcutFails if a library remembers a draw, which would make many trials one."""
        shared_a_process = self._way.method in _MORE_ORDINARY
        if shared_a_process and self._match_runner.starts_processes and not self._traits.trusted:
            before = games.take(np.unique(games.trials, return_index=True)[1][-_GAMES_CHECKED:])
            planned = Games.unplayed(before.secrets)
            planned.trials = before.trials
            again = self._play(planned, self._way._replace(method=Method.FRESH)).games
            if again and not again.same_as(before):
                raise ShortcutFails("keeps state from one trial to the next")

    def _seed_matters(self, trial: Trial, games: Games) -> bool:
        """Audit the first trial. Return whether another seed changes it, or raise ShortcutFails."""
        is_late = trial.seconds > (self._settings.limits.match_time or math.inf)
        # Being late is not enough: a trial that finished all the same gets a rank.
        if self._traits.trusted or (is_late and trial.gave_up):
            return False
        observed = self._match_runner.observed
        # A bot that was not seen to draw gets another seed, which tests for randomness as well.
        known = observed.used_seed or observed.used_entropy
        if not (difference := self._audit(trial, games, same_seed=known)):
            return False
        if self._way.method is Method.EACH:
            return True
        if known or (difference := self._audit(trial, games, same_seed=True)):
            raise ShortcutFails(f"{_SHOWS[self._way.method]} ({difference})")
        return True

    def _audit(self, trial: Trial, games: Games, same_seed: bool) -> str:
        """Return the first difference that playing again shows, or "" if there is none."""
        audit, way = self._match_runner.audit, self._way
        seeds = self._seeds_of(0 if same_seed else 1)
        observed, spread = self._match_runner.observed, spread_games(self._rules, games)
        seconds = max(trial.cpu_seconds * _SHARE_FOR_GAMES, _LEAST_SECONDS_FOR_GAMES)
        audits = []
        for order in filter(None, trial.reversed_orders):
            if way.method is Method.WALK and spread and not order[-1].depth:
                # A function that counts its moves, or times its game, is right only in a whole
                # game. So an order that ends with the opening goes on with some whole games.
                audits.append(Audit(order[:-1], spread, seconds))
            elif way.method >= Method.FRESH and not same_seed:
                audits.append(under_many_seeds(order))
            else:
                audits.append(Audit(order))
        if audits and way.method is Method.REPLAY and observed.games_were_apart:
            # Each game was ordinary play already. A few more show any chance that went unseen.
            audits = [Audit((), spread[:_GAMES_CHECKED], seconds)] if spread else []
        if difference := audit(games, way, seeds, audits):
            return difference
        # Neither order shows a failure that the shortcut causes, or a file that one game leaves
        # for all the others. For those, games are played with less taken for granted.
        suspects = self._first_failure(games)
        has_hidden_state = bool(self._reason) and way.method in (Method.FRESH, Method.ALONE)
        if has_hidden_state or (observed.may_read_what_it_wrote and not way.private):
            suspects += spread
        method = _MORE_ORDINARY.get(way.method, way.method)
        ordinary = PlayMode(method, tuple(observed.written.items()))
        seconds = max(seconds, _LEAST_SECONDS_IN_OWN_FOLDERS)
        return audit(games, ordinary, seeds, [Audit((), suspects, seconds)] if suspects else [])

    def _first_failure(self, games: Games) -> list[int]:
        """Return the first secret that was lost, unless that game was ordinary already."""
        lost = np.flatnonzero(~np.isin(games.outcomes, (Outcome.SOLVED, Outcome.SKIPPED)))[:1]
        # A process's first move is ordinary, except that a script may need its real input.
        at_once = not games.made.any() and (
            self._way.method is Method.WALK or games.outcomes[0] != Outcome.ERROR
        )
        is_ordinary = at_once or self._way.method not in _MORE_ORDINARY
        return [] if is_ordinary else list(games.secrets[lost].tolist())

    def _play(self, planned: Games, way: PlayMode | None = None) -> Trial:
        seeds = {trial: self._seeds_of(trial) for trial in np.unique(planned.trials).tolist()}
        trial, number = self._match_runner.play(planned, way or self._way, seeds), min(seeds)
        if (games := trial.games) is None:
            return trial
        if not np.array_equal(games.ids, planned.ids):
            raise AssertionError("The tasks of a trial lost or doubled a game.")
        if len(wrong := misreported(self._rules, games)):
            games.outcomes[wrong], games.guesses[wrong] = Outcome.ERROR, NOT_PLAYED
            message = "The referee rejects the reported games."
            trial.failure = Failure(Outcome.ERROR.label, message, trial=number)
            trial.reversed_orders = []
        if not trial.failure and len(games.rows(Outcome.SKIPPED)):
            message = "Its processes kept dying between moves."
            trial.failure = Failure(Outcome.ERROR.label, message, trial=number)
        games.guesses = games.guesses[:, : games.made.max()]
        return trial

    def _shortcut_note(self) -> str:
        if not self._reason:
            return ""
        folder = ", with a folder of its own for each" if self._way.private else ""
        return f"It {self._reason}, so it was played {_PLAYED_SO[self._way.method]}{folder}."

    def _why_uncertified(self, played: Played) -> str:
        # Short trials are played in a way in which each is one tree. A model's games need not be.
        for games in [] if played.tree or self._traits.is_model else played.trials:
            if fork := first_fork(self._rules, games):
                rows = (fork.row, fork.other_row)
                one, other = (self._rules.secrets[games.secrets.item(row)] for row in rows)
                remedy = (
                    "That is expected of an independent bot. It ranks"
                    if self._traits.independent
                    else "Take all randomness from game.rng, or seed it from ARENA_SEED, and keep "
                    "nothing between games. As it is, it ranks"
                )
                return (
                    f"Not certified: with the secrets {one} and {other}, the same answers met "
                    f"different guesses at move {fork.move + 1}. {remedy} only in the sandbox."
                )
        if not any(len(games.rows(Outcome.SOLVED)) for games in played.trials):
            return "Not certified, since it solved no game. Mend its first failure."
        return ""
