"""Two more ways to see one game: as a run stored it, and under the debugger."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from arena.api.evaluation import seeded
from arena.engine.agent import IllegalGuess
from arena.engine.in_process import GameAgent, Raised
from arena.engine.match import seeds_of
from arena.engine.played import Failure
from arena.engine.seeds import generators
from arena.engine.walk import out_of_moves
from arena.game.feedback import Code
from arena.game.referee import as_secret, scored
from arena.game.rules import Rules
from arena.runner.bot import Bot, BrokenBot, FileBot
from arena.runner.worker import loading, modules
from arena.runner.worker.errors import failure_of
from arena.store import folder as run_folder
from arena.support.errors import InputError
from arena.support.names import choose
from arena.tournament.plan import Plan
from arena.tournament.single import SingleGame, the_only_bot


def stored_game(
    folder: Path, bot: str, variant: str | None, secret: str, trial: int
) -> tuple[str, Rules, SingleGame]:
    results = run_folder.read(folder)
    played = list(results.rules)
    if variant is None and len(played) > 1:
        raise InputError(f"The run has several variants. Give -v one of: {', '.join(played)}.")
    variant = choose(variant or played[0], played, "variant in the run named")
    named = {it.source[0]: name for name, it in results.record.bots.items() if it.source}
    strategy, rules = named.get(bot) or results.find(bot), results.rules[variant]
    [row] = (row for row in results.board(variant) if row.strategy == strategy)
    code = as_secret(rules, secret)
    wanted = {"strategy": strategy, "variant": variant, "secret": code}
    games = (results.scan if trial else results.trees).filter(**wanted, trial=trial).collect()
    if games.is_empty():
        trials = results.scan.filter(**wanted).collect()["trial"].cast(str).to_list()
        raise InputError(
            f"The run has no game of {row.name} with the secret {code} in trial {trial}. "
            + (f"Try --trial {' or '.join(trials[:3])}." if trials else "It did not play that one.")
        )
    game = games.row(0, named=True)
    outcome, guesses = game["outcome"], game["guesses"]
    illegal = [(each["move"], each["guess"]) for each in game["illegal"]]
    illegal += [(None, "")] * (game["moves"] - len(guesses) - len(illegal))
    failure = None
    if row.error and (row.error.secret, row.error.trial) == (code, trial):
        failure = Failure(**row.error.model_dump())
    elif outcome != "solved":
        failure = Failure(outcome, "The run keeps the cause of its first failure only.")
    return row.name, rules, SingleGame(scored(rules, code, guesses), failure, "", illegal)


def game_in_process(plan: Plan, secret: Code, trial: int) -> SingleGame:
    """Play one game here. An exception opens the debugger, if a person is at the keyboard."""
    name, bot, (variant, rules, _) = the_only_bot(plan), plan.bots[0], plan.variants[0]
    if bot.talks:
        raise InputError(
            f"--pdb is for Python functions, and {name} needs its standard input for the answers."
        )
    if isinstance(bot, BrokenBot):
        return SingleGame([], Failure("load-error", bot.problem, traceback=bot.details), bot.log)

    def load() -> Callable[..., Any]:
        found = loading.load(bot, rules)
        if found.supports and not found.supports(rules):
            raise InputError(f"{name} does not support {variant}.")
        return functools.partial(loading.respelt(found, bot.dialect.symbols, rules), **bot.params)

    limit = plan.settings.limits.moves
    agent = GameAgent(load, bot.takes_ask, rules, limit, Raised(), bot.independent)
    with _in_its_folder(bot), seeded():
        generators.begin(seeds_of(plan.settings.seed, trial))
        game = agent.game(secret)
    moves = list(game.moves.values())
    turns = scored(rules, secret, [move for move in moves if isinstance(move, str)])
    if isinstance(error := moves[-1], InputError):
        raise error
    if isinstance(error, Exception):
        if sys.stdin.isatty() and not isinstance(error, IllegalGuess):
            import pdb

            pdb.post_mortem(error.__traceback__)
        outcome, message, traceback = failure_of(error)
        return SingleGame(turns, Failure(outcome, message, traceback=traceback), "", game.illegal)
    failure = None if moves[-1] == secret else Failure("move-limit", out_of_moves(limit).message)
    return SingleGame(turns, failure, "", game.illegal)


@contextlib.contextmanager
def _in_its_folder(bot: Bot) -> Iterator[None]:
    path, arguments = sys.path[:], sys.argv
    with contextlib.chdir(bot.folder or Path.cwd()):
        if isinstance(bot, FileBot):
            modules.code_of.cache_clear()
            modules.enter_folder(str(bot.path), bot.package, bot.root)
        try:
            yield
        finally:
            sys.path[:], sys.argv = path, arguments
