import venv
from pathlib import Path

import pytest

import arena
from tests import bots, oracles

pytestmark = pytest.mark.slow

# Four secrets, and a tree three moves deep, for the scripts that need a new Python for each game.
TINY = "2x2"


def assert_all_play_first_fit(results):
    [rules] = results.rules.values()
    expected = [oracles.play(rules, secret, lambda _, fit: fit[0]) for secret in rules.secrets]
    for row in results.rows:
        assert (row.error, row.certified, row.random) == (None, True, False), row.strategy
        assert [game[-1] for game in oracles.games(results, row.strategy)] == expected


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_one_strategy_plays_alike_in_every_form(monkeypatch, needs, no_fork):
    needs("cc")
    monkeypatch.setenv("ARENA_NO_FORK", no_fork)
    forms = [
        bots.function("function"),
        bots.asking("asking"),
        bots.script("script"),
        bots.compiled("c"),
    ]
    assert_all_play_first_fit(arena.run(strategies=forms, variants=bots.SMALL))


def test_forks_and_their_fallback_draw_the_same_numbers(monkeypatch):
    draw = "ask(random.choice([game.rng.choice(game.candidates), game.candidates[0]]))"
    forked = arena.run(strategies=bots.asking("bot", draw), variants="2x3", trials=2)
    monkeypatch.setenv("ARENA_NO_FORK", "1")
    assert arena.run(strategies="bot.py", variants="2x3", trials=2).games.equals(forked.games)


def test_what_cannot_be_forked_falls_back_by_itself(write):
    write("moves.txt", "".join(f"{move}\n" for move in range(9)))
    pool = "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)"
    read_on = "assert int(file.read(2)) == len(game.history)\nask(game.candidates[0])"
    awkward = [
        bots.asking("threads", "ask(pool.submit(lambda: game.candidates[0]).result())", top=pool),
        bots.asking("offsets", read_on, top="file = open('moves.txt', 'rb', buffering=0)"),
        bots.script("descriptor", "input = lambda: os.read(0, 99).decode()"),
        bots.script("rewraps", "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer)"),
        bots.script(
            "last-word", "tell = lambda g, tell=tell: tell(g) if codes[1:] else exit(print(g))"
        ),
    ]
    assert_all_play_first_fit(arena.run(strategies=awkward, variants="2x3", move_time=20))


def test_the_fallback_survives_a_bare_except(monkeypatch):
    monkeypatch.setenv("ARENA_NO_FORK", "1")
    bot = bots.asking("bot", "try: ask(game.candidates[0])\nexcept: pass")
    assert arena.run(strategies=bot, variants=TINY).rows[0].total == 8


def test_programs_and_scripts_speak_other_dialects(write):
    bots.script(
        "homework",
        """
        def tell(guess):
            bulls = input(f"Move! I guess {'-'.join(guess)}. Bulls? ")
            return int(bulls), int(input("Cows? "))
        """,
    )
    # As on CodinGame: the length first, then -1 -1 before the first guess.
    bots.script("greeted", "assert (input(), input()) == ('2', '-1 -1')")
    bots.script("asian", "def tell(g): print(*g); return tuple(map(int, input()[::2]))")
    venv.create("own", symlinks=True)
    file = write(
        "t.toml",
        r"""
        variants = ["2x3"]
        [bots.homework]
        use = "homework.py"
        reply = "{bulls}\n{cows}"
        guess_pattern = 'I guess (\d)-(\d)'
        [bots.greeted]
        use = "greeted.py"
        greeting = "{length}\n-1 -1"
        [bots.greeted-in-its-own-environment]
        command = ["own/bin/python", "greeted.py"]
        greeting = "{length}\n-1 -1"
        [bots.asian]
        use = "asian.py"
        reply = "{bulls}A{cows}B"
        """,
    )
    assert_all_play_first_fit(arena.run(file))


