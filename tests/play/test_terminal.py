"""`arena play`. On mastermind, first-fit guesses 1111 and then finds 1112."""

import os
import pty
import re
import select
import signal
import subprocess

import pytest

FIRST_FIT = ("-v", "mastermind", "--bot", "first-fit")


@pytest.fixture
def play(cli):
    def run(*arguments, typed="", review=False):
        lines = "".join(f"{line}\n" for line in typed.split(";")) if typed else ""
        ran = cli("play", *arguments, "--review" if review else "--no-review", stdin=lines)
        assert ran.code == 0, ran.err
        return " ".join(ran.out.split())

    return run


@pytest.mark.parametrize(
    ("typed", "ending"),
    [
        ("1234;5678", "You win! You found 5678 in 2 moves."),
        ("1234;1235", "You lose: no tries are left. The secret was 5678."),
        ("1234;/giveup", "You gave up. The secret was 5678."),
        ("1234", "You left the game. The secret was 5678."),
        ("quit;5678", "You left the game. The secret was 5678."),
    ],
)
def test_solo_ends(play, typed, ending):
    assert ending in play("--secret", "5678", "--tries", 2, typed=typed)


@pytest.mark.parametrize(("mode", "own_secret"), [("versus", "1112;"), ("race", "")])
@pytest.mark.parametrize(
    ("typed", "tries", "ending"),
    [
        ("1112", 9, "You win! You found 1112 in 1 move, ahead of first-fit."),
        ("6666;1112", 9, "A draw: you and first-fit both needed 2 moves."),
        ("6666;5555;1112", 9, "You lose: first-fit needed only 2 moves."),
        ("6666;1112", 1, "A draw: neither side made it in 1 move."),
    ],
)
@pytest.mark.slow
def test_a_game_against_a_bot_ends(play, mode, own_secret, typed, tries, ending):
    flags = ("--mode", mode, "--secret", "1112", "--tries", tries)
    assert ending in play(*flags, *FIRST_FIT, typed=own_secret + typed)


def test_in_versus_the_bot_attacks_your_secret_which_is_not_echoed(play):
    out = play("--mode", "versus", "--secret", "6666", *FIRST_FIT, typed="7777;1345;6611")
    assert '"7" is not among 123456.' in out
    assert "you 6611 2B 0C first-fit 1111 1B 0C" in out and "1345" not in out


def test_a_seed_repeats_the_drawn_secrets(play):
    games = [play("--mode", "versus", "--seed", seed, typed=";/quit") for seed in (1, 1, 2)]
    drawn = [re.findall(r"secret (?:is|was) (\d{4})", game) for game in games]
    assert len(drawn[0]) == 2 and drawn[0] == drawn[1] != drawn[2]


def test_in_a_race_the_bots_guesses_are_hidden_until_the_end(play):
    out = play("--mode", "race", "--secret", "1112", *FIRST_FIT, typed="6666;1112")
    during, after = out.split("A draw")
    assert "1111" not in during and "1111 3B 0C" in after


def test_a_races_review_stops_where_the_tries_did(play):
    out = play("--mode", "race", "--secret", "6666", "--tries", 2, *FIRST_FIT, typed="1234;1235")
    assert "2222 0B 0C" in out and "3333" not in out


def test_help_explains_each_command(play):
    out = play(typed="/help")
    assert "/hint how many codes are left" in out and "/giveup give up" in out


@pytest.mark.slow
def test_the_review_gives_each_moves_cost_against_perfect_play(play):
    out = play("-v", "mastermind", "--secret", "1112", typed="6666;1112", review=True)
    assert f"1 6666 +{693 / 1296:.2f} 1123 2 1112 +" in out


def test_a_demo_counts_the_codes_left(play):
    out = play("--mode", "demo", "--secret", "1112", *FIRST_FIT)
    assert "1. 1111 3B 0C 20 codes left 2. 1112 4B 0C 1 code left" in out
    assert out.endswith("first-fit found 1112 in 2 moves.")


@pytest.mark.parametrize(("level", "bot"), [("beginner", "beginner"), ("best", "optimal")])
def test_levels_name_bots(play, level, bot):
    assert f"{bot} found 5678" in play("--mode", "demo", "--level", level, "--secret", "5678")


