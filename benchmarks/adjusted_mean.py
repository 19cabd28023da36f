"""A simulation of the adjusted mean: its bias, how often its interval holds, and the games saved.

A player is a population of games: some trees, each played on every secret. Its true mean is then a
plain count. Samples are drawn from it evenly, and summed up as `arena review` does.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

import arena
from arena import Game, toolkit
from arena.reviewing.summary import summarize
from benchmarks.timing import report

Player = Callable[[Game, random.Random], str]
SIZES = (10, 25, 50, 150)


def entropy(game: Game, rng: random.Random) -> str:
    return toolkit.best_guess(game, toolkit.lost_information)


def random_candidate(game: Game, rng: random.Random) -> str:
    return rng.choice(game.candidates)


def with_slips(player: Player, share: float) -> Player:
    """Return the player, but with this share of its guesses drawn from all legal ones."""
    return lambda game, rng: (
        rng.choice(game.rules.legal_guesses) if rng.random() < share else player(game, rng)
    )


PLAYERS: dict[str, Player] = {
    "a random candidate": random_candidate,
    "entropy": entropy,
    "entropy, with 2% random guesses": with_slips(entropy, 0.02),
    "a random candidate, with 30% random guesses": with_slips(random_candidate, 0.3),
}


def games_of_a_tree(game: Game, player: Player, rng: random.Random) -> Iterator[list[str]]:
    guess = player(game, rng)
    if guess in game.candidates:
        yield [guess]
    for after in toolkit.split(game, guess).values():
        yield from ([guess, *rest] for rest in games_of_a_tree(after, player, rng))


def simulate(name: str, variant: str, trees: int, repeats: int) -> None:
    start, rng = Game(arena.variant(variant)), random.Random(0)
    lines = [line for _ in range(trees) for line in games_of_a_tree(start, PLAYERS[name], rng)]
    true_mean = sum(map(len, lines)) / len(lines)
    with tempfile.TemporaryDirectory() as folder:
        rows = ({"player": name, "secret": line[-1], "guesses": line} for line in lines)
        (file := Path(folder, "games.jsonl")).write_text("\n".join(map(json.dumps, rows)))
        population = arena.review(file, variant)
    print(f"{name}: true mean {true_mean:.4f}")
    print(
        f"  bias, over the whole population: {(population[0].adjusted_mean or 0) - true_mean:.1e}"
    )
    ratio = population.games.select(pl.col("moves").var() / pl.col("loss").var()).item()
    report("  times fewer games for the same error", ratio)
    for size in SIZES:
        number = pl.int_range(pl.len())
        drawn = population.games.sample(repeats * size, with_replacement=True, seed=size)
        drawn = drawn.with_columns(player=(number // size).cast(str), draw=number.cast(str))
        samples = pl.DataFrame(summarize(drawn))
        error = samples["adjusted_mean"] - true_mean
        held = 100 * int((error.abs() <= samples["adjusted_ci95"]).sum()) / repeats
        what = f"  {size} games (mean error {error.sum() / repeats:+.4f}), held in 100"
        report(what, held, at_least=92)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", default="mastermind")
    parser.add_argument("--trees", type=int, default=30)
    parser.add_argument("--repeats", type=int, default=1000)
    arguments = parser.parse_args()
    for name in PLAYERS:
        simulate(name, arguments.variant, arguments.trees, arguments.repeats)


if __name__ == "__main__":
    main()