# The protocol of Codeforces 753B: any four digits, and exit after "4 0".
CONTEST = r"""
#include <stdio.h>
int main(void) {
    char code[5] = "", ask[5] = "";
    int bulls, cows, found = 0, filler = '0';
    char digits[4];
    for (int digit = '0'; digit <= '9'; digit++) {
        printf("%c%c%c%c\n", digit, digit, digit, digit), fflush(stdout);
        scanf("%d %d", &bulls, &cows);
        if (bulls) digits[found++] = digit; else filler = digit;
    }
    for (int d = 0; d < 4; d++)
        for (int place = 0; place < 4; place++) {
            for (int p = 0; p < 4; p++) ask[p] = p == place ? digits[d] : filler;
            puts(ask), fflush(stdout), scanf("%d %d", &bulls, &cows);
            if (bulls) code[place] = digits[d];
        }
    puts(code), fflush(stdout), scanf("%d %d", &bulls, &cows);
}
"""


def test_a_contest_solution_enters_unchanged_on_codeforces_and_is_told_why_not_elsewhere(needs):
    needs("cc")
    contest, moo = arena.run(
        strategies=bots.compiled("sol", CONTEST), variants=["codeforces", "moo"], sample=20
    ).rows
    assert (contest.status, contest.mean, contest.certified) == ("ok", 27, True)
    assert "repeats a digit" in moo.error.message and "It is legal in" in moo.error.message


@pytest.mark.seeded_by_clock
def test_every_source_of_randomness_is_noticed():
    pick = "return game.candidates[{} % len(game.candidates)]".format
    entrants = [
        bots.function("module", pick("random.randrange(99)")),
        bots.function("at-import", pick("SALT"), top="SALT = random.randrange(99)"),
        bots.function("numeric", pick("np.random.randint(99)"), top="import numpy as np"),
        bots.function("unseeded", pick("random.Random().randrange(99)")),
        bots.function("clock", pick("time.time_ns() // 1009")),
        bots.function("seconds", pick("random.Random(int(time.time())).randrange(9999)")),
        bots.script("program", "import random, subprocess; random.shuffle(codes)"),
    ]
    for row in arena.run(strategies=entrants, variants=bots.SMALL, trials=2, jobs=4).rows:
        assert (row.random, row.trials, row.games) == (True, 2, 54), row.strategy
        # In ordinary play, only the bot that reads the clock at each move plays no one tree.
        assert row.certified == (row.strategy != "clock")
        assert row.trial_range


@pytest.mark.seeded_by_clock
def test_a_program_that_draws_from_the_second_is_random():
    text = "for guess in $(($(date +%s) % 9 + 1)) $(seq 9); do echo $guess; read answer; done"
    [row] = arena.run(strategies=bots.shell("bot", text), variants="1x9", trials=1).rows
    assert row.random


def test_a_program_reads_the_word_list_from_its_rules():
    bot = bots.script("bot", "import subprocess; codes = open(rules['words']).read().split()")
    [row] = arena.run(strategies=bot, variants=arena.Rules(words=["волк", "лиса", "сова"])).rows
    assert row.status == "ok"


def test_bots_with_helpers_of_one_name_never_meet(write):
    for name, at in (("first", 0), ("last", -1)):
        write(f"{name}/player.py", f"AT = {at}")
        bots.function(f"{name}/{name}", "return game.candidates[player.AT]", top="import player")
    results = arena.run(strategies=["first", "last"], variants="2x2", jobs=1)
    assert [oracles.games(results, name)[0][-1][0] for name in ("first", "last")] == ["11", "22"]
    assert not list(Path().rglob("__pycache__"))


READERS = {
    "select": """
        import select, sys
        input = lambda: select.select([sys.stdin], [], [])[0][0].readline()
        """,
    "thread": """
        import queue, sys, threading
        lines = queue.Queue()
        threading.Thread(target=lambda: [*map(lines.put, sys.stdin)], daemon=True).start()
        input = lines.get
        """,
    "swallows": """
        def tell(guess, tell=tell):
            while True:
                try: return tell(guess)
                except: print("Two numbers, please.")
        """,
    "reopens": "input = open(0).readline",
}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.half_are_thorough
def test_a_script_may_read_its_answers_in_any_way(reader):
    bot = bots.script("bot", READERS[reader])
    assert_all_play_first_fit(arena.run(strategies=bot, variants=TINY, move_time=20))


def test_a_guess_that_comes_with_the_kill_is_no_win():
    bot = bots.shell("late", "echo 1; read answer; printf 2; exec sleep 99")
    results = arena.run(strategies=bot, variants="1x2", move_time=0.5)
    assert [game[3] for game in oracles.games(results, "late")] == ["solved", "timeout"]
