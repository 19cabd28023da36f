"""The whole command, through aiogram, against the stand-in. Each test has chats of its own."""

import json
import os
import re
import signal
import time

import pytest

from tests.play.running import Running, answer, needs_aiogram, wrong
from tests.play.standin import DROP, HANG, ME, TOKEN, StandIn, refusal, success

pytestmark = needs_aiogram

NEW = "I have a new secret"


@pytest.fixture(scope="module")
def api():
    with StandIn() as server:
        yield server


@pytest.fixture(scope="module")
def bot(api, tmp_path_factory):
    with Running(tmp_path_factory.mktemp("bot"), api) as running:
        yield running


@pytest.fixture
def begin(api, bot):
    """Starts a game, and returns its secret."""

    def new_game(chat, user=None):
        assert NEW in api.ask(chat, "/new", user=user)
        return bot.secret(chat, user)

    return new_game


@pytest.mark.slow
def test_200_chats_play_at_once_with_no_mix_up(api, bot):
    chats = range(2**40, 2**40 + 200)
    guesses = {chat: f"{number * 49:04}" for number, chat in enumerate(chats)}
    for chat, guess in guesses.items():
        api.write(chat, guess)
        api.write(chat, "/giveup")
    secrets = set()
    for chat, guess in guesses.items():
        first, second = api.read(chat), api.read(chat)
        secret = guess if "You win" in first else re.search(r"secret was (\d{4})", second)[1]
        assert first.splitlines()[0] == answer(secret, guess)
        assert f"\n1. {answer(secret, guess)}: " in first + second
        secrets.add(secret)
    assert len(secrets) > 100


def test_an_update_delivered_twice_counts_once(api, begin):
    secret = begin(1)
    with api.changed:  # both in one batch
        update = api.push(api.write(1, wrong(secret)))
    assert api.read(1) == answer(secret, wrong(secret))
    api.push(update)
    assert "in 2 moves" in api.ask(1, secret)


def test_ids_that_start_again_lower_are_served(api, begin):
    secret = begin(2)
    with api.changed:
        api.write(2, secret)
        api.unconfirmed[-1]["update_id"] = 7
    assert "in 1 move." in api.read(2)


def test_odd_messages_do_no_harm(api, begin):
    secret = begin(3)
    sticker = {"file_id": "a", "file_unique_id": "b", "type": "regular", "width": 1, "height": 1}
    sticker |= {"is_animated": False, "is_video": False}
    assert "only read text" in api.ask(3, None, sticker=sticker)
    api.write(3, secret, kind="edited_message")
    api.write(3, secret, date="not a date")
    api.push({"kind_of_update_from_the_future": {}})
    for text in ("9" * 4096, "😀" * 2048, "'; DROP TABLE arena_players; --", "{n}\0\x1b", "<b>1"):
        assert "no move" in api.ask(3, text)
    name = {"first_name": "<b>*[Ann](tg://user?id=1)_`{0}"}
    assert "Let's play" in api.ask(3, "/start", sender=name)
    assert "in 1 move." in api.ask(3, secret, sender=name)
    assert not any("parse_mode" in message for message in api.sent[3])


def test_a_slow_hint_holds_up_only_its_own_chat(api, bot, begin):
    secret = begin(4)
    assert api.ask(4, "/hint").startswith("10,000 codes left")
    api.write(4, "/hint")
    api.write(4, secret)
    assert "You win" in api.ask(5, begin(5))
    assert len(api.sent[4]) == 2
    (bot.folder / "hint-is-ready").touch()
    assert api.read(4) == "Try 0000."
    assert "You win" in api.read(4)


def test_a_fault_is_logged_and_leaves_the_game_as_it_was(api, bot, begin):
    secret = begin(40)
    api.ask(40, wrong(secret))
    api.ask(40, "/hint")
    assert "went wrong" in api.ask(40, "/hint")
    assert "A planted fault" in bot.output()
    assert "in 2 moves.\nTime: 0:00. Hints: 1." in api.ask(40, secret)


