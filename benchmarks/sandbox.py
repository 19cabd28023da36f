"""What the sandbox costs: the same run with `--sandbox` and without.

Run as `python -m benchmarks.sandbox`, on an installed wheel. It needs bubblewrap and g++.
"""

import functools
import tempfile
from pathlib import Path

from benchmarks.timing import expect, report, run, side_by_side

MOST_TIMES = 1.5
FIRST_FIT_ON_BAGELS = 3792

_FUNCTION = """\
import arena


@arena.strategy
def bot(game):
    return game.candidates[0]
"""
_PROGRAM = """\
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main() {
    std::vector<std::string> codes;
    for (char a = '0'; a <= '9'; a++)
        for (char b = '0'; b <= '9'; b++)
            for (char c = '0'; c <= '9'; c++)
                if (a != b && a != c && b != c) codes.push_back({a, b, c});
    for (;;) {
        const std::string guess = codes[0];
        std::cout << guess << std::endl;
        int bulls, cows;
        if (!(std::cin >> bulls >> cows) || bulls == 3) return 0;
        auto misfits = [&](const std::string &code) {
            int same = 0, shared = 0;
            for (int i = 0; i < 3; i++) {
                same += code[i] == guess[i];
                shared += code.find(guess[i]) != std::string::npos;
            }
            return same != bulls || shared - same != cows;
        };
        codes.erase(std::remove_if(codes.begin(), codes.end(), misfits), codes.end());
    }
}
"""


def seconds(bot: Path, sample: int | None, *flags: str) -> float:
    timed = run("-s", bot, "-v", "bagels", *flags, *(("--sample", sample) if sample else ()))
    [row] = timed.json
    expect(row["solved"], sample or 720)
    if not sample:
        expect(row["total"], FIRST_FIT_ON_BAGELS)
    return timed.seconds


def compare(what: str, bot: Path, sample: int | None, at_most: float | None) -> None:
    unconfined = functools.partial(seconds, bot, sample)
    times = side_by_side({"unconfined": unconfined, "sandboxed": lambda: unconfined("--sandbox")})
    report(f"{what}, sandboxed over unconfined", times[1] / times[0], at_most)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        function, program = Path(folder, "function.py"), Path(folder, "program.cpp")
        function.write_text(_FUNCTION)
        program.write_text(_PROGRAM)
        compare("A small function", function, None, MOST_TIMES)
        compare("A C++ bot on 12 secrets", program, 12, MOST_TIMES)
        # Each game of a program has a sandbox of its own, which costs more than this bot's game.
        compare("A C++ bot on all 720", program, None, None)


if __name__ == "__main__":
    main()
