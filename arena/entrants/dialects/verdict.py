"""Playing a program in the dialect that the search found, or saying why there is none."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass, replace

from arena.engine.played import Failure, Played
from arena.engine.settings import Settings
from arena.entrants.dialects import diagnosis, peg_names
from arena.entrants.dialects.places import top_of_a_ranking
from arena.entrants.dialects.search import Attempt, Search
from arena.entrants.dialects.trial_games import Launcher, OutOfLaunches, ignores_its_answers
from arena.game.games import Games, Outcome
from arena.game.rules import Rules
from arena.runner.bot import Bot
from arena.runner.dialect import GUESS, Dialect, as_toml
from arena.runner.local import Executor
from arena.support.text import count

# What a wrong dialect can lead to.
_MISUNDERSTOOD = ("illegal", "error", "move-limit", "timeout")
_MOST_REPLAYS = 3
_LOST_GAMES_STUDIED = 4  # before each of those
_GAMES_COMPARED = 50


@dataclass(frozen=True)
class Verdict:
    """What the trial games showed."""

    dialect: Dialect | None = None  # one that plays better than that which was given
    solves_games: bool = True
    doubt: str = ""  # why the dialect may be wrong
    cause: str = ""  # why it can't play, which a failure in the wrong dialect would hide
    misreads: bool = False  # the standard dialect counts codes that are no guesses

    def explain(self, failure: Failure | None) -> None:
        if failure and self.cause:
            failure.message = self.cause


def find_dialect(bot: Bot, rules: Rules, settings: Settings, workers: Executor) -> Verdict:
    """Return the verdict on a bot that has not played yet."""
    if not _may_search(bot):
        return Verdict()
    return _verdict(Search(Launcher(bot, rules, settings, workers)))


def play_in_its_dialect(
    bot: Bot,
    rules: Rules,
    settings: Settings,
    workers: Executor,
    play: Callable[[Bot], Played],
    refuse: Callable[[str], Played],
) -> Played:
    """Play the bot as it was entered, and again if it turns out to have another dialect."""
    played = play(bot)
    if _may_search(bot) and played.trials:
        search = Search(Launcher(bot, rules, settings, workers))
        solved = _some_solved_games(played.trials[0], rules)
        # The games of an independent bot may cost money.
        misreads = not bot.independent and _lists_codes(search, solved)
        has_failed = played.failure and played.failure.outcome in _MISUNDERSTOOD
        if misreads or has_failed or ignores_its_answers(solved):
            verdict = _verdict(search, misreads)
            if verdict.dialect:
                played = _play_and_learn(search, verdict, play)
            elif verdict.misreads:
                return refuse(verdict.cause)
            verdict.explain(played.failure)
    if bot.talks and played.failure and played.failure.outcome in _MISUNDERSTOOD:
        cows = diagnosis.other_cows(rules, played.trials[0])
        played.failure.message = f"{played.failure.message} {cows}".rstrip()
    return played


def _may_search(bot: Bot) -> bool:
    return bot.talks and bot.dialect.is_standard and os.name == "posix"


def _some_solved_games(games: Games, rules: Rules) -> list[list[str]]:
    """Return the guesses of the longest game, and of a spread of the others."""
    rows = games.rows(Outcome.SOLVED)
    rows = rows[games.moves[rows].argsort()[::-1]][:: len(rows) // _GAMES_COMPARED + 1]
    return [games.codes(rules, row) for row in rows.tolist()]


def _lists_codes(search: Search, solved: list[list[str]]) -> bool:
    """If a list was read as guesses, the longest game has some of it."""
    return bool(solved) and search.lists_bare_codes(max(solved, key=len)[-1])


def _play_and_learn(search: Search, verdict: Verdict, play: Callable[[Bot], Played]) -> Played:
    """Play again if the games that it lost hold their guesses in phrases that no trial showed."""
    dialect, bot = verdict.dialect, search.launcher.bot
    assert dialect
    played = play(replace(bot, dialect=dialect))
    for _ in range(_MOST_REPLAYS):
        if not played.trials or not (lost := _stuck_secrets(played.trials[0])):
            break
        search.learn_from(lost)
        if (learnt := _found(search).dialect) is None or learnt == dialect:
            break
        dialect, played = learnt, play(replace(bot, dialect=learnt))
    played.dialect = dialect.keys()
    keys = "; ".join(as_toml(played.dialect))
    played.notes.insert(0, f"Its dialect was found by trial: {keys}. {verdict.doubt}".rstrip())
    return played


def _stuck_secrets(games: Games) -> list[int]:
    rows = games.rows(Outcome.ERROR)
    secrets: list[int] = games.secrets[rows[:: len(rows) // _LOST_GAMES_STUDIED + 1]].tolist()
    return secrets


def _verdict(search: Search, misreads: bool = False) -> Verdict:
    launcher, given = search.launcher, search.launcher.bot.dialect
    with contextlib.suppress(OutOfLaunches):
        first = launcher.launch(given)
        if first.outcome is Outcome.LOAD_ERROR:
            return Verdict(solves_games=False)
        if first.guesses:
            solved_games = [game.guesses for game in launcher.all_games(given) if game.solved]
            misreads = misreads or _lists_codes(search, solved_games)
            is_understood = not misreads and not ignores_its_answers(solved_games)
            if is_understood and len(solved_games) == len(launcher.secrets):
                return Verdict()
    search.run()
    best, standard = search.best, launcher.merit(given)
    if standard.solved and not misreads and not (best and search.merit(best) > standard):
        return Verdict()
    if best and launcher.is_credible(best.dialect):
        verdict = _found(search)
        return replace(verdict, misreads=misreads and not verdict.dialect)
    cause = diagnosis.LISTS_CODES if misreads else diagnosis.no_dialect(search)
    return Verdict(solves_games=False, cause=cause, misreads=misreads)


def _found(search: Search) -> Verdict:
    best, games = search.best, len(search.launcher.secrets)
    assert best
    if offer := _offer(search, best):
        return Verdict(None, solves_games=False, cause=offer)
    merit, doubt = search.merit(best), ""
    others = {search.merit(each) for each in search.attempts if each.reply != best.reply}
    if merit.solved < games:  # a program with a bug loses some games in the right dialect too
        doubt = (
            f"It solved only {merit.solved} of {count(games, 'trial game')}, so it may be wrong."
        )
    elif best.reading.guess_at:
        doubt = "It ranks several codes, and the first was taken for its guess."
    elif search.was_cut_short:
        doubt = "The search was cut short, so a better one may have been missed."
    elif any(other.solved == games and other != merit for other in others):
        doubt = "Another reply solved the trial games too, in more moves, so check this one."
    return Verdict(best.dialect, doubt=doubt)


def _offer(search: Search, best: Attempt) -> str:
    """Return the TOML for a dialect that only the program's author can vouch for, or nothing."""
    bot, dialect = search.launcher.bot, best.dialect
    solved = [game for game in search.launcher.games(dialect) if game.solved]
    if dialect.guess_pattern:
        return diagnosis.offer(bot, "print its guess over several lines", dialect)
    if dialect.symbols != bot.dialect.symbols and (
        peg_names.has_names(dialect) or not dialect.guess_in
    ):
        return diagnosis.offer_names(search)
    if any(game.repeats_a_guess for game in solved):
        return diagnosis.offer(bot, "make the same guess twice running", dialect)
    first_turn = search.reader.turns(dialect, solved[0])[0]
    top = top_of_a_ranking(first_turn.text, search.reader.finder(dialect))
    if dialect.guess_at and top != first_turn.guess:
        return diagnosis.offer(bot, "list several codes, and mean the first", dialect)
    if GUESS not in best.reply:
        return ""
    # One that is told the guess solves its games whichever codes Arena takes for its guesses.
    if not any(search.reader.announces_its_opening(dialect, game) for game in solved):
        habit = f"make no first guess, so {first_turn.guess} was taken from its prompt"
        return diagnosis.offer(bot, habit, dialect)
    if any(search.reader.shows_several(dialect, game) for game in solved):
        return diagnosis.offer(bot, "suggest several codes, and ask which", dialect)
    return ""
