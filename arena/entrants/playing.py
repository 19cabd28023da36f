"""Playing an entrant as it was handed in: in its own dialect, and in the form that works."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from arena.engine.match import BotTraits, Match, sample_of
from arena.engine.played import Failure, Played, Trial
from arena.engine.settings import Settings
from arena.entrants import forbidden_imports, hidden_files
from arena.entrants.dialects.verdict import find_dialect, play_in_its_dialect
from arena.game.feedback import Indices
from arena.game.games import Games, Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot, BrokenBot, ScriptBot
from arena.runner.local import Executor
from arena.runner.match_runner import ExecutorMatchRunner
from arena.runner.tasks import PlayReport


def play_match(
    bot: Bot,
    rules: Rules,
    settings: Settings,
    workers: Executor,
    progress: Callable[[float], None] = lambda share: None,
    kept: Sequence[PlayReport] = (),
    keep: Callable[[PlayReport], None] = lambda game: None,
) -> Played:
    """Play one match. `progress` takes the share of it that is newly done.

    A model does not play its `kept` games again, and `keep` is given each new one as it ends.
    """
    secrets = sample_of(rules, settings)
    confinement = "cluster" if workers.is_remote else ""
    confinement = "sandbox" if settings.confines(bot.is_submission) else confinement

    def refused(problem: str) -> Played:
        failed = _unplayed(bot, problem, rules, secrets)
        assert failed.games is not None
        return Played([failed.games], certified=False, failure=failed.failure, log=failed.log)

    if problem := problem_with(bot, rules):
        played = refused(problem)
        if confinement:
            hidden_files.advise(played, bot, confinement)
        return played

    def play(entrant: Bot) -> Played:
        match_runner = ExecutorMatchRunner(
            entrant, rules, settings, workers, lambda n: progress(n / len(secrets)), kept, keep
        )
        played = Match(match_runner, _traits(entrant), rules, settings).play()
        if breach := forbidden_imports.breach(entrant, match_runner.observed):
            played = refused(breach)
        played.notes += forbidden_imports.notes_on(match_runner.observed)
        played.observed = match_runner.observed
        if confinement:
            hidden_files.advise(played, entrant, confinement)
        return played

    played = play_in_its_dialect(bot, rules, settings, workers, play, refused)
    if isinstance(bot, ScriptBot) and bot.otherwise and played.failure:
        other = play(bot.otherwise)
        if _solved(other) > _solved(played) and not other.failure:
            other.notes.append(f"Its function {bot.function} played, not the script.")
            other.observed.add(played.observed)
            return other
    return played


def play_games(
    bot: Bot, rules: Rules, settings: Settings, workers: Executor, secrets: Indices, trial: int = 0
) -> Trial:
    """Play these secrets once, with no audit. A single game is played the ordinary way."""
    if problem := problem_with(bot, rules):
        return _unplayed(bot, problem, rules, secrets)
    verdict = find_dialect(bot, rules, settings, workers)
    if verdict.misreads:
        return _unplayed(bot, verdict.cause, rules, secrets)
    if isinstance(bot, ScriptBot) and bot.otherwise and not verdict.solves_games:
        other = play_games(bot.otherwise, rules, settings, workers, secrets, trial)
        if not other.failure:
            return other
    bot = replace(bot, dialect=verdict.dialect or bot.dialect)
    match = Match(ExecutorMatchRunner(bot, rules, settings, workers), _traits(bot), rules, settings)
    played = match.play_once(secrets, trial, ordinary=len(secrets) == 1)
    verdict.explain(played.failure)
    return played


def _traits(bot: Bot) -> BotTraits:
    return BotTraits(bot.fastest_method, bot.is_trusted, bot.independent, bot.is_model)


def problem_with(bot: Bot, rules: Rules) -> str:
    """Return why the bot can't even start under these rules, if it can't."""
    if isinstance(bot, BrokenBot):
        return bot.problem
    spelt = bot.dialect.symbols
    if spelt and len(spelt) != len(rules.symbols):
        return f"Its symbols are {len(spelt)}, and these rules have {len(rules.symbols)}."
    if bot.dialect.needs_pegs and not rules.rule.gives_pairs:
        return f"Its reply tells bulls or cows, and {rules.rule.name} has none. Use {{answer}}."
    return ""


def _unplayed(bot: Bot, problem: str, rules: Rules, secrets: Indices) -> Trial:
    games = Games.unplayed(secrets)
    is_missing = isinstance(bot, BrokenBot) and bot.is_missing
    games.outcomes[:] = outcome = Outcome.MISSING if is_missing else Outcome.LOAD_ERROR
    secret = rules.secrets[secrets.item(0)]
    details, log = (bot.details, bot.log) if isinstance(bot, BrokenBot) else ("", "")
    failure = Failure(outcome.label, problem, secret, traceback=details)
    return Trial(games, failure, log=log)


def _solved(played: Played) -> int:
    return len(played.first_tree.rows(Outcome.SOLVED)) if played.trials else 0
