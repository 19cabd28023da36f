"""Regret beside a plain run, with its cache empty and then full; and hints against their time."""

from functools import partial

from arena.kernels.cache import cache_folder
from benchmarks.timing import ARENA, expect, report, run, side_by_side, timed

OPTIMA = {"moo": 26274, "classic": 23283}
HINT_SECONDS = 2
# None of these can be proven in the time. The last are the worst for stopping a search.
HARD_POSITIONS = (
    ("-v", "4x9"),
    ("-v", "codeforces", "1234=0,1"),
    ("-v", "black-peg"),
    ("-v", "super-mastermind"),
    ("-v", "5x10"),
    ("-v", "6x10"),
)


def forget_positions() -> None:
    """Empties the user's cache of positions too. The kernels stay compiled."""
    (cache_folder() / "positions.sqlite").unlink(missing_ok=True)


def regret(bot: str, variant: str, cold: bool) -> float:
    if cold:
        forget_positions()
    # As a person asks for it: grouping positions for the terminal takes time as well.
    done = timed([*ARENA, "regret", bot, "-v", variant])
    expect(f"optimum {OPTIMA[variant]}" in done.out and "Not proven" not in done.out, True)
    return done.seconds


def play(variant: str) -> float:
    return run("-s", "entropy", "-v", variant).seconds


def hint(position: tuple[str, ...], seconds: float) -> float:
    return timed([*ARENA, "hint", *position, "--time", seconds, "--json"]).seconds


def main() -> None:
    timed([*ARENA, "regret", "entropy", "-v", "3x5"])  # compiles
    for variant in OPTIMA:
        for bot in ("entropy", "first-fit"):
            print(f"{bot} on {variant}")
            played, first, again = side_by_side(
                {
                    "playing entropy": partial(play, variant),
                    "regret": partial(regret, bot, variant, cold=True),
                    "regret again": partial(regret, bot, variant, cold=False),
                }
            )
            report("  regret over play", first / played, at_most=5)
            report("  asked again, over play", again / played)
    forget_positions()
    for position in HARD_POSITIONS:
        print(f"hint {' '.join(position)}")
        start_up, whole = side_by_side(
            {
                "start-up (--time 0)": partial(hint, position, 0),
                f"--time {HINT_SECONDS}": partial(hint, position, HINT_SECONDS),
            }
        )
        # A twentieth is allowed for the noise in two timings.
        report("  over its time plus start-up", whole / (HINT_SECONDS + start_up), at_most=1.05)


if __name__ == "__main__":
    main()
