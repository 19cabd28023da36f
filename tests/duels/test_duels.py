import itertools
import json
import math
from collections import Counter
from pathlib import Path

import pytest

import arena
from tests import bots, oracles

pytestmark = pytest.mark.slow

RULES = arena.variant(bots.SMALL)
SECRETS = oracles.secrets(RULES)
HIDES = """
import arena
@arena.codemaker
def mine(rules): return {code: int(code) % 7 for code in rules.secrets}
"""


def shares(results):
    return [(duel.win, duel.draw, duel.loss) for duel in results]


def test_exact_duels_equal_a_plain_loop_over_all_pairs_of_secrets(cli):
    entrants = {
        "first-fit": "first-fit",
        "last": bots.function("last", "return game.candidates[-1]", top=HIDES),
        "tires": bots.function("tires", "assert len(game.history) < 3"),
    }
    moves = {
        name: {s: len(oracles.play(RULES, s, lambda _, fit, at=at: fit[at])) for s in SECRETS}
        for name, at in (("first-fit", 0), ("last", -1), ("tires", 0))
    }
    moves["tires"] = {s: n if n <= 3 else math.inf for s, n in moves["tires"].items()}
    flags = [word for each in entrants.values() for word in ("-s", each)]
    duels = json.loads(cli("duel", *flags, "-v", bots.SMALL, "--json", "--out", "run").out)
    assert duels == json.loads(Path("run/duels.json").read_text()) and len(duels) == 3
    for duel in duels:
        a, b, tally = duel["a"], duel["b"], Counter()
        for for_a, for_b in itertools.product(SECRETS, repeat=2):
            weight = math.prod(int(s) % 7 for s, by in ((for_a, b), (for_b, a)) if by == "last")
            ours, theirs = moves[a][for_a], moves[b][for_b]
            tally["win" if ours < theirs else "draw" if ours == theirs else "loss"] += weight
        assert (duel["exact"], duel["ci95"]) == (True, None)
        assert {key: duel[key] for key in tally} == pytest.approx(
            {key: number / tally.total() for key, number in tally.items()}
        )
    for kind in ("md", "html", "json", "latex", "csv"):
        assert "draw" in cli("report", "run", "--format", kind).out.lower()


WATCHER = """
import arena
def choose(game):
    rival = game.rival
    if rival is None: return game.candidates[0]
    assert rival._fields == ("answers", "candidates") and len(rival.answers) == len(game.history)
    assert rival.answers or rival.candidates == 27
    bulls = rival.answers[-1].bulls if rival.answers else 0
    return game.candidates[(rival.candidates + bulls) % len(game.candidates)]

@arena.strategy(watches_rival=True)
def function(game): return choose(game)

@arena.strategy(watches_rival=True)
def asking(game, ask):
    while True: ask(choose(game))

seen = []
@arena.strategy(watches_rival=True)
def remembers(game):
    if game.rival:
        seen.append(1)
        if len(seen) != len(game.history) + 1: return game.candidates[-1]
    return choose(game)
"""


def plain_duel(secrets, watches):
    histories = [[], []]
    while True:
        fits = [oracles.fitting(RULES, SECRETS, history) for history in histories]
        guesses = []
        for side in (0, 1):
            bulls = histories[1 - side][-1][1][0] if histories[side] else 0
            guesses.append(
                fits[side][watches[side] * (len(fits[1 - side]) + bulls) % len(fits[side])]
            )
        won = [guess == secret for guess, secret in zip(guesses, secrets, strict=True)]
        if any(won):
            return (1 + won[0] - won[1]) / 2
        for history, guess, secret in zip(histories, guesses, secrets, strict=True):
            history.append((guess, oracles.score(secret, guess)))


def test_a_watcher_plays_real_duels_in_any_form_and_on_any_cores(write):
    write("w.py", WATCHER)

    def duel_of(form, rival, jobs):
        [duel] = arena.duel(f"w.py:{form}", rival, variant=bots.SMALL, duels=1000, jobs=jobs)
        assert (duel.exact, duel.duels, duel.note) == (False, 1000, "")
        return duel

    jobs = {"function": 1, "asking": 2, "remembers": 2}
    against_first_fit = [duel_of(form, "first-fit", jobs[form]) for form in jobs]
    assert len(set(shares(against_first_fit))) == 1
    truth = [plain_duel(pair, (1, 0)) for pair in itertools.product(SECRETS, repeat=2)]
    for duel, expected in (
        (against_first_fit[0], sum(truth) / len(truth)),
        (duel_of("function", "w.py:asking", 2), 0.5),
    ):
        assert abs(duel.win + duel.draw / 2 - expected) <= duel.ci95 < 0.04


def test_a_side_that_fails_loses_and_the_rest_go_on(write):
    write("w.py", WATCHER.replace("bulls = ", "assert not rival.answers; bulls = "))
    liar = bots.function(
        "liar", top="import arena\n@arena.codemaker\ndef m(game, guess): return 2, 1"
    )
    duels = arena.duel("w.py:function", liar, "first-fit", variant=bots.SMALL, duels=200)
    rows = {(duel.a, duel.b): duel for duel in duels}
    assert rows["liar", "first-fit"].loss == rows["function", "liar"].win == 1
    failing = rows["function", "first-fit"]
    assert failing.loss > 0.9 and "AssertionError" in failing.note


