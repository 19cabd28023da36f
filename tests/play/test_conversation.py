"""The Telegram bot's commands, without the network."""

import asyncio

import pytest

from arena.game.variants import BUNDLED_VARIANTS
from arena.play.telegram import conversation
from arena.play.telegram.blocking_calls import BlockingCalls
from arena.play.telegram.records import IncomingMessage, Seat
from arena.play.telegram.schema import open_database
from arena.play.telegram.store import Store
from arena.support.database import database_url


class Chat:
    def __init__(self, blocking_calls):
        self.blocking_calls = blocking_calls
        self.secret = "0250"
        self.count = 0

    def choice(self, secrets):
        return self.secret if self.secret in secrets else secrets[-1]

    def __call__(self, text, locale="en"):
        """Each message is sent ten seconds after the last."""
        self.count += 1
        store, seat = self.blocking_calls.store, Seat(1, 1)
        message = IncomingMessage(self.count, 1, 1, 1, None, True, locale, 10 * self.count, text)
        store.receive([message], 0)
        talk = conversation.Conversation(message, store.player(seat), self.blocking_calls)
        store.answer(seat, message, reply := asyncio.run(talk.reply()))
        return reply.text


@pytest.fixture
def chat(monkeypatch):
    engine = open_database(database_url("games.db"))
    with BlockingCalls(Store(engine)) as blocking_calls:
        monkeypatch.setattr(conversation, "_chance", talk := Chat(blocking_calls))
        yield talk
    engine.dispose()


def test_a_guess_is_answered_in_the_players_language(chat):
    assert chat("0202") == "0202 2B 1C"
    assert chat("0202", locale="ru") == "0202 2Б 1К"
    assert chat("/language RU") == "Буду говорить по-русски."
    assert "/language en" in chat("/language de")
    assert chat("/guess 0 2 0 2") == "0202 2Б 1К"


def test_a_win_is_timed_and_reviewed(chat):
    chat("/new")
    chat("1111")
    assert chat("123") == "A code has 4 digits. That cost you no move."
    assert chat("/hint").startswith("6,561 codes left")  # 9 ** 4
    chat("1333")
    lines = chat("0250").splitlines()
    assert lines[2:4] == ["You win! You found 0250 in 3 moves.", "Time: 0:50. Hints: 1."]
    assert "2. 1333 0B 0C: eliminated 2,465, left 4,096 (contradicts move 1)" in lines
    assert "No game is on" in chat("/hint") and "No game is on" in chat("/giveup")


@pytest.mark.slow
def test_races_are_won_drawn_and_lost_and_counted_beside_the_bots_means(chat):
    chat.secret = "1112"  # first-fit needs two moves
    chat("/variant Mastermind")
    endings = {"ahead of first-fit": ["1112"], "A draw": ["6666", "1112"], "You lose": ["6666"] * 2}
    for ending, guesses in endings.items():
        said = [chat(text) for text in ("/race first_fit", *guesses)]
        assert ending in said[-1] and "1111 3B 0C\n1112 4B 0C" in said[-1]
        assert not any("1111" in text for text in said[:-1])
    for text in ("1112", "6666", "1112", "6666", "/new", "/new"):
        chat(text)
    lines = chat("/stats").splitlines()
    assert lines[1:4] == [
        "Alone: 3 games, 2 solved.",
        "Moves in a solved game: 1.50 on average, 1 at best.",
        "Races: 1 won, 1 drawn, 1 lost.",
    ]
    # Knuth's 5801 moves, and Koyama and Lai's 5625, over 1296 secrets.
    assert "minimax: 4.48" in lines and "optimal: 4.34" in lines


def test_only_bundled_variants_and_bots_are_offered(chat, write):
    write("mine.toml", "[rules.tiny]\nlength = 1")
    write("mine.py", "open('ran', 'w')")
    chat("1111")
    for name in ("", "7x9", "mine.toml:tiny"):
        assert chat(f"/variant {name}").startswith("Your variant is repeats")
    assert chat("/race mine.py").startswith("Send /race and a level")
    assert "in 2 moves" in chat("0250")
    chat("/variant presence")  # which has no book
    assert chat("/race optimal").startswith("Send /race and a level")


@pytest.mark.parametrize("locale", ["en", "ru"])
def test_every_variant_can_be_chosen_and_given_up(chat, locale):
    for name in BUNDLED_VARIANTS:
        assert f"({name})" in chat(f"/variant {name}", locale)
        secret = chat.choice(conversation.bundled(name).secrets)
        assert secret in chat("/giveup", locale)


def test_start_lists_the_commands_and_spares_a_game_in_progress(chat):
    assert "I have a new secret" in chat("/start")
    chat("1111")
    assert "/giveup — give up" in chat("/start")
    assert "/help" in chat("/__init__")
    assert "in 2 moves" in chat("0250")
