import sys

import pytest

import arena
from arena.runner.dialect import as_toml
from tests import bots
from tests.entrants import programs
from tests.entrants.programs import as_program, first_fit_total, outcome, row_of, script, table

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]

PLAIN = "print(guess); answer = two(input())"
DIALECTS = {
    "a count beside it, cows first": {
        "turn": "answer = two(input(f'Ход {guess}, осталось {len(left) + 120}: '))[::-1]"
    },
    "a list from zero, on two lines": {
        "turn": "print([*map(int, guess)]); answer = int(input('B? ')), int(input('C? '))",
        "symbols": "0123",
    },
    "dots, joined, and an announced end": {
        "turn": """
            if len(left) == 1: sys.exit(print(f"答案是{guess}"))
            answer = divmod(int(input(".".join(guess) + " ")), 10)"""
    },
    "a yes or no first": {
        "turn": """
            if input(f"Ist es {guess}? (j/n) ") == "j": break
            answer = two(input(f"Antwort für {guess}: "))"""
    },
    "set-up questions": {
        "before": """
            assert input("How many pegs? ") == "3" and input("Available colours: ") == "1234"
            assert input("Press Enter to start") == ''""",
        "turn": PLAIN,
    },
    "an example in the instructions": {
        "before": "input('Think of a code such as 432. Your name? '); input('Your town? ')",
        "turn": "answer = int(input(f'Try {guess}. Bulls? ')), int(input('Cows? '))",
    },
    "letters that its prompt shows": {
        "turn": "told = input(f'{guess}, as in 1S2B: '); answer = two(told[:-1], 'S')"
    },
    "marks that its prompt explains": {
        "turn": """
            marks = input(f"{guess}\\nG for a hit, W for near, B for a miss: ").split()
            assert len(marks) == 3
            answer = marks.count("G"), marks.count("W")"""
    },
    "a pause after each answer": {
        "turn": "answer = two(input(f'Try {guess}: ')); input('Press Enter to continue')"
    },
    "the codes that remain, after the guess": {
        "turn": "print('Try', guess); print('Left:', *left[::-1]); answer = two(input())"
    },
    "a first guess of its own that Enter skips": {
        "turn": """
            told = input(f"Try {guess}: " if len(left) < 24 else f"Start mit {guess} oder Enter? ")
            if not told: left.append(left.pop(0)); continue
            answer = two(told)""",
    },
    "it asks what was guessed": {
        "turn": "assert input(f'Try {guess}. You tried: ') == guess; answer = two(input())"
    },
}


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.half_are_thorough
def test_a_dialect_is_found_and_gives_the_true_total(dialect):
    script(**DIALECTS[dialect])
    row = as_program()
    assert outcome(row) == first_fit_total()
    assert row.notes[0].startswith("Its dialect was found by trial")
    kept = table('use = "bot.py"', *as_toml(row.dialect), sample=3)
    assert (kept.solved, kept.dialect) == (3, None)


def test_a_dropped_zero_is_put_back():
    bot = script("print('Guess', int(guess)); answer = two(input())", symbols="0123")
    rules = arena.Rules(3, symbols="0123")
    assert outcome(row_of(bot, {"zeros": rules})) == first_fit_total()


def test_zeros_that_only_later_guesses_drop_are_put_back():
    turn = """
        print(f"{'New' if len(left) < 27 else 'First'} guess: {int(guess)}")
        answer = two(input())"""
    before = """
        left = sorted(map("".join, itertools.product("012", repeat=3)), key=lambda c: c != "211")
        def score(secret, guess):
            bulls = sum(a == b for a, b in zip(secret, guess))
            return bulls, sum(min(secret.count(s), guess.count(s)) for s in "012") - bulls"""
    script(turn, before)
    row = as_program(variant={"zeros": arena.Rules(3, "012", repeats=True)})
    assert (row.solved, row.dialect["zero_fill"]) == (27, True)


def test_the_standard_dialect_is_not_searched_for():
    row = row_of(script(f"print('Not 432'); {PLAIN}"))
    assert (outcome(row), row.dialect) == (first_fit_total(), None)


@pytest.mark.every_step
def test_a_guess_that_is_shown_twice_is_one_move():
    turn = """
        if input(f"{guess}, oder? ") == "ja": break
        answer = two(input(f"{guess}: "))"""
    script(turn)
    assert outcome(as_program()) == first_fit_total()


def test_a_bot_that_can_do_without_its_answers_still_gets_them():
    turn = """
        told = input(f"Try {guess}: ")
        if "," not in told: left.pop(0); continue
        answer = two(told, ",")"""
    script(turn)
    assert outcome(as_program()) == first_fit_total()


def test_every_guess_counts_for_a_bot_that_ignores_its_answers():
    bot = bots.shell("counts", 'for n in 1 2 3 4 5 6; do echo "Try $n"; read answer; done')
    assert outcome(row_of(bot, "1x6")) == 1 + 2 + 3 + 4 + 5 + 6


