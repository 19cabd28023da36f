"""The first command, which compiles the kernels, beside the second, which finds them cached."""

import tempfile

from benchmarks.timing import ARENA, expect, report, timed

COMMANDS = {("run", "-s", "minimax", "-v", "mastermind"): 5801, ("solve", "bagels"): 3575}


def main() -> None:
    for command, total in COMMANDS.items():
        with tempfile.TemporaryDirectory() as cache:
            for which in ("first", "second"):
                done = timed(["env", f"ARENA_CACHE={cache}", *ARENA, *command, "--json"])
                (result,) = done.json if isinstance(done.json, list) else [done.json]
                expect(result["total"], total)
                report(f"Seconds for the {which} `arena {' '.join(command)}`", done.seconds)


if __name__ == "__main__":
    main()
