"""Bots with `independent=True`, whose every call is paid for."""

import signal
from pathlib import Path

import pytest

import arena
from arena.tournament.request import Request
from tests import oracles
from tests.waiting import until

pytestmark = pytest.mark.slow

MODEL = """
import os, random, time, arena

@arena.strategy(independent=True)
def model(game, ask):
    malformed = True
    while True:
        with open(CALLS, "a") as file: file.write("x")
        print("thinking about", len(game.history))
        #EACH
        try:
            ask("I think 11" if malformed else random.choice(game.candidates) + "\\n")
        except arena.IllegalGuess:
            pass
        malformed = False
"""
# It has nothing to do with the game, as a network has not.
OUTAGE = "if os.path.getsize(CALLS) == 5: raise ConnectionError('429 Too Many Requests')"


def model(each_move="", text=MODEL, name="model.py"):
    Path(name).parent.mkdir(exist_ok=True)
    calls = f"CALLS = {str(Path('calls').absolute())!r}"
    Path(name).write_text(calls + text.replace("#EACH", each_move))
    return name


def calls():
    return len(Path("calls").read_text()) if Path("calls").exists() else 0


def test_each_move_is_one_call_and_a_malformed_guess_costs_one(cli):
    results = arena.run(strategies=[model(), "first-fit"], variants="3x4", sample=8, out="run")
    row, games = results.row("model", "3x4"), results.games_of("model", "3x4")
    assert (row.solved, row.trials, row.random) == (8, 1, True)
    assert calls() == row.total == games["guesses"].list.len().sum() + 8
    assert games["guesses"].list.first().n_unique() > 1
    assert games["illegal"].to_list() == [[{"move": 1, "guess": "I think 11"}]] * 8
    log = results.logs["model", "3x4"]
    assert all(f"The secret {secret}\nthinking about 0" in log for secret in games["secret"])
    assert arena.load("run").row("model", "3x4").rank and not row.notes

    secret, moves = games.select("secret", "moves").row(0)
    stored = cli("replay", "model", secret, "--run", "run").out
    assert f"in {moves} moves, 1 of them illegal" in stored
    for out in (stored, cli("replay", "model.py", secret, "-v", "3x4").out):
        assert out.splitlines()[1].split() == ["1", "illegal:", '"I', "think", '11"']


def test_a_bot_that_only_ever_guesses_illegally_runs_out_of_moves():
    bot = model(text=MODEL.replace("malformed = False", ""))
    results = arena.run(strategies=bot, variants="1x2", max_moves=3)
    assert {game[3] for game in oracles.games(results, "model")} == {"move-limit"}
    assert calls() == 6


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (MODEL.replace("except arena.IllegalGuess", "except KeyError"), "illegal"),
        (MODEL.replace("#EACH", "return"), "error"),
    ],
    ids=["an illegal guess that it does not catch", "giving up"],
)
def test_a_game_that_its_own_play_loses_stays_lost(text, outcome):
    for _ in range(2):
        run = arena.run(strategies=model(text=text), variants="1x2", out="run", resume=True)
        [row] = run.rows
        assert (row.status, row.error.outcome, row.unfinished, calls()) == ("failed", outcome, 0, 2)


def test_a_bare_except_is_no_fault_where_there_is_no_fork(monkeypatch):
    monkeypatch.setenv("ARENA_NO_FORK", "1")
    bot = model(text=MODEL.replace("except arena.IllegalGuess", "except"))
    assert arena.run(strategies=bot, variants="1x2").rows[0].status == "ok"


def test_a_larger_sample_plays_only_the_new_secrets():
    few = arena.run(strategies=model(), variants="3x4", sample=3, out="run").games
    more = arena.run(sample=5, move_time=99, out="run", resume=True)
    assert more.games.filter(more.games["secret"].is_in(few["secret"].to_list())).equals(few)
    assert calls() == more.rows[0].total and more.rows[0].games == 5
    assert more.logs["model", "3x4"].count("The secret") == 5


def test_a_new_prompt_plays_every_game_again(write):
    write("prompt.txt", "Guess.")
    first = arena.run(strategies=model("open('prompt.txt')"), variants="1x2", out="run").rows[0]
    write("prompt.txt", "Guess well.")
    assert first.total + arena.run(out="run", resume=True).rows[0].total == calls()


def test_an_interrupt_loses_no_finished_game(cli_process):
    third_game_hangs = (
        "if malformed: open(CALLS + '.games', 'a').write('x')\n"
        "        if os.path.getsize(CALLS + '.games') == 3: time.sleep(999)"
    )
    flags = "-v", "1x4", "--jobs", 1, "--out", "run"
    process = cli_process("run", "-s", model(third_game_hangs), *flags)
    until(lambda: Path("calls.games").exists() and Path("calls.games").read_text() == "xxx")
    process.send_signal(signal.SIGINT)
    process.wait()
    [row] = arena.run(out="run", resume=True).rows
    assert row.solved == 4 and calls() == row.total + 1


def test_a_game_that_ends_in_an_exception_is_counted_apart_and_played_again():
    broken = arena.run(strategies=model(OUTAGE), variants="2x3", jobs=1, out="run")
    [row] = arena.load("run").rows
    assert (row.status, row.solved, row.unfinished, row.rank) == ("unfinished", 8, 1, None)
    assert "429" in row.error.message and "--resume" in row.notes[0]
    before, [secret] = calls(), broken.games.filter(outcome="unfinished")["secret"]
    mended = arena.run(out="run", resume=True)
    assert (mended.rows[0].status, mended.rows[0].rank) == ("ok", 1)
    assert calls() - before == mended.games.filter(secret=secret)["moves"].item()


def test_a_submission_gains_nothing_by_calling_itself_independent():
    model(OUTAGE, name="class/ann.py")
    model(name="class/bo.py")
    Path("class/bo.py").write_text(Path("class/bo.py").read_text().replace("/calls", "/other"))
    rows = oracles.rows(arena.run(submissions="class", variants="2x3", jobs=1, sandbox=False))
    assert (rows["ann"]["status"], rows["ann"]["unfinished"]) == ("failed", 0)
    assert (rows["bo"]["status"], rows["bo"]["rank"]) == ("ok", None)


def test_the_default_limits_on_time_are_not_a_models():
    settings = Request().settings(None)
    assert settings.model_limits.move_time >= 600 and not settings.model_limits.match_time
    assert Request(flags={"move_time": 120}).settings(None).model_limits.move_time == 120


def test_a_model_that_is_edited_in_play_gets_no_mixed_figure():
    # Another process makes the edit, as an editor would.
    edit = "if os.path.getsize(CALLS) == 4: os.system('echo pass >> model.py')"
    [row] = arena.run(strategies=model(edit), variants="1x4", jobs=1, out="run").rows
    assert (row.mean, row.rank) == (None, None) and "edited" in row.error.message
    paid = calls()
    [row] = arena.run(out="run", resume=True).rows
    assert (row.solved, row.rank) == (4, 1) and calls() > paid
