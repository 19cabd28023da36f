"""Runs a script as a process of its own, with its randomness seeded as it is in a worker."""

import builtins
import os
import sys

from arena.engine import seeds
from arena.engine.ways import Seeds
from arena.plugins.libraries import is_library
from arena.runner.worker import modules

_input = input


def _input_with_prompt_on_stdout(prompt: object = "") -> str:
    """Replace `input`, which on a terminal writes its prompt, and so the guess, to stderr."""
    print(prompt, end="", flush=True)
    return _input()


def main() -> None:
    entropy, target, package, root = sys.argv[1:]
    seeds.generators.begin(Seeds(int(os.environ["ARENA_SEED"]), int(entropy)))
    seeds.generators.is_own = lambda filename: not is_library(filename)
    seeds.install()
    builtins.input = _input_with_prompt_on_stdout
    modules.enter_folder(target, package, root)
    modules.run_file(target, "__main__", package)


if __name__ == "__main__":
    main()