@pytest.mark.slow
def test_a_reply_waits_as_long_as_a_429_asks(api, begin):
    secret = begin(6)
    api.troubles[6] = [refusal(429, "Too Many Requests: retry after 1", retry_after=1)]
    api.write(6, wrong(secret))
    api.write(6, secret)
    assert api.read(6) == answer(secret, wrong(secret))
    assert "in 2 moves" in api.read(6)
    assert api.attempts[6][2] - api.attempts[6][1] >= 1


@pytest.mark.slow
def test_outages_are_waited_out_and_logged_without_the_token(api, bot, begin):
    secret = begin(7)
    api.troubles["getUpdates"] = [(502, "<html>Bad Gateway</html>"), DROP]
    api.troubles[7] = [refusal(500, f"No route to /bot{TOKEN}/sendMessage"), DROP]
    assert api.ask(7, wrong(secret)) == answer(secret, wrong(secret))
    assert "in 2 moves" in api.ask(7, secret)
    assert "No route to /bot4242:***/sendMessage" in bot.output()
    assert TOKEN.partition(":")[2] not in bot.output()


@pytest.mark.parametrize(
    ("chat", "odd"), [(50, success({"message_id": "new kind"})), (51, (200, '{"ok": true, "res'))]
)
def test_a_reply_that_was_accepted_is_not_sent_again(api, begin, chat, odd):
    secret = begin(chat)
    api.troubles[chat] = [odd]
    api.write(chat, wrong(secret))
    assert "in 2 moves" in api.ask(chat, secret)
    assert len(api.attempts[chat]) == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chat", "bare"),
    [
        (60, refusal(429, "Too Many Requests")),
        (61, refusal(429, "Too Many Requests", retry_after=0)),
        (62, (500, '{"ok": false}')),
    ],
)
def test_a_refusal_that_names_no_pause_is_waited_out(api, begin, chat, bare):
    secret = begin(chat)
    api.troubles[chat], api.troubles["getUpdates"] = [bare], [bare]
    api.write(chat, wrong(secret))
    api.write(chat, secret)
    assert api.read(chat) == answer(secret, wrong(secret))
    assert "in 2 moves" in api.read(chat)
    assert NEW in api.ask(chat, "/new")


def test_a_player_who_blocked_the_bot_can_come_back(api, begin):
    secret = begin(8)
    api.troubles[8] = [refusal(403, "Forbidden: bot was blocked by the user")]
    api.write(8, wrong(secret))
    assert "in 2 moves" in api.ask(8, secret)


@pytest.mark.slow
def test_a_long_review_comes_in_several_messages(api, begin):
    secret = begin(9)
    for _ in range(80):
        api.write(9, wrong(secret))
    assert len({api.read(9) for _ in range(80)}) == 1
    lines = [*api.ask(9, "/giveup").splitlines(), *api.read(9).splitlines()]
    numbered = [line.partition(".")[0] for line in lines if "eliminated" in line]
    assert numbered == [str(move) for move in range(1, 81)]


def test_in_a_group_each_has_a_game_and_other_talk_is_ignored(api, begin):
    anns, bobs = begin(-10, user=11), begin(-10, user=12)
    for talk in (anns, "/giveup@other_bot", "/weather", None):
        api.write(-10, talk, user=11)
    api.write(-10, "/new", user=13, sender={"is_bot": True})
    update = api.write(-10, f"/guess@arena_bot {anns}", 11, message_thread_id=5, is_topic_message=1)
    assert f"You found {anns} in 1 move." in api.read(-10)
    sent = api.sent[-10][-1]
    assert json.loads(sent["reply_parameters"])["message_id"] == update["message"]["message_id"]
    assert sent["message_thread_id"] == "5"
    ours = {"message_id": 1, "date": 1, "chat": {"id": -10, "type": "supergroup"}, "from": ME}
    assert api.ask(-10, wrong(bobs), user=12, reply_to_message=ours) == answer(bobs, wrong(bobs))
    assert f"You found {bobs} in 2 moves." in api.ask(-10, f"@Arena_bot {bobs}", user=12)