def test_a_prompt_on_standard_error_is_heard_and_diagnostics_are_not():
    script("""
        print("debug: 432", file=sys.stderr, flush=True)
        print("Thinking")
        answer = two(input(f"Try {guess}: "))""")
    assert outcome(as_program()) == first_fit_total()


@pytest.mark.parametrize(
    "turn",
    [
        "print(*(['red', 'blue', 'tan', 'jade'][int(s) - 1] for s in guess))",
        "print('Is it', *(['red', 'blue', 'pink', 'gold'][int(s) - 1] for s in guess), '? 111')",
        "print('Versuch', [['rot', 'blau', 'lila', 'grau'][int(s) - 1] for s in guess], 'bitte.')",
        "for peg in guess: print('peg:', peg)",
        "print('One of', *left[:2]); guess = input('Which? ')",
    ],
    ids=["names", "colours in a sentence", "names in a list", "a peg a line", "a choice"],
)
@pytest.mark.half_are_thorough
def test_the_toml_that_is_offered_plays(turn, write):
    row = row_of(script(f"{turn}\nanswer = two(input())"))
    assert not row.solved
    write("pasted.toml", row.error.message.partition("\n")[2])
    pasted = row_of("pasted.toml:bot")
    assert pasted.status == "ok", row.error.message
    assert "Which" in turn or pasted.total == first_fit_total()


def test_a_program_with_its_own_secret_is_recognised():
    turn = "print('Try', guess); answer = score('321', guess)\nif answer[0] == 3: break"
    assert "against its own secret" in outcome(row_of(script(turn, symbols="0123")))


def test_a_crash_is_not_taken_for_another_fault():
    assert "ZeroDivisionError" in outcome(row_of(script(PLAIN, before="print(123, 321); 1 / 0")))


def test_a_crash_on_the_first_answer_is_named():
    assert "status 7" in outcome(row_of(bots.shell("dies", "echo 123; read x; exit 7"), sample=1))


def test_a_trial_that_runs_out_of_time_says_so():
    script("answer = two(input(f'Try {guess}: ')); import time; time.sleep(600)")
    assert outcome(as_program(move_time=1.5, sample=1)).startswith("A trial game ran out of time")


@pytest.mark.parametrize(
    ("guess", "cause"),
    [("123", "has 3 digits"), ("1122", "legal in repeats"), ("crane", "legal in five-letters")],
)
def test_a_program_for_other_rules_is_told_that_first(guess, cause):
    bot = bots.shell("other", f'echo "My guess: {guess}"; read answer')
    message = outcome(row_of(bot, "classic", sample=1))
    assert message.startswith("Its first guess does not fit these rules")
    assert cause in message and "-v" in message


def test_the_adapter_that_is_offered_for_a_class_plays(write):
    solver = """
        class Solver:
            def __init__(self, codes): self.left = codes
            def guess(self): return self.left[0]
            def update(self, guess, bulls, cows):
                def told(code):
                    hits = sum(a == b for a, b in zip(code, guess))
                    return hits, len(set(code) & set(guess)) - hits
                self.left = [code for code in self.left if told(code) == (bulls, cows)]"""
    message = outcome(row_of(write("theirs.py", solver)))
    adapter, _, pasted = message.partition("adapt.py:")[2].partition("Then put this")
    write("adapt.py", adapter)
    write("pasted.toml", pasted.partition("\n")[2])
    assert outcome(row_of("pasted.toml:theirs")) == first_fit_total()


def test_other_cows_are_recognised():
    other = """
        def score(secret, guess):
            bulls = sum(a == b for a, b in zip(secret, guess))
            return bulls, sum(a != b and b in secret for a, b in zip(secret, guess))"""
    bots.script("bot", other)
    assert "count cows otherwise" in outcome(as_program(variant=bots.SMALL))


def test_python_2_is_recognised(write):
    assert "Python 2" in outcome(row_of(write("bot.py", "print '123'\nraw_input()\n")))


def test_crlf_after_the_interpreter_is_recognised(write, tmp_path):
    (tmp_path / write("bot.sh", b"#!/bin/sh\r\necho 123\r\n")).chmod(0o755)
    assert "CRLF" in outcome(row_of("./bot.sh"))


def test_waiting_for_input_that_never_comes_needs_no_time_out():
    assert "waits for input" in outcome(row_of(bots.shell("mute", "cat >/dev/null")))


def test_a_program_that_listens_while_it_thinks_is_left_to_think():
    script(PLAIN, before="import select; select.select([0], [], [], 0.9)")
    row = as_program(sample=1)
    assert (row.status, row.dialect) == ("ok", None)


def test_nodes_dialect_is_found_in_the_sandbox_and_its_echo_is_no_guess(needs, tmp_path):
    needs("node"), needs("bwrap")
    main = tmp_path / programs.sources("javascript")
    text = main.read_text().replace("process.stdin}", "process.stdin, output: process.stdout}")
    main.write_text(text.replace("log(left[0])", "log('Try', left[0])"))
    results = arena.run(strategies=str(main), variants=programs.VARIANT, sample=3, sandbox=True)
    games = dict(results.games.select("secret", "guesses").rows())
    assert len(games) == 3
    assert games.items() <= programs.first_fit_games().items()
