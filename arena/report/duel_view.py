"""One duel in the terminal, round by round and side by side."""

from arena.duels.duellists import Duellists, Unknown
from arena.duels.rounds import LiveGame
from arena.engine.played import Matches
from arena.game.codes import CodeList
from arena.report import wording
from arena.report.printing import print_table, say
from arena.support.text import count
from arena.tournament.plan import Plan


def print_a_duel(plan: Plan, matches: Matches) -> None:
    """The first duel of the first two entrants, on the first variant."""
    field = Duellists(plan, plan.variants[0], matches)
    pair = field.names[:2]
    try:
        if len(pair) < 2:
            raise Unknown(f"fewer than two of them play {field.variant.name}.")
        if not field.can_start(*pair):
            raise Unknown(field.failed_makers(*pair))
        played = field.play(pair[0], pair[1], pairs=1)
    except Unknown as unknown:
        say(f"There is no duel to show: {unknown}")
        return
    shown = {bot.name: bot.student or bot.name for bot in plan.bots}
    names, games = [shown[name] for name in pair], played.games[0]
    rounds = max(len(game.turns) for game in games)
    columns = {"round": [str(number + 1) for number in range(rounds)]}
    for at, (name, game) in enumerate(zip(names, games, strict=True)):
        blanks = [""] * (rounds - len(game.turns))
        columns[name + " " * (at + 1)] = [*map(wording.turn, game.turns), *blanks]
        columns["left" + " " * at] = [*(f"{left:,}" for left in game.left), *blanks]
    print_table(columns, left=[f"{names[0]} ", f"{names[1]}  "])
    for name, game in zip(names, games, strict=True):
        say(_ending(name, game, field.variant.rules.secrets))
    result = {1: f"{names[0]} wins.", 0.5: "A draw.", 0: f"{names[1]} wins."}
    say(result[played.points[0]], style="bold")
    say()


def _ending(name: str, game: LiveGame, secrets: CodeList) -> str:
    if game.won:
        return f"{name} found {game.turns[-1].guess} in {count(len(game.turns), 'round')}."
    if game.forfeit:
        return f"{name} failed: {game.forfeit.message}"
    if game.maker_forfeit:
        return f"The codemaker that answers {name} failed: {game.maker_forfeit.message}"
    sought = "" if game.secret is None else f" {secrets[game.secret]}"
    return f"{name} was still looking for{sought or ' its secret'}."
