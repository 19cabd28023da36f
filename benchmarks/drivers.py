"""What each way of writing a bot costs."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import arena
from arena import Game
from arena.toolkit import best_guess, lost_information, split
from benchmarks.timing import expect, report, run, side_by_side

MINIMAX = """
from collections import Counter
from arena import strategy

def choose(rules, codes):
    def cost(guess):
        return max(Counter(rules.score(code, guess) for code in codes).values()), guess not in codes
    return codes[0] if len(codes) == 1 else min(rules.secrets, key=cost)

@strategy
def as_function(game):
    return choose(game.rules, list(game.candidates))

@strategy
def with_ask(game, ask):
    while True:
        ask(choose(game.rules, list(game.candidates)))
"""

FIRST_FIT = r"""
#include <stdio.h>
int main(void) {
    int asked[16], answers[16], turns = 0, bulls, cows;
    for (int code = 123; code < 10000; code++) {
        int d[4] = {code / 1000, code / 100 % 10, code / 10 % 10, code % 10};
        int digits = 1 << d[0] | 1 << d[1] | 1 << d[2] | 1 << d[3];
        int fits = __builtin_popcount(digits) == 4;
        for (int turn = 0; fits && turn < turns; turn++) {
            int answer = 0;
            for (int place = 3, rest = asked[turn]; place >= 0; place--, rest /= 10)
                answer += rest % 10 == d[place] ? 10 : digits >> rest % 10 & 1;
            fits = answer == answers[turn];
        }
        if (!fits) continue;
        printf("%04d\n", code), fflush(stdout);
        if (scanf("%d %d", &bulls, &cows) != 2 || bulls == 4) return 0;
        asked[turns] = code, answers[turns++] = 10 * bulls + cows;
    }
}
"""

CUBES = """
from arena import strategy
from arena.toolkit import best_guess

@strategy
def cubes(game):
    return best_guess(game, lambda sizes: (sizes**3).sum(axis=1))
"""


FIRST_CANDIDATE = {
    "function": """
from arena import strategy

@strategy
def bot(game):
    return game.candidates[0]
""",
    "ask": """
from arena import strategy

@strategy
def bot(game, ask):
    while True:
        ask(game.candidates[0])
""",
    "script": """
from itertools import permutations

def score(secret, guess):
    bulls = sum(a == b for a, b in zip(secret, guess))
    return bulls, len(set(secret) & set(guess)) - bulls

codes = ["".join(code) for code in permutations("0123456789", 4)]
while True:
    guess = codes[0]
    print(guess)
    answer = tuple(map(int, input().split()))
    if answer[0] == 4:
        break
    codes = [code for code in codes if score(code, guess) == answer]
""",
    # The worst case: every game needs a new process, since its state outlives a reload.
    "state in a library": """
import os
from arena import strategy

@strategy
def bot(game):
    os.turn = getattr(os, "turn", 0) + 1
    return game.candidates[0 if os.turn == len(game.history) + 1 else -1]
""",
}


def forms(folder: Path) -> None:
    def play(name: str) -> float:
        played = run("-s", folder / f"{name}.py", "-v", "moo", "--jobs", 2)
        expect(played.json[0]["total"], 28024)
        return played.seconds

    for name, source in FIRST_CANDIDATE.items():
        (folder / f"{name}.py").write_text(source)
    function, *others = side_by_side({name: partial(play, name) for name in FIRST_CANDIDATE})
    for name, seconds, target in zip(
        list(FIRST_CANDIDATE)[1:], others, (None, 5, None), strict=True
    ):
        report(f"The first candidate on moo, {name} over function", seconds / function, target)


def in_process(folder: Path) -> None:
    def recursion(bot: Callable[[Game], str], game: Game) -> int:
        parts = split(game, bot(game)).values()
        return len(game.candidates) + sum(recursion(bot, part) for part in parts)

    def seconds(score: Callable[[], int], total: int) -> float:
        started = time.perf_counter()
        expect(score(), total)
        return time.perf_counter() - started

    bots: dict[str, tuple[Callable[[Game], str], int]] = {
        "the first candidate": (lambda game: game.candidates[0], 28024),
        "entropy": (lambda game: best_guess(game, lost_information), 26424),
    }
    for name, (bot, total) in bots.items():
        ways = {
            "recursion": partial(recursion, bot, Game(arena.variant("moo"))),
            "evaluate": partial(lambda bot: arena.evaluate(bot, "moo").total, bot),
        }
        plain, ours = side_by_side({n: partial(seconds, way, total) for n, way in ways.items()}, 5)
        report(f"evaluate over a recursion with split, {name} on moo", ours / plain, 2.2)


def match(bot: object, variant: str, total: int | None = None) -> float:
    played = run("-s", bot, "-v", variant, "--jobs", 1)
    expect((played.json[0]["status"], total and played.json[0]["total"]), ("ok", total))
    return played.seconds


def forks(folder: Path) -> None:
    (folder / "bots.py").write_text(MINIMAX)
    names = ("as-function", "with-ask")
    plays = {name: partial(match, folder / f"bots.py:{name}", "mastermind", 5801) for name in names}
    function, asking = side_by_side(plays, 1)
    report("Python minimax on mastermind, ask over function", asking / function, 2)


def programs(folder: Path) -> None:
    binary = folder / "first-fit"
    subprocess.run(
        ["cc", "-O2", "-x", "c", "-o", binary, "-"], input=FIRST_FIT.encode(), check=True
    )

    def starts() -> float:
        started = time.perf_counter()
        for _ in range(5040):
            subprocess.run(
                [binary], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True
            )
        return time.perf_counter() - started

    games = partial(match, binary, "moo", 28024)
    started, played = side_by_side({"5040 starts": starts, "5040 games": games}, 2)
    report("A C program on moo, games over bare starts", played / started, 4)


def own_heuristic(folder: Path) -> None:
    (folder / "cubes.py").write_text(CUBES)
    bots = {"entropy": "entropy", "cubes": folder / "cubes.py"}
    bundled, own = side_by_side(
        {n: partial(match, b, "super-mastermind") for n, b in bots.items()}, 2
    )
    report("A five-line heuristic on super-mastermind, over entropy", own / bundled)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for measure in (forms, in_process, forks, programs, own_heuristic):
            measure(Path(scratch))