def test_a_bot_that_fails_is_out_and_the_game_goes_on(play, write):
    source = """
        from arena import strategy

        @strategy
        def clumsy(game):
            if game.history:
                raise ValueError("[red]\\x1b[2J")
            return "1234"
        """
    flags = ("--mode", "versus", "--bot", write("clumsy.py", source), "--secret", "5678")
    out = play(*flags, typed="9876;1234;1235;1236;5678")
    assert out.count("clumsy is out of the game") == 1 and "You win" in out
    assert "[red]" in out and "\x1b" not in out


def test_mistakes_are_explained_and_cost_no_move(play):
    out = play("--secret", "5678", typed="123;1123;0123;12\x1b4;;/what;5 6 7 8")
    for reason in ("has 4 digits", "no repeats. That", "start with 0", '"\\x1b" is not among'):
        assert reason in out
    assert "in 1 move." in out and "\x1b" not in out


def test_consistent_only_names_the_answer_that_a_guess_ignores(play, write):
    write("hard.toml", "[rules.hard]\nconsistent_only = true")
    out = play("-v", "hard.toml:hard", "--secret", "5678", typed="1234;1567;5678")
    assert "That contradicts 1234 0B 0C" in out and "in 2 moves" in out


def test_hints_give_the_codes_left_and_then_a_guess_that_fits(play):
    out = play("--secret", "5678", typed="?;1234;/hint;hint;5678")
    assert "4,536 codes left" in out and "300 codes left" in out  # 5 * 5 * 4 * 3
    assert re.search(r"Try [5-9][05-9]{3}\.", out) and "Hints: 3." in out


def test_a_word_that_is_also_a_command_is_a_guess(play):
    assert "You found hint in 2 moves" in play("-v", "words", "--secret", "hint", typed="quit;HINT")


@pytest.mark.slow
def test_the_review_shows_what_guesses_did_and_how_the_bots_fared(play):
    out = play("-v", "mastermind", "--secret", "1112", typed="6666;6555;1112", review=True)
    assert "1 6666 0B 0C 671 625 2 6555 0B 0C 369 256 contradicts move 1 3 1112 4B 0C 255 1" in out
    assert "first-fit 2 1111 1112" in out and re.search(r"minimax \d 1122 ", out)


def test_the_locale_chooses_russian(play, monkeypatch):
    monkeypatch.setenv("LC_MESSAGES", "ru_RU.UTF-8")
    out = play("-v", "repeats", "--secret", "0250", typed="0202;0250")
    assert "0202 2Б 1К" in out and "Вы отгадали 0250 за 2 хода." in out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--mode rase", 'Did you mean "race"?'),
        ("--mode race --level begginer", 'Did you mean "beginner"?'),
        ("--mode race --level best --bot entropy", "not both"),
        ("--mode race --bot optimal -v 3x3", "optimal does not support 3x3"),
        ("--mode versus --bot optimal -v 3x3", "optimal does not support 3x3"),
        ("--mode demo --bot optimal -v 3x3", "optimal does not support 3x3"),
        ("--mode mind --bot optimal -v 3x3", "optimal does not support 3x3"),
        ("--mode mind --secret 1234", "the secret stays with you"),
        ("--bot entropy", "A solo game has no opponent"),
        ("--lang de", "Choose from: en, ru."),
        ("--secret 1123", "That is not a secret"),
    ],
)
@pytest.mark.slow
def test_bad_flags_are_refused(cli, flags, message):
    ran = cli("play", *flags.split())
    assert (ran.code, ran.out) == (2, "") and message in ran.err


@pytest.mark.slow
def test_at_a_terminal_a_secret_is_unseen_and_ctrl_c_leaves_cleanly(cli_process):
    screen, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": subprocess.STDOUT}
    process = cli_process("play", "--mode", "versus", *FIRST_FIT, start_new_session=True, **streams)
    shown = b""

    def wait_for(text):
        nonlocal shown
        while text not in shown:
            assert select.select([screen], [], [], 120)[0], shown
            shown += os.read(screen, 4096)

    try:
        wait_for(b"Your secret (unseen")
        os.write(screen, b"6543\n")
        wait_for(b"Move 1")
        process.send_signal(signal.SIGINT)
        # A signal that comes just before the read begins is acted on when the read ends.
        os.write(screen, b"\n")
        assert process.wait(120) == 130
        os.write(terminal, b"the end")
        wait_for(b"the end")
    finally:
        os.close(screen)
        os.close(terminal)
    assert b"6543" not in shown and b"Traceback" not in shown
