"""What the terminal shows after a game."""

from collections.abc import Sequence

from arena.coach.moves import judged_game
from arena.game.feedback import Code, Turn
from arena.game.review import review
from arena.game.rules import Rules
from arena.play.bots import SLOW_BOT, bundled_bench, lineup
from arena.play.contest import MOST_TO_WEIGH, BotGame
from arena.play.language import Language
from arena.report.printing import print_table, say
from arena.report.progress import busy
from arena.support.cores import job_count
from arena.tournament.variants import Variant

# A bot that needs longer for one game is listed as unfinished.
_PATIENCE_SECONDS = 30
_COST_SECONDS = 4


def print_failure(words: Language, game: BotGame) -> None:
    say(words("game.failed", bot=game.name, why=game.failure), "red")


def print_review(
    words: Language, title: str, rules: Rules, turns: Sequence[Turn], secret: Code | None
) -> None:
    """Print what each guess eliminated, and any earlier answer that it contradicted."""
    if not (steps := list(review(rules, turns, secret))):
        return
    say()
    say(title, "bold")
    columns = {
        words("column.move"): [str(move + 1) for move in range(len(steps))],
        words("column.guess"): [words.turn(rules, step.turn) for step in steps],
        words("column.eliminated"): [words.number(step.eliminated) for step in steps],
        words("column.left"): [words.number(step.left) for step in steps],
        "": [
            words("review.contradicts", move=s.contradicts) if s.contradicts else "" for s in steps
        ],
    }
    print_table(columns, left=[words("column.guess"), ""])


def print_costs(words: Language, rules: Rules, turns: Sequence[Turn]) -> None:
    """Print what each guess cost against perfect play, where a few seconds can settle that."""
    if not turns or rules.guess_count > MOST_TO_WEIGH:
        return
    with busy(words("review.working")):
        moves = judged_game(rules, turns, _COST_SECONDS, job_count(None))
    say()
    say(words("review.costs"), "bold")
    columns = {
        words("column.move"): [str(move + 1) for move in range(len(turns))],
        words("column.played"): [turn.guess for turn in turns],
        words("column.cost"): [_cost_text(words, move.loss) for move in moves],
        words("column.best"): [(move.best or "") if move.loss else "" for move in moves],
    }
    print_table(columns, left=[words("column.played"), words("column.best")])
    if any(move.loss is None for move in moves):
        say(words("review.unknown-cost"), "dim")


def _cost_text(words: Language, cost: float | None) -> str:
    if cost is None:
        return "?"
    if not cost:
        return "0"
    return f"+{words.number(cost)}" if cost >= 0.01 else f"<{words.number(0.01)}"


def print_bots(words: Language, variant: Variant, secret: Code, trial: int) -> None:
    """Print each quick bundled bot's game on the secret, the shortest first."""
    say()
    say(words("review.bots", secret=secret), "bold")
    names = [name for name in lineup(variant.rules) if name != SLOW_BOT]
    with bundled_bench(match_time=_PATIENCE_SECONDS) as bench:
        games = [bench.play(name, variant, secret, trial) for name in names]
    games.sort(key=lambda game: (game.failure is not None, len(game.guesses)))
    unfinished = words("review.unfinished")
    columns = {
        words("column.bot"): [game.name for game in games],
        words("column.moves"): ["-" if game.failure else str(len(game.guesses)) for game in games],
        words("column.guesses"): [unfinished if g.failure else " ".join(g.guesses) for g in games],
    }
    print_table(columns, left=[words("column.bot"), words("column.guesses")])
