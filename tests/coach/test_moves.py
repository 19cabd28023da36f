"""The loss of each move of a game, against the exhaustive search."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import Rules
from arena.coach.moves import MoveLog, judged_game
from arena.game.referee import scored
from tests import oracles
from tests.coach.exhaustive import TINY, Exhaustive, careless_tree


def check_games(rules, seed):
    (tree, _), plain, log = careless_tree(rules, seed), Exhaustive(rules), MoveLog(rules)
    lines = [tree.codes(rules, row) for row in range(len(tree))]
    games = [log.add_game(line[-1], line) for line in lines]
    assert log.judge(60) == plain.least([]) / len(lines)
    for line, moves in zip(lines, games, strict=True):
        turns = scored(rules, line[-1], line)
        for at, move in enumerate(moves):
            history = turns[:at]
            fitting = oracles.fitting(rules, oracles.secrets(rules), history)
            lost = plain.after(history, line[at]) - plain.least(history)
            assert (move.loss, move.candidates) == (lost / len(fitting), len(fitting))
            assert move.possible == (line[at] in fitting)
            assert plain.after(history, move.best) == plain.least(history)
    assert [move.loss for move in judged_game(rules, turns, 60)] == [move.loss for move in moves]


@given(TINY, st.integers(0, 9))
@pytest.mark.slow
def test_a_moves_loss_is_that_of_the_exhaustive_search(rules, seed):
    check_games(rules, seed)


def test_a_guess_that_the_history_forbids_is_illegal_and_tells_nothing():
    log = MoveLog(Rules(2, "1234", consistent_only=True))
    _, forbidden, unread, win = log.add_game("34", ["12", "31", None, "34"])
    log.judge(60)
    assert [(move.legal, move.loss) for move in (forbidden, unread)] == [(False, 1), (False, 1)]
    assert (win.candidates, win.loss) == (2, 0)
