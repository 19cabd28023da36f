"""Arena beside the C++ solvers, each pinned to one core, whole commands with a warm cache."""

import argparse
from functools import partial
from pathlib import Path

from benchmarks.timing import ARENA, expect, report, run, side_by_side, timed

HEURISTICS = {"minimax": 183966, "expected-size": 180287, "entropy": 179863, "most-parts": 181834}
# Arena's variant, the peer's rules, and the least total.
OPTIMA = (("3x10", "p3c10r", 5242), ("4x7", "p4c7r", 11228), ("moo", "bc", 26274))


def heuristics(mmstrat: Path | None, mikemag: Path | None, rounds: int) -> None:
    flags = [word for name in HEURISTICS for word in ("-s", name)]

    def ours() -> float:
        played = run(*flags, "-v", "super-mastermind", "--jobs", 1, one_core=True)
        expect({row["strategy"]: row["total"] for row in played.json}, HEURISTICS)
        return played.seconds

    def theirs() -> float:
        names = ("minmax", "minavg", "entropy", "parts")
        return sum(timed([mmstrat, "-r", "lg", "-s", name, "-S"], True).seconds for name in names)

    def mikemags(binary: Path) -> float:
        played = timed([binary], True, binary.parent)
        expect(played.out.count("Playing all 5 pin 8 color games"), len(HEURISTICS))
        return played.seconds

    def start_up() -> float:
        return run(*flags, "-v", "3x3", "--jobs", 1, one_core=True).seconds

    contenders = {"Arena": ours, "Arena on 3x3, which is all start-up": start_up}
    if mmstrat:
        contenders["mastermind-strategy"] = theirs
    if mikemag:
        contenders["mikemag/Mastermind"] = partial(mikemags, mikemag)
    start_up()  # compiles the kernels
    arena, fixed, *others = side_by_side(contenders, rounds)
    report("Four heuristics on super-mastermind, over the faster peer", arena / min(others), 0.25)
    report("The same, start-up apart", (arena - fixed) / min(others))


def solver(mmstrat: Path, rounds: int) -> None:
    def ours(variant: str, total: int) -> float:
        solved = timed([*ARENA, "solve", variant, "--jobs", 1, "--json"], one_core=True)
        expect((solved.json["total"], solved.json["proven"]), (total, True))
        return solved.seconds

    def theirs(rules: str, total: int) -> float:
        solved = timed([mmstrat, "-r", rules, "-s", "optimal", "-S"], one_core=True)
        expect(str(total) in solved.out, True)
        return solved.seconds

    ours("bagels", 3575)
    for variant, rules, total in OPTIMA:
        contenders = {"Arena": partial(ours, variant, total), "peer": partial(theirs, rules, total)}
        arena, peer = side_by_side(contenders, 1 if variant == "moo" else rounds)
        report(f"Proving {variant}, over mastermind-strategy", arena / peer, 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mmstrat", type=Path, help="the binary of mastermind-strategy")
    parser.add_argument(
        "--mikemag", type=Path, help="mikemag/Mastermind's binary, set to play all four on 5x8"
    )
    parser.add_argument("--only", choices=["heuristics", "solver"])
    parser.add_argument("--rounds", type=int, default=2)
    given = parser.parse_args()
    mmstrat, mikemag = (path and path.absolute() for path in (given.mmstrat, given.mikemag))
    if not mmstrat and not mikemag:
        parser.error("give --mmstrat, --mikemag or both")
    if given.only != "solver":
        heuristics(mmstrat, mikemag, given.rounds)
    if mmstrat and given.only != "heuristics":
        solver(mmstrat, given.rounds)


if __name__ == "__main__":
    main()
