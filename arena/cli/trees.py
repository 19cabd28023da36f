"""`arena verify` and `arena export`: the commands that deal in tree files."""

import json as json_module
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from arena.analysis.trees import tree_of_match
from arena.api.runs import load
from arena.api.solving import starting_position
from arena.cli import options
from arena.cli.solving import After, FormatOption
from arena.game.tree_formats import tree_text, write_tree
from arena.game.trees import TreeError, read_tree
from arena.game.turns import history_text
from arena.report.printing import say
from arena.report.solution import print_figures
from arena.support.errors import InputError
from arena.support.names import choose
from arena.tournament.project import default_variants


def verify(
    file: Annotated[Path, Argument(help="A tree file: Arena's, Irving's or alex1770/wordle's.")],
    variant: options.VariantOption = None,
    after: After = None,
    json: options.Json = False,
) -> None:
    """Re-score a tree file: every secret, every guess, one answer to each history.

    Example: arena verify best.tree -v mastermind
    """
    name, game = starting_position(variant or default_variants()[0], after or ())
    try:
        tree = read_tree(file, game)
    except TreeError as error:
        say(str(error), stderr=True, wrap=False)
        raise Exit(1) from None
    if json:
        total, histogram = int(tree.moves.sum()), tree.histogram()
        print(json_module.dumps({"total": total, "worst": tree.width, "histogram": histogram}))
    else:
        start = f" after {history_text(game.history)}" if after else ""
        say(f"{file} is a whole, legal strategy for {name}{start}.")
        print_figures(tree.histogram())


def export(
    strategy: Annotated[str, Argument(help="A strategy of the run.")],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the tree here. Default: print it.")
    ] = None,
    kind: FormatOption = None,
    variant: Annotated[
        str | None, Option("--variant", "-v", help="Needed if the run has several.")
    ] = None,
    run: Annotated[Path | None, Option(help="A run folder. Default: the newest.")] = None,
    trial: options.TrialOption = 0,
) -> None:
    """Write a certified match of a stored run as a tree file, or as Irving, JSON or DOT.

    Example: arena export entropy -v moo --out entropy.tree
    """
    results = load(run)
    played = results.record.variants
    if variant is None and len(played) > 1:
        raise InputError(f"The run has several variants. Give -v one of: {', '.join(played)}.")
    variant = choose(variant or next(iter(played)), played, "variant in the run named")
    strategy = results.find(strategy)
    [row] = (row for row in results.board(variant) if row.strategy == strategy)
    rules, tree = results.rules[variant], tree_of_match(results, row, trial)
    if out:
        write_tree(out, rules, tree, kind=kind)
        say(f"Wrote {out}", wrap=False)
    else:
        print(tree_text(rules, tree, kind or "tree"), end="")
