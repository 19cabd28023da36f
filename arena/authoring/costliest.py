"""The line of `arena test` that says where a working bot loses most."""

import shlex

from arena.analysis.trees import tree_of_match, why_no_tree
from arena.coach.regret import regret_of
from arena.report.coaching import loss_sentence, print_how_to_try
from arena.report.printing import say
from arena.report.progress import busy
from arena.store.results import Results
from arena.support.text import count

_SECONDS = 5


def print_costliest(results: Results, jobs: int) -> None:
    """Print where the run's only match loses most, if its games are one whole tree."""
    [row] = results.rows
    if why_no_tree(row):
        return
    rules, tree = results.rules[row.variant], tree_of_match(results, row)
    with busy("Comparing with perfect play..."):
        regret = regret_of(row.variant, rules, tree, _SECONDS, jobs)
    trial = " in its first trial" if row.random else ""
    if regret.optimum == regret.total:
        say(f"That is perfect play{trial}.")
    if not regret.positions:
        return
    if regret.optimum is not None:
        gap = count(regret.total - regret.optimum, "move")
        say(f"Over all secrets it takes {gap} more than perfect play{trial}.")
    found = "" if regret.proven else f" of those that {_SECONDS} seconds could judge"
    say(f"The costliest position{found}{trial}: {loss_sentence(regret.positions[0])}.")
    print_how_to_try(regret.positions[0])
    bot, variant = results.record.bots[row.strategy].source, results.record.variants[row.variant]
    # A submission is named with flags that `regret` doesn't take.
    if len(bot) == 1 and variant.source:
        seed = ["--seed", str(results.record.seed)] if results.record.seed else []
        command = shlex.join(["arena", "regret", *bot, "-v", variant.source, *seed])
        say(f"To see them all: {command}", "dim", wrap=False)
