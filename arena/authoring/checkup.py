"""`arena test`: does a bot work, and if not, what should its author look at?"""

import time
from dataclasses import replace

import numpy as np

from arena.api.runs import play_unstored
from arena.authoring.costliest import print_costliest
from arena.authoring.narrate import print_failure, print_game, print_log, print_toml
from arena.entrants.dialects.diagnosis import table_for
from arena.game.certify import contradictory
from arena.game.games import NOT_PLAYED, Games
from arena.report import wording
from arena.report.printing import say, say_block
from arena.store.results import Results
from arena.tournament.plan import Plan

_FIRST_SAMPLE = 32
_BUDGET_SECONDS = 10
_GROWTH = 8
_TRIALS = 2
_EXPENSIVE_GAMES = 5  # of an independent bot


def check_up(plan: Plan) -> bool:
    """Play the plan's only bot, say how it went, and return whether it passed."""
    [bot] = plan.bots
    if bot.student is not None and bot.shown_file:
        say(f"The file that plays: {bot.shown_file}")
    results = _play_for_seconds(plan)
    [row] = results.rows
    rules = results.rules[row.variant]
    if row.status == "unsupported":
        say(f"{row.name} declines {row.variant}, so nothing was played. Try another -v.")
        return True
    if row.error:
        print_failure(wording.failure(row))
        print_game(rules, wording.failing_turns(results, row), row.error.secret)
        if row.error.traceback:
            say_block(row.error.traceback)
        log = results.logs.get((row.strategy, row.variant), "")
        if not (row.error.traceback and log.startswith(row.error.traceback)):
            print_log(log)
        if command := wording.failure_replay(results, row):
            say(f"  {command}", wrap=False)
    else:
        say(
            f"{row.name} solved {wording.coverage(results, row.variant)} of {row.variant}: "
            f"mean {wording.mean_and_interval(row)}, worst {row.worst}."
        )
        if row.games < rules.secret_count and not (plan.settings.sample or bot.independent):
            say("Every secret would take more than a few seconds: arena run plays them all.")
        _point_out_contradiction(results, results.trial(row.strategy, row.variant))
        print_costliest(results, plan.workers.slots)
    for note in row.notes if row.solved else bot.notes:
        say(note, style="yellow")
    if row.dialect:
        say("To keep that dialect, put this in a tournament file:")
        print_toml(table_for(bot, row.dialect))
    fastest = bot.fastest_method.name.lower()
    broke_its_word = bot.declared.deterministic and row.way not in (None, fastest)
    if broke_its_word:
        say(
            "It is marked deterministic=True, but it keeps state. Remove the mark, or keep the "
            "state in a function that takes `ask`.",
            style="red",
        )
    return not row.error and not broke_its_word


def _play_for_seconds(plan: Plan) -> Results:
    """Play ever larger samples, up to every secret, while the next should take only seconds."""
    secrets = plan.variants[0].rules.secret_count
    settings = replace(plan.settings, trials=_TRIALS)
    if plan.bots[0].independent:
        settings = replace(settings, sample=settings.sample or _EXPENSIVE_GAMES)
    size, before = settings.sample or _FIRST_SAMPLE, 0.0
    while True:
        started = time.monotonic()
        results = play_unstored(replace(plan, settings=replace(settings, sample=size)))
        seconds = time.monotonic() - started
        if settings.sample or size >= secrets or results.rows[0].status != "ok":
            return results
        # What both of the last two samples spent is start-up and the first moves: it won't grow.
        fixed = min(before, seconds) if before else seconds * 0.75
        per_game = (seconds - fixed) / size
        if fixed + per_game * secrets <= _BUDGET_SECONDS and before:
            size = secrets
        elif fixed + per_game * size * _GROWTH <= _BUDGET_SECONDS:
            size *= _GROWTH
        else:
            return results
        before = seconds
        plan = replace(plan, notes=[])


def _point_out_contradiction(results: Results, games: Games) -> None:
    [row] = results.rows
    rules = results.rules[row.variant]
    for move in range(1, games.width):
        rows = np.flatnonzero(games.guesses[:, move] != NOT_PLAYED)
        if len(found := rows[contradictory(rules, games, rows, move)]):
            at = found.item(0)
            say(
                "Some guesses contradict an earlier answer, so they can't win. That is legal, and "
                "strong bots do it on purpose; if yours doesn't, check how it filters. For example:"
            )
            print_game(rules, games.history(rules, at), rules.secrets[games.secrets.item(at)])
            return
