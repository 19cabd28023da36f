"""The figures of a review, against sums on paper and the exhaustive search."""

import json
import random
from pathlib import Path

import polars as pl
import pytest

import arena
from arena.coach import values
from arena.game.referee import scored
from arena.reviewing.summary import summarize
from tests import oracles
from tests.coach.exhaustive import Exhaustive

TINY = "2x3-unique"  # six secrets, with a least total of 13


def test_the_figures_of_a_few_games_can_be_counted_on_paper(cli, games_file):
    file = games_file(
        ("ann", "12", ["12"]),
        ("bob", "13", ["12", "13"]),
        # After 12, either 13 or 32 is the secret: 21 tells nothing, and 11 is illegal.
        ("ann", "32", ["12", "21", "11", "13", "32"]),
        ("ann", "21", ["12", "12"]),
    )
    ran = cli("review", file, "-v", TINY, "--json", "--out", "out")
    ann, bob = json.loads(ran.out)
    counts = "games", "solved", "unfinished", "cut_off", "mean", "illegal", "impossible", "proven"
    assert [ann[key] for key in counts] == [3, 2, 0, 1, 3, 1, 2, True]
    assert (ann["player"], ann["variant"], ann["loss_per_move"]) == ("ann", TINY, 3 / 8)
    assert ann["adjusted_mean"] == pytest.approx(13 / 6 + 1)
    # Losses of 0, 2 and 1, one wasted move more, and Student's t for two degrees of freedom.
    assert ann["adjusted_ci95"] == pytest.approx(4.3027 * (3 / 2 / 3) ** 0.5, abs=1e-4)
    assert ann["solved_ci95"] == pytest.approx([0.2077, 0.9385], abs=1e-4)  # Wilson's, for 2 of 3
    assert (bob["adjusted_mean"], bob["adjusted_ci95"]) == (pytest.approx(13 / 6), None)

    moves = pl.read_parquet("out/moves.parquet").filter(player="ann", game=1)
    assert moves.select("move", "guess", "legal", "candidates", "best", "loss").rows() == [
        (1, "12", True, 6, "12", 0),
        (2, "21", True, 2, "13", 1),
        (3, "11", False, 2, "13", 1),
        (4, "13", True, 2, "13", 0),
        (5, "32", True, 1, "32", 0),
    ]
    out = " ".join(cli("review", file, "-v", TINY).out.split())
    assert "≥3.17 ±3.04" in out and "lower bound" in out and "report.html" in out


def test_an_unfinished_game_is_counted_apart(games_file):
    done = games_file(("a", "13", ["12", "13"]), ("a", "21", ["12", "21"]))
    broken = games_file(("a", "13", ["11", "11"]), name="broken.jsonl", unfinished=True)
    [alone], [both] = arena.review(done, TINY), arena.review([done, broken], TINY)
    assert vars(both) == vars(alone) | {"games": 3, "unfinished": 1}
    [nothing] = arena.review(broken, TINY, out="out")
    assert (nothing.solved_share, nothing.adjusted_mean, nothing.loss_per_move) == (None,) * 3


def test_a_move_that_is_not_judged_in_time_is_marked_and_spoils_the_means(
    cli, games_file, monkeypatch
):
    monkeypatch.setattr(values.Values, "search", lambda *arguments: None)  # large positions only
    monkeypatch.setattr(values.Values, "known", _only_small(values.Values.known))
    file = games_file(("a", "1234", ["1122", "99", "1233", "1243", "1234"]))
    [row] = json.loads(cli("review", file, "-v", "4x5", "--json", "--out", "out").out)
    keys = "proven", "loss_per_move", "adjusted_mean", "adjusted_ci95", "mean"
    assert [row[key] for key in keys] == [False, None, None, None, 5]
    losses = pl.read_parquet("out/moves.parquet")["loss"].to_list()
    assert (losses[0], losses[1], losses[-1]) == (None, 1, 0)
    assert "not judged" in Path("out/report.html").read_text("utf-8")


def _only_small(known):
    return lambda self, position: known(self, position) if len(position.secrets) < 48 else None


@pytest.mark.slow
def test_a_run_of_every_secret_has_its_own_mean_and_a_sample_has_an_interval(cli):
    whole = arena.run(strategies=["first-fit", "random-fit"], variants="3x4", trials=3, out="whole")
    fixed, dicey = sorted(arena.review(whole), key=lambda row: row.player)
    assert (fixed.adjusted_mean, fixed.adjusted_ci95) == (pytest.approx(250 / 64), 0)
    assert fixed.solved_ci95 == [1, 1]
    assert dicey.adjusted_mean == pytest.approx(whole.row("random-fit", "3x4").mean)
    assert dicey.adjusted_ci95 is None  # three trials are three openings

    arena.run(strategies="first-fit", variants=["3x4", "3x3"], sample=20, out="some")
    rows = json.loads(cli("review", "some", "whole", "-v", "3x4", "--json").out)
    sample = next(row for row in rows if row["player"] == "first-fit (some)")
    assert len(rows) == 3 and sample["games"] == 20
    assert 0 < abs(sample["adjusted_mean"] - 250 / 64) < sample["adjusted_ci95"]

    page = Path("whole/report.html").read_bytes()
    assert cli("review", "whole", "--out", "whole").code == 2
    assert Path("whole/report.html").read_bytes() == page


