"""A step of the Gymnasium environment on `mastermind`, beside one of Gymnasium's FrozenLake.

Both come from `gymnasium.make`, with its wrappers. Actions are drawn beforehand, and resets count.
"""

import argparse
import time
from functools import partial
from typing import Any

import gymnasium

from benchmarks.timing import expect, report, side_by_side


def stepping(env: gymnasium.Env[Any, Any], steps: int, reward: float | None = None) -> float:
    env.action_space.seed(0)
    actions = [int(env.action_space.sample()) for _ in range(steps)]
    env.reset(seed=0)
    started, total = time.process_time(), 0.0
    for action in actions:
        _, gained, terminated, truncated, _ = env.step(action)
        total += float(gained)
        if terminated or truncated:
            env.reset()
    if reward is not None:
        expect(total, reward * steps)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000)
    steps = parser.parse_args().steps
    ours = gymnasium.make("arena.gym:BullsAndCows-v0", variant="mastermind", reward="moves")
    theirs, own = side_by_side(
        {
            "FrozenLake": partial(stepping, gymnasium.make("FrozenLake-v1"), steps),
            "mastermind": partial(stepping, ours, steps, reward=-1),
        }
    )
    report("a step on mastermind over one of FrozenLake", own / theirs, at_most=3)


if __name__ == "__main__":
    main()