def test_a_pairing_names_its_codemakers_and_a_side_that_did_not_load(write):
    write("hider.py", HIDES)
    [duel] = arena.duel("hider.py", bots.function("both", top=HIDES), variant=bots.SMALL)
    assert duel.loss == 1
    assert "both hides with mine." in duel.note and "hider fails: hider.py has no" in duel.note


def test_a_codemaker_is_no_entrant_of_a_duel(cli):
    ran = cli("duel", "-s", "first-fit", "-s", "evasive", "-v", bots.SMALL)
    assert ran.code == 2 and '"evasive" is a codemaker' in ran.err


def test_a_codemaker_that_adapts_answers_a_watcher_as_the_duel_goes(write):
    write("w.py", WATCHER)
    hides = (
        "import arena\n@arena.codemaker\ndef m(game, guess): return game.rules.score('232', guess)"
    )
    picks = "import arena\n@arena.codemaker\ndef m(rules): return ['232']"
    rivals = [bots.function("adapts", top=hides), bots.function("picks", top=picks)]
    adapts, picks, _ = arena.duel("w.py:function", *rivals, variant=bots.SMALL, duels=100)
    assert shares([adapts]) == shares([picks])


def test_a_random_bots_few_trials_give_a_range_and_no_interval():
    [duel] = arena.duel("random-fit", "first-fit", variant="3x4", trials=4)
    least, most = duel.trial_range
    assert (duel.exact, duel.ci95) == (False, None)
    assert least < duel.win + duel.draw / 2 < most


# As a strategy it guesses at random, and as a codemaker it answers with the very same call.
MIRROR = """
import arena, random
@arena.strategy(watches_rival=WATCHES)
def bot(game): return random.choice(game.candidates)
@arena.codemaker
def mine(game, guess): return game.rules.score(random.choice(game.candidates), guess)
"""


@pytest.mark.parametrize("watches", ["False", "True"])
def test_no_duellist_draws_from_the_stream_of_its_rivals_codemaker(write, watches):
    hides = write("hides.py", MIRROR.replace("WATCHES", "False"))
    seeks = write("seeks.py", MIRROR.replace("WATCHES", watches).partition("@arena.codemaker")[0])
    [duel] = arena.duel(seeks, hides, variant="1x9", trials=3, duels=60)
    assert duel.loss > 0  # on one stream, its first guess would always be the secret


def test_two_sides_do_not_share_their_luck_even_in_one_trial():
    # Each repeats a wrong guess for as long as the trial's seed says, and then wins at once.
    dawdle = "if len(game.history) < LUCK: return 'aa'"
    luck = "LUCK = 1 + int(os.environ['ARENA_SEED']) % 40"
    rules = arena.Rules(2, words=["bb"], guess_words=["aa"], repeats=True)
    pair = (bots.function(name, dawdle, top=luck) for name in "ab")
    [duel] = arena.duel(*pair, variant=rules, trials=1)
    assert duel.draw == 0  # on one stream, they would finish in the same round


def test_the_gamble_pays():
    [duel] = arena.duel("gambler", "entropy", variant="mastermind", duels=4000)
    assert duel.win + duel.draw / 2 - 0.5 > duel.ci95


def test_watch_shows_both_games_side_by_side(cli):
    ran = cli("duel", "-s", "first-fit", "-s", "minimax", "-v", "mastermind", "--watch")
    assert ran.out.splitlines()[1].split()[1::4] == ["1111", "1122"]
    assert "wins." in ran.out or "A draw." in ran.out
    assert "two" in cli("duel", "-s", "first-fit").err


def test_a_codemaker_that_fails_against_one_rival_loses_only_to_that_one():
    picky = """
    import arena
    @arena.codemaker
    def m(game, guess):
        assert game.history or guess != "333"
        return game.rules.score("123", guess)
    """
    pair = [bots.function("picky", top=picky), "first-fit"]
    last = bots.function("last", "return game.candidates[-1]")
    alone, (together, against_last, _) = (
        arena.duel(*field, variant=bots.SMALL) for field in (pair, [*pair, last])
    )
    assert shares(alone) == shares([together]) and together.loss < 1 == against_last.loss


def test_failures_are_judged_alike_in_exact_and_in_real_duels(write):
    write("w.py", "import arena\n@arena.strategy(watches_rival=True)\ndef w(game): return '111'")
    stuck = bots.function("stuck", "return '111'")
    duels = arena.duel(
        bots.function("raises", "1 / 0"), stuck, "w.py", variant=bots.SMALL, duels=50
    )
    assert shares(duels[:2]) == [(0, 0, 1)] * 2


def test_a_duel_of_games_that_were_never_played_is_not_exact():
    dies = bots.function("dies", "if len(game.history) == 2: os._exit(1)")
    [duel] = arena.duel(dies, "first-fit", variant="4x4")
    assert (duel.exact, duel.ci95) == (False, None) and "never played" in duel.note