def test_punctuation_may_follow_the_bots_name(api, begin):
    guess = wrong(secret := begin(-70, user=71))
    for talk in ("@arena_bot_2, {}", "@arena_bots {}", "@arena_bot's {}", "@arena_bot, /new@other"):
        api.write(-70, talk.format(secret), user=71)
    for form in ("@Arena_bot, {}", "@arena_bot,{}", "@arena_bot: {}", "@arena_bot — /Guess {}"):
        api.write(-70, form.format(guess), user=71)
    api.write(-70, f"/guess {secret}", user=71)
    assert [api.read(-70) for _ in range(4)] == [answer(secret, guess)] * 4
    assert "in 5 moves" in api.read(-70)


def test_a_game_follows_its_group_into_a_supergroup(api, begin):
    secret = begin(-20, user=21)
    api.troubles[-20] = [refusal(400, "Bad Request: group was upgraded", migrate_to_chat_id=-1020)]
    api.write(-20, f"/guess {wrong(secret)}", user=21)
    assert api.read(-1020) == answer(secret, wrong(secret))
    api.write(-20, user=21, migrate_to_chat_id=-1020)
    assert "in 2 moves" in api.ask(-1020, f"/guess {secret}", user=21)


def test_the_menu_and_replies_follow_the_apps_language(api, bot):
    assert "Я загадал" in api.ask(30, "/new", sender={"language_code": "ru-RU"})
    assert api.menus[None][0] == {"command": "new", "description": "start a new game"}
    assert api.menus["ru"][0] == {"command": "new", "description": "начать новую партию"}


@pytest.mark.slow
def test_a_kill_in_mid_game_loses_no_move(tmp_path):
    with StandIn() as api:
        with Running(tmp_path, api) as bot:
            api.ask(1, "/new")
            secret = bot.secret(1)
            guesses = [wrong(secret, by) for by in (1, 2, 3, 4)]
            api.ask(1, guesses[0])
            # At the kill one move is answered, one is made but not answered, one is confirmed
            # but not made, and one is still to be written.
            api.troubles[1] = [HANG]
            api.write(1, guesses[1])
            api.write(1, guesses[2])
            api.wait_for(lambda: not api.troubles[1] and not api.unconfirmed)
        api.write(1, guesses[3])
        with Running(tmp_path, api) as bot:
            assert [api.read(1) for _ in range(3)] == [answer(secret, g) for g in guesses[1:]]
            assert f"You found {secret} in 5 moves" in api.ask(1, secret)


@pytest.mark.slow
def test_sigterm_stops_it_cleanly(tmp_path):
    with StandIn() as api, Running(tmp_path, api) as bot:
        api.ask(1, "/new")
        os.kill(bot.process.pid, signal.SIGTERM)
        assert bot.exit_status() == 130
        assert [line.split()[2] for line in bot.output().splitlines()] == ["INFO", "INFO"]


@pytest.mark.slow
def test_sigterm_stops_it_while_the_database_is_frozen(tmp_path, mariadb_url, frozen):
    database = ("--database", f"{mariadb_url}&read_timeout=9999")
    with StandIn() as api:
        with Running(tmp_path, api, *database) as bot:
            api.ask(1, "/new")
            with frozen():
                api.write(1, "/giveup")
                time.sleep(0.3)  # nothing outside shows that it has begun to wait
                os.kill(bot.process.pid, signal.SIGTERM)
                assert bot.exit_status() == 130
        with Running(tmp_path, api, *database):
            api.wait_for(lambda: "secret was" in api.sent[1][-1]["text"])


@pytest.mark.slow
def test_it_serves_on_an_event_loop_without_signal_handlers(tmp_path):
    with StandIn() as api, Running(tmp_path, api, on_windows=True) as bot:
        assert NEW in api.ask(1, "/new")
        os.kill(bot.process.pid, signal.SIGINT)
        assert bot.exit_status() == 130


def test_a_wrong_token_is_refused_and_not_shown(tmp_path):
    with StandIn() as api, Running(tmp_path, api, token="1:mistyped") as bot:
        assert bot.exit_status() == 2
        assert "Unauthorized. Check TELEGRAM_BOT_TOKEN" in bot.output()
        assert "mistyped" not in bot.output()


def test_it_stops_if_another_program_takes_the_updates(tmp_path):
    with StandIn() as api:
        api.troubles["getUpdates"] = [refusal(409, "Conflict: terminated by other getUpdates")]
        with Running(tmp_path, api) as bot:
            assert bot.exit_status() == 2
            assert "Another program" in bot.output()
