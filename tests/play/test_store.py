"""Storage, on SQLite and on MariaDB."""

import asyncio
import contextlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import event

from arena.game.variants import bundled
from arena.play.contest import BotGame, Contest, Result
from arena.play.telegram.blocking_calls import BlockingCalls
from arena.play.telegram.records import (
    FinishedGame,
    IncomingMessage,
    Migration,
    Player,
    Reply,
    Seat,
)
from arena.play.telegram.schema import open_database
from arena.play.telegram.store import Store
from arena.support.database import database_url
from arena.support.errors import InputError
from tests.waiting import until

SAMPLE = Path(__file__).parents[1] / "samples" / "telegram-1" / "games.sql"
SEAT = Seat(-(2**51), 2**51)
WON = FinishedGame("repeats", None, Result.WIN, 7, 1)
DAY = 24 * 3600


def message(update_id, text="1234", chat=SEAT.chat_id):
    return IncomingMessage(update_id, chat, SEAT.user_id, 5, None, False, "ru", 2**33, text)


@pytest.fixture
def connect():
    with contextlib.ExitStack() as stack:

        def opened(database):
            engine = open_database(database_url(database))
            stack.callback(engine.dispose)
            return engine

        yield opened


@pytest.fixture
def store(connect, database):
    return Store(connect(database))


@pytest.mark.slow
def test_a_game_of_any_length_survives_reopening(store, connect, database):
    rival = BotGame("entropy", "боёк", ["роза", "боёк"])
    contest = Contest(bundled("words-ru"), "боёк", rival, guesses=["роза"] * 9000, hints=[0, 3])
    player = Player("words-ru", "ru", contest, 2**33)
    store.receive([message(1)], 0)
    store.answer(SEAT, message(1), Reply("роза 1Б 0К 🐮", player))
    assert Store(connect(database)).pending(SEAT, message(1)) == (player, "роза 1Б 0К 🐮")
    assert store.player(Seat(SEAT.chat_id, 1)) == Player()


def test_unfinished_letters_come_back_whole_and_in_order(store):
    first, second, third = message(90, "'); DROP TABLE x; -- %s 🐂"), message(91), message(3, "ёж")
    store.receive([first, second], 10)
    store.receive([third], 11)
    store.finish(second)
    assert store.unfinished() == [(SEAT, first), (SEAT, third)]


def test_a_letter_has_its_effect_once(store):
    for variant in ("moo", "bagels"):
        store.receive([message(1), message(1)], 0)
        store.answer(SEAT, message(1), Reply("Won", Player(variant), [WON]))
    store.finish(message(1))
    store.receive([message(1)], DAY)
    assert store.pending(SEAT, message(1)) is None
    assert store.player(SEAT).variant == "moo"
    assert store.scores(SEAT.user_id, "repeats") == [WON]
    assert store.scores(SEAT.user_id, "moo") == store.scores(1, "repeats") == []


def test_a_state_may_be_saved_unchanged(store):
    for update_id in (1, 2):
        store.receive([message(update_id)], 0)
        store.answer(SEAT, message(update_id), Reply("The rules", Player("moo")))
    assert store.pending(SEAT, message(2)) == (Player("moo"), "The rules")


def test_a_failed_save_leaves_no_half_of_a_move(connect, database):
    store = Store(engine := connect(database))
    store.receive([message(1)], 0)

    @event.listens_for(engine, "before_cursor_execute")
    def fail_at_the_score(connection, cursor, statement, *rest):
        if "arena_scores" in statement:
            raise OSError

    with pytest.raises(OSError):
        store.answer(SEAT, message(1), Reply("Won", Player("moo"), [WON]))
    assert store.pending(SEAT, message(1)) == (Player(), None)


def test_an_id_may_be_used_again_after_a_week(store):
    store.receive([message(1), message(2)], 0)
    store.finish(message(1))
    store.receive([message(1, "5678")], 7 * DAY)
    assert store.unfinished() == [(SEAT, message(2)), (SEAT, message(1, "5678"))]


def test_a_supergroup_keeps_its_groups_seats(store):
    moved, later = Migration(SEAT.chat_id, -5), message(1, chat=-5)
    assert store.receive([moved, moved, later], 0) == [(SEAT, later)]


@pytest.mark.slow
def test_a_newer_format_is_refused(connect, database):
    with connect(database).begin() as db:
        db.exec_driver_sql("UPDATE arena_format SET version = 2")
    with pytest.raises(InputError, match=r"has format 2, and this Arena reads format 1\. Upgrade"):
        connect(database)


@pytest.mark.slow
def test_a_connection_lost_in_mid_transaction_is_made_again(connect, mariadb, mariadb_url, caplog):
    store = Store(engine := connect(mariadb_url))

    @event.listens_for(engine, "before_cursor_execute", once=True)
    def hang_up(connection, cursor, *rest):
        mariadb.query(f"KILL {cursor.connection.thread_id()}")

    with BlockingCalls(store) as blocking_calls:
        asyncio.run(blocking_calls.stored(store.receive, [message(1)], 0))
    assert store.unfinished() == [(SEAT, message(1))]
    assert "trying again" in caplog.text


@pytest.mark.slow
def test_a_frozen_server_is_given_up_on_and_tried_again(
    connect, mariadb_url, frozen, caplog, monkeypatch
):
    monkeypatch.setattr("arena.support.database.SILENT_SECONDS", 1)
    store = Store(connect(mariadb_url))
    with BlockingCalls(store) as blocking_calls, ThreadPoolExecutor() as thread:
        with frozen():
            saving = thread.submit(
                asyncio.run, blocking_calls.stored(store.receive, [message(1)], 0)
            )
            until(lambda: "trying again" in caplog.text)
        saving.result()
    assert store.unfinished() == [(SEAT, message(1))]


@pytest.mark.slow
def test_a_server_that_is_frozen_at_the_start_is_named(connect, mariadb_url, frozen):
    with frozen(), pytest.raises(InputError, match=r"Can't open the database arena.*timed out"):
        connect(f"{mariadb_url}&read_timeout=1")


def test_the_sample_of_format_1_still_opens(connect):
    with contextlib.closing(sqlite3.connect("old.db")) as db:
        db.executescript(SAMPLE.read_text(encoding="utf-8"))
    store = Store(connect("old.db"))
    player = store.player(Seat(7, 7))
    assert (player.variant, player.language) == ("repeats", "ru")
    assert player.contest.turns == [("0202", (2, 1))]
    assert (player.contest.rival.name, player.contest.hints) == ("first-fit", [1])
    assert store.scores(7, "repeats") == [WON]
    assert [(seat, each.text) for seat, each in store.unfinished()] == [((-5, 7), "/new")]
