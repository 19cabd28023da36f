"""One duel in the terminal, round by round and side by side."""

from arena.duels.duellists import Duellists, Unknown
from arena.duels.rounds import Hunt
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
    names, hunts = [shown[name] for name in pair], played.hunts[0]
    rounds = max(len(hunt.turns) for hunt in hunts)
    columns = {"round": [str(number + 1) for number in range(rounds)]}
    for at, (name, hunt) in enumerate(zip(names, hunts, strict=True)):
        blanks = [""] * (rounds - len(hunt.turns))
        columns[name + " " * (at + 1)] = [*map(wording.turn, hunt.turns), *blanks]
        columns["left" + " " * at] = [*(f"{left:,}" for left in hunt.left), *blanks]
    print_table(columns, left=[f"{names[0]} ", f"{names[1]}  "])
    for name, hunt in zip(names, hunts, strict=True):
        say(_ending(name, hunt, field.variant.rules.secrets))
    result = {1: f"{names[0]} wins.", 0.5: "A draw.", 0: f"{names[1]} wins."}
    say(result[played.points[0]], style="bold")
    say()


def _ending(name: str, hunt: Hunt, secrets: CodeList) -> str:
    if hunt.won:
        return f"{name} found {hunt.turns[-1].guess} in {count(len(hunt.turns), 'round')}."
    if hunt.forfeit:
        return f"{name} failed: {hunt.forfeit.message}"
    if hunt.maker_forfeit:
        return f"The codemaker that answers {name} failed: {hunt.maker_forfeit.message}"
    sought = "" if hunt.secret is None else f" {secrets[hunt.secret]}"
    return f"{name} was still looking for{sought or ' its secret'}."
