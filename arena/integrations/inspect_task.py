"""The Inspect task `arena/bulls_and_cows`: a model plays any variant, and is scored by its losses.

Inspect finds this module through its entry point. It needs the extra `llm`.
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import cast

import anyio
import numpy as np
import polars as pl
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from arena.coach.moves import Move, MoveLog
from arena.game.feedback import Turn
from arena.game.referee import objection
from arena.integrations import conversation
from arena.reviewing.inspect_logs import GUESSES_KEY, VARIANT_KEY
from arena.reviewing.summary import half_width
from arena.support.cores import job_count
from arena.support.defaults import DEFAULT_VARIANT
from arena.support.errors import InputError
from arena.tournament.variants import find_variant


@task
def bulls_and_cows(
    variant: str = DEFAULT_VARIANT,
    games: int = 50,
    seed: int = 0,
    max_moves: int = 15,
    judge_time: float = 30,
) -> Task:
    """Play `games` games of a variant, each cut off after `max_moves` replies.

    A `seed` always gives the same secrets, and more games go on from the same first ones.
    `judge_time` is the longest search for the losses of one game, in seconds.
    """
    for what, number, least in (
        ("games", games, 1),
        ("seed", seed, 0),
        ("max_moves", max_moves, 1),
    ):
        if type(number) is not int or number < least:
            raise InputError(f"{what} must be a whole number, {least} or more, not {number!r}.")
    name, rules, _ = find_variant(variant, Path.cwd())
    # RandomState's numbers are the same in every version of numpy.
    order = np.resize(np.random.RandomState(seed).permutation(rules.secret_count), games).tolist()
    prompt = conversation.opening_message(rules, max_moves)
    return Task(
        dataset=[Sample(prompt, id=n + 1, target=rules.secrets[at]) for n, at in enumerate(order)],
        solver=play(variant, max_moves),
        scorer=loss(variant, judge_time),
        metadata={VARIANT_KEY: {"name": name, "rules": rules.to_json()}},
        fail_on_error=False,  # a fault of the network costs one game, and not the paid others
    )


# Inspect puts the package's name before a task's, but misses it in an editable install, where it
# looks for a distribution called "arena".
if "site-packages" not in __file__:
    task(name="arena/bulls_and_cows")(vars(bulls_and_cows)["__wrapped__"])


@solver
def play(variant: str, max_moves: int) -> Solver:
    """Referee one game, as one conversation."""
    rules = find_variant(variant, Path.cwd()).rules

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        secret = state.target.text
        history: list[Turn] = []
        guesses: list[str | None] = []
        while True:
            state = await generate(state)
            guesses.append(guess := conversation.guess_in(rules, state.output.completion))
            state.store.set(GUESSES_KEY, list(guesses))  # now, since a limit may end the game
            if guess == secret or len(guesses) == max_moves or state.completed:
                return state
            if guess is None or (reason := objection(rules, history, guess)):
                message = conversation.objection_message(guess and reason)
            else:
                history.append(Turn(guess, rules.score(secret, guess)))
                message = conversation.answer_message(rules, history[-1])
            state.messages.append(ChatMessageUser(content=message))

    return solve


@metric
def adjusted() -> Metric:
    """Report the adjusted mean and the share solved. With an unjudged move, there is no mean."""

    def figures(scores: list[SampleScore]) -> dict[str, float]:
        if not scores:
            return {"adjusted_mean": math.nan}
        games = pl.DataFrame([cast(Mapping[str, float], each.score.value) for each in scores])
        mean = width = math.nan
        if games["judged"].min() == 1:
            mean = float(games["adjusted_moves"].sum()) / len(games)
            if len(games) > 1:
                width = half_width(games["adjusted_moves"] - mean, len(games))
        solved = float(games["solved"].sum()) / len(games)
        name = "adjusted_mean" if solved == 1 else "adjusted_mean_at_least"
        return {name: mean, "adjusted_ci95": width, "solved": solved}

    return figures


@scorer(metrics=[adjusted()])
def loss(variant: str, judge_time: float) -> Scorer:
    """Score a game by the sum of its moves' losses."""
    rules = find_variant(variant, Path.cwd()).rules

    async def score(state: TaskState, target: Target) -> Score:
        guesses: list[str | None] = state.store.get(GUESSES_KEY, [])
        if not guesses:
            return Score.unscored(explanation="The game ended before the first move.")
        log = MoveLog(rules)
        moves = log.add_game(target.text, guesses)
        optimum = await anyio.to_thread.run_sync(log.judge, judge_time, job_count(None))
        lost = math.fsum(math.nan if move.loss is None else move.loss for move in moves)
        adjusted_moves = math.nan if optimum is None else optimum + lost
        value = {
            "loss": lost,
            "adjusted_moves": adjusted_moves,
            "solved": guesses[-1] == target.text,
            "moves": len(moves),
            "illegal": sum(not move.legal for move in moves),
            "judged": not math.isnan(adjusted_moves),
        }
        return Score(
            value={key: float(each) for key, each in value.items()},
            answer=" ".join(guess or "-" for guess in guesses),
            explanation="\n\n".join(map(_verdict, moves)),
        )

    return score


def _verdict(move: Move) -> str:
    guess = move.guess or "no guess"
    if move.loss is None:
        return f"{guess}: not judged in time"
    if not move.legal:
        return f"{guess}: illegal, loses 1"
    better = f" against {move.best}" if move.best else ""
    return f"{guess}: loses {move.loss:.3f}{better}" if move.loss else f"{guess}: best"
