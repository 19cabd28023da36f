"""One bot on one variant: its trials, played the fastest way that the audit bears out.

A score is what the bot gets in ordinary play. The match starts with the best shortcut for the bot's
form, and whenever a replay or the audit shows a difference, starts again in the next slower way.
"""

import secrets as system
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from arena.engine.agent import ShortcutFails
from arena.engine.audit import games_to_audit
from arena.engine.played import Failure, Played, Trial
from arena.engine.seeds import derived_seed
from arena.engine.settings import Settings
from arena.engine.ways import Audit, Audited, Method, Observed, PlayMode, Seeds, slower
from arena.game.certify import first_fork, misreported
from arena.game.feedback import Indices
from arena.game.games import NOT_PLAYED, Games, Outcome
from arena.game.rules import Rules

_AUDIT_SHARE = 0.2
_DOUBTFUL_SECONDS = 2
_PARTLY_AUDITED = (
    "One of its games could affect another, through a variable, a file or the clock. The audit had "
    "time to play {:,} of {:,} again, and those went the same; the others are unchecked."
)
# The other ways are audited by playing in the same way again.
_AUDITED_BY = {Method.WALK: Method.REPLAY, Method.REPLAY: Method.FRESH}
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

    def play(self, secrets: Indices, way: PlayMode, seeds: Seeds) -> Trial:
        """Raises ShortcutFails."""

    def audit(self, games: Games, way: PlayMode, seeds: Seeds, audit: Audit) -> Audited:
        """Play the first of these games again, in this way, until one goes otherwise."""

    @property
    def observed(self) -> Observed:
        """In all play so far."""


@dataclass(frozen=True)
class BotTraits:
    """What is known of a bot before it plays."""

    method: Method  # the fastest for its form
    trusted: bool = False  # it need not be audited
    independent: bool = False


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
        self._doubt = ""  # what the audit left open

    def play(self) -> Played:
        """Every secret, or the sample: once, or for every trial if the bot turns out random."""
        secrets = sample_of(self._rules, self._settings)
        while True:
            try:
                return self._trials(secrets)
            except ShortcutFails as reason:
                self._slow_down(reason)

    def play_once(self, secrets: Indices, number: int, ordinary: bool = False) -> Trial:
        """These secrets under one trial's seed, with no audit."""
        if ordinary:
            self._way = self._way._replace(method=max(self._way.method, Method.REPLAY))
        while True:
            try:
                return self._trial(secrets, number, seeds_of(self._settings.seed, number))
            except ShortcutFails as reason:
                self._slow_down(reason)

    def _slow_down(self, reason: ShortcutFails) -> None:
        self._way, self._doubt = slower(self._way, self._match_runner.observed), ""
        if not self._reason or self._way.method is Method.EACH:
            self._reason = str(reason)

    def _trials(self, secrets: Indices) -> Played:
        seeds = seeds_of(self._settings.seed, 0)
        trials = [first := self._trial(secrets, 0, seeds)]
        if first.games is None:
            return Played(certified=False)
        independent = self._traits.independent
        seed_matters = not independent and self._audit(first, first.games, seeds)
        observed = self._match_runner.observed
        in_one_tree = first_fork(self._rules, first.games) is None
        random = seed_matters or observed.used_seed or observed.used_entropy or not in_one_tree
        while random and not independent and len(trials) < self._settings.trials:
            if trials[-1].gave_up:
                break
            seeds = seeds_of(self._settings.seed, len(trials))
            trials.append(self._trial(secrets, len(trials), seeds))
        each = self._way.method is Method.EACH
        played = Played(
            [trial.games for trial in trials if trial.games is not None],
            random=random or independent,
            cpu_seconds=sum(trial.cpu_seconds for trial in trials),
            failure=next((trial.failure for trial in trials if trial.failure), None),
            log="".join(trial.log for trial in trials),
            independent=independent,
            method=self._way.method,
            repeatable=not (observed.used_entropy or independent or (random and each)),
        )
        doubt = self._why_uncertified(played)
        played.certified = not doubt
        played.notes = [note for note in (self._shortcut_note(), self._doubt, doubt) if note]
        return played

    def _audit(self, trial: Trial, games: Games, seeds: Seeds) -> bool:
        """Returns whether another seed gives other games. Raises ShortcutFails."""
        if self._traits.trusted or trial.is_ordinary:
            return False
        match_runner, observed = self._match_runner, self._match_runner.observed
        method = _AUDITED_BY.get(self._way.method, self._way.method)
        way = PlayMode(method, tuple(observed.written.items()))
        # Games can reach one another through variables, clocks and files, so look longer at those.
        walked = self._way.method is Method.WALK
        may_carry_over = walked and (observed.changed_itself or observed.read_time)
        seconds = trial.seconds * (1 if trial.shared_something else _AUDIT_SHARE)
        doubtful = trial.shared_something or may_carry_over
        audit = Audit(seconds + (_DOUBTFUL_SECONDS if doubtful else 0), doubtful)
        chosen = games_to_audit(self._rules, games)
        # A bot that was not seen to draw gets another seed, which tests for randomness as well.
        known = observed.used_seed or observed.used_entropy
        other = seeds if known else seeds_of(self._settings.seed, 1)
        audited, difference = match_runner.audit(chosen, way, other, audit)
        if not difference:
            if doubtful and audited < len(chosen):
                self._doubt = _PARTLY_AUDITED.format(audited, len(chosen))
            return False
        if method is Method.EACH:
            return True
        if known or (difference := match_runner.audit(chosen, way, seeds, audit).difference):
            raise ShortcutFails(f"{_SHOWS[self._way.method]} ({difference})")
        return True

    def _trial(self, secrets: Indices, number: int, seeds: Seeds) -> Trial:
        trial = self._match_runner.play(secrets, self._way, seeds)
        if (games := trial.games) is None:
            return trial
        if not np.array_equal(games.secrets, secrets):
            raise AssertionError("The tasks of a trial lost or doubled a game.")
        if len(wrong := misreported(self._rules, games)):
            games.outcomes[wrong], games.guesses[wrong] = Outcome.ERROR, NOT_PLAYED
            trial.failure = Failure(Outcome.ERROR.label, "The referee rejects the reported games.")
        if not trial.failure and len(games.rows(Outcome.SKIPPED)):
            trial.failure = Failure(Outcome.ERROR.label, "Its processes kept dying between moves.")
        games.guesses = games.guesses[:, : games.made.max()]
        if trial.failure:
            trial.failure = replace(trial.failure, trial=number)
        return trial

    def _shortcut_note(self) -> str:
        if not self._reason:
            return ""
        folder = ", with a folder of its own for each" if self._way.private else ""
        return f"It {self._reason}, so it was played {_PLAYED_SO[self._way.method]}{folder}."

    def _why_uncertified(self, played: Played) -> str:
        for games in played.trials:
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
                    f"different guesses at move {fork.move + 1}. {remedy} only with --sandbox."
                )
        if not any(len(games.rows(Outcome.SOLVED)) for games in played.trials):
            return "Not certified, since it solved no game. Mend its first failure."
        return ""
