"""Arena beside alex1770/wordle on Wordle's original lists, which are in that project's folder.

Each is pinned to one core, and timed as a whole command with a warm cache.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import ARENA, expect, report, run, side_by_side, timed

SECRETS, GUESSES = "wordlist_orig_hidden", "wordlist_orig_all"
HEURISTICS = {"minimax": 8272, "expected-size": 8059, "entropy": 8020, "most-parts": 7949}
_RULES = """
[rules.wordle]
length = 5
repeats = true
feedback = "positions"
words = {words}
guess_words = {guess_words}
hard_mode = {hard_mode}
"""


class Mode(NamedTuple):
    name: str
    is_hard: bool
    ranking: str  # the peer's file of the best openings
    trees: dict[str, tuple[str, int, int]]  # by opening: its file, its most moves and its total


NORMAL = Mode(
    "normal", False, "normal.top105.proven", {"salet": ("salet.easy.origwords.tree", 6, 7920)}
)
HARD = Mode(
    "hard",
    True,
    "hard.top101.proven",
    {
        "salet": ("salet.hard.origwordlist.tree", 6, 8122),
        "palet": ("palet.hard.origwordlist.g5.tree", 5, 8206),
    },
)


def write_rules(peer: Path, mode: Mode, folder: Path) -> str:
    """Write the mode's rules, and return their name as a variant."""
    path = folder / f"{mode.name}.toml"
    words, guess_words = (json.dumps(str(peer / name)) for name in (SECRETS, GUESSES))
    hard_mode = json.dumps(mode.is_hard)
    path.write_text(_RULES.format(words=words, guess_words=guess_words, hard_mode=hard_mode))
    return f"{path}:wordle"


def prove(variant: str, openings: list[str], depth: int, total: int) -> float:
    flags = [word for opening in openings for word in ("--opening", opening)]
    command = [*ARENA, "solve", variant, *flags, "--depth", depth, "--jobs", 1, "--json"]
    solved = timed(command, one_core=True)
    expect((solved.json["total"], solved.json["proven"]), (total, True))
    return solved.seconds


def check_totals(peer: Path, mode: Mode, variant: str) -> None:
    for opening, (tree, depth, total) in mode.trees.items():
        expect(timed([*ARENA, "verify", peer / tree, "-v", variant, "--json"]).json["total"], total)
        prove(variant, [opening], depth, total)
        print(f"In {mode.name} mode Selby's tree from {opening} verifies, and {total} is proven.")
    if not mode.is_hard:
        played = run(*(word for name in HEURISTICS for word in ("-s", name)), "-v", variant)
        expect({row["strategy"]: row["total"] for row in played.json}, HEURISTICS)


def best_openings(peer: Path, mode: Mode, variant: str, count: int, rounds: int) -> None:
    """Both are given the same openings, in the same order."""
    ranked = [line.split() for line in (peer / mode.ranking).read_text().splitlines()[:count]]
    openings, total = [opening for opening, _ in ranked], int(ranked[0][1])

    def theirs() -> float:
        with tempfile.NamedTemporaryFile("w") as listed:
            print(*openings, sep="\n", file=listed, flush=True)
            flags = ["-a", GUESSES, "-h", SECRETS, "-c", 0.5, "-t", listed.name]
            solved = timed([peer / "wordle", *flags, *["-H"] * mode.is_hard], True, peer)
        expect(f"Best first guess score = {total}" in solved.out, True)
        return solved.seconds

    contenders = {"Arena": lambda: prove(variant, openings, 6, total), "alex1770/wordle": theirs}
    ours, peers = side_by_side(contenders, rounds)
    report(f"The best of {count} openings in {mode.name} mode, over the peer", ours / peers, 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="a checkout of alex1770/wordle, with its binary")
    parser.add_argument("--openings", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    peer = given.peer.absolute()
    with tempfile.TemporaryDirectory() as folder:
        for mode in (NORMAL, HARD):
            variant = write_rules(peer, mode, Path(folder))
            check_totals(peer, mode, variant)
            best_openings(peer, mode, variant, given.openings, given.rounds)


if __name__ == "__main__":
    main()