@pytest.mark.slow
def test_a_models_run_keeps_its_illegal_guesses_and_its_faults_apart():
    @arena.strategy(independent=True)
    def model(game, ask):
        ask("12")
        if len(game.candidates) == 1:
            raise ConnectionError("429")
        try:
            ask("oops")
        except arena.IllegalGuess:
            while True:
                ask(game.candidates[0])

    found = arena.review(arena.run(strategies=model, variants=TINY))
    [row] = found
    assert (row.games, row.solved, row.unfinished, row.illegal) == (6, 5, 1, 4)
    assert row.adjusted_mean == pytest.approx(13 / 6 + 4 / 5)
    assert found.moves.filter(legal=False).select("move", "guess").rows() == [(2, "oops")] * 4


@pytest.mark.slow
def test_a_bot_that_forfeits_has_made_an_illegal_move_and_is_cut_off():
    def stubborn(game):
        return "11" if game.history else "12"

    [row] = arena.review(arena.run(strategies=stubborn, variants=TINY))
    assert (row.solved, row.cut_off, row.illegal, row.unfinished) == (1, 5, 5, 0)


@pytest.mark.slow
def test_a_game_that_a_run_lost_before_any_move_is_lost_in_its_review():
    def broken(game):
        raise ValueError

    [row] = arena.review(arena.run(strategies=broken, variants=TINY), out="out")
    assert (row.unfinished, row.cut_off, row.solved_share) == (0, 6, 0)
    assert (row.adjusted_mean, row.adjusted_ci95, row.loss_per_move) == (None,) * 3


@pytest.mark.slow
def test_the_adjusted_mean_is_unbiased_and_its_interval_holds(games_file):
    """The player is perfect, but for a random guess now and then: the hardest case to cover."""
    rules, rng = arena.variant("2x4"), random.Random(0)
    plain = Exhaustive(rules)

    def games_of_one_tree():
        decided = {}

        def choose(history, candidates):
            if (key := tuple(history)) not in decided:
                best = min(rules.legal_guesses, key=lambda guess: plain.after(history, guess))
                decided[key] = rng.choice(rules.legal_guesses) if rng.random() < 0.05 else best
            return decided[key]

        return [("p", secret, oracles.play(rules, secret, choose)) for secret in rules.secrets]

    population = [game for _ in range(40) for game in games_of_one_tree()]
    true_mean = sum(len(guesses) for _, _, guesses in population) / len(population)
    found = arena.review(games_file(*population), "2x4")
    assert found[0].adjusted_mean == pytest.approx(true_mean)
    assert true_mean > plain.least([]) / 16

    repeats, size = 200, 25
    drawn = found.games.sample(repeats * size, with_replacement=True, seed=0).with_columns(
        player=(pl.int_range(pl.len()) // size).cast(str), draw=pl.int_range(pl.len()).cast(str)
    )
    rows = summarize(drawn)
    held = sum(abs(row.adjusted_mean - true_mean) <= row.adjusted_ci95 for row in rows)
    assert held >= 0.92 * repeats

    def error(key):
        return sum((getattr(row, key) - true_mean) ** 2 for row in rows)

    assert error("adjusted_mean") < error("mean") / 3


@pytest.mark.slow
def test_under_hard_mode_losses_are_those_of_the_exhaustive_search(games_file, write):
    words = ["bat", "cat", "hat", "mat", "cab", "ham", "tab", "bam"]
    write("words.txt", "\n".join(words))
    table = 'length = 3\nwords = "words.txt"\nfeedback = "positions"\nhard_mode = true\n'
    variant = write("w.toml", f"[rules.w]\n{table}") + ":w"
    rules = arena.Rules(3, words=words, feedback="positions", hard_mode=True)
    plain, line = Exhaustive(rules), ["bat", "cab", "bat", "cat", "hat", "mat"]
    moves = arena.review(games_file(("a", "mat", line)), variant).moves
    assert moves["legal"].to_list() == [True, False, True, True, True, True]
    line.remove("cab")  # which drops the green t
    for at, move in enumerate(moves.filter("legal").iter_rows(named=True)):
        history = scored(rules, "mat", line[:at])
        lost = plain.after(history, line[at]) - plain.least(history)
        assert move["loss"] == lost / move["candidates"]
