import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import arena
from arena import Rules
from arena.game.referee import scored
from tests import oracles
from tests.coach.exhaustive import Exhaustive

HARD = Rules(2, "abc", repeats=True, feedback="positions", hard_mode=True)
ANAGRAMS = Rules(2, "abc", feedback="common", guesses="any")


def make(variant, **arguments):
    return gymnasium.make("arena.gym:BullsAndCows-v0", variant=variant, **arguments)


@pytest.mark.parametrize(("variant", "reward"), [("mastermind", "moves"), (HARD, "loss")])
def test_it_passes_gymnasiums_own_check(variant, reward):
    check_env(make(variant, reward=reward).unwrapped)


@pytest.mark.parametrize("rules", [Rules(2, "1234", consistent_only=True), HARD, ANAGRAMS])
def test_observations_masks_and_losses_are_those_of_the_plain_rules(rules):
    env, plain = make(rules, reward="loss"), Exhaustive(rules)
    env.action_space.seed(0)
    for secret in rules.secrets:
        (observation, info), history = env.reset(options={"secret": secret}), []
        is_won = False
        while not is_won:
            fitting = oracles.fitting(rules, oracles.secrets(rules), history)
            legal = oracles.legal(rules, history)
            assert observation.tolist() == [code in fitting for code in rules.secrets]
            assert info["action_mask"].tolist() == [code in legal for code in rules.legal_guesses]
            action = env.action_space.sample()
            guess = rules.legal_guesses[int(action)]
            observation, reward, is_won, _, info = env.step(action)
            assert is_won == (guess == secret)
            if guess in legal:
                assert reward == (plain.least(history) - plain.after(history, guess)) / len(fitting)
                history += scored(rules, secret, [guess])
            else:
                assert reward == -1


def test_a_seed_gives_the_same_secret_and_a_long_game_is_truncated():
    env = make("3x4")

    def game(seed):
        env.reset(seed=seed)
        return [env.step(action)[0].tolist() for action in (6, 27)]

    assert game(1) == game(1) != game(2)
    env.reset(options={"secret": "444"})
    steps = [env.step(0)[1:4] for _ in range(50)]
    assert steps == [(-1, False, False)] * 49 + [(-1, False, True)]
    with pytest.raises(ValueError, match="from 0 to 63, not -1"):
        env.step(-1)


@pytest.mark.slow
def test_a_policy_enters_a_tournament_from_python_and_from_a_file(write):
    bot = arena.gym.as_strategy(lambda observation, mask: np.argmax(observation))
    source = """
        import arena

        def first(observation, action_mask):
            return observation.argmax()

        bot = arena.gym.as_strategy(first)
    """
    run = arena.run(strategies=[bot, write("agent.py", source)], variants="3x4")
    rules = arena.variant("3x4")
    total = sum(len(oracles.play(rules, s, lambda _, fitting: fitting[0])) for s in rules.secrets)
    assert {row.strategy: row.total for row in run.rows} == {"policy": total, "first": total}
