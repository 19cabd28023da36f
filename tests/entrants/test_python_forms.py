import json
from pathlib import Path

import pytest

import arena
from tests import bots
from tests.entrants.programs import first_fit_total, outcome, row_of, script, table

FROM_HISTORY = """
import itertools

def next_guess(history):
    for code in itertools.permutations(PEGS, 3):
        if all(score(code, guess) == tuple(answer) for guess, answer in history):
            return code

def score(secret, guess):
    bulls = sum(a == b for a, b in zip(secret, guess))
    return bulls, len(set(secret) & set(guess)) - bulls
"""
NAMES = ["red", "blue", "tan", "jade"]


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": ["Not Python"]}, *code]})


def test_a_notebook_plays_without_its_magics(write):
    cells = [
        "!pip install nothing\n%matplotlib inline\nfiles = !ls\nlen?",
        "%%bash\nexit 1",
        "%%time\nif True:\n    !echo\nPEGS = ('%s'\n%len('four') and '1234')",
        FROM_HISTORY,
    ]
    assert outcome(row_of(write("bot.ipynb", notebook(*cells)))) == first_fit_total()


FIRST = "def next_guess(candidates):\n    return candidates[K]"
NOTEBOOKS = {
    "magics without their %": ["pip install nothing-of-this-name", "ls", "K = 0", FIRST],
    "timed code": ["%time J = 1", "K = %time J - 1", f"%%time\n{FIRST}"],
    "a module that it writes": ["%%writefile lib/k.py\nK = 0", "from lib.k import K", FIRST],
    "data that it writes": ["%%writefile k.txt\n0", "K = int(open('k.txt').read())", FIRST],
    "a file that it runs": ["%run k.py", FIRST],
    "display": ["%env K=0", "import os; K = int(os.environ['K'])", FIRST, "display(K)"],
}


@pytest.mark.parametrize(
    ("kind", "sandbox"),
    [
        *((kind, False) for kind in NOTEBOOKS),
        *(pytest.param(k, True, marks=pytest.mark.system) for k in NOTEBOOKS if " it " in k),
    ],
)
def test_a_notebook_runs_as_in_jupyter(kind, sandbox, write):
    write("k.py", "K = 0")
    row = row_of(write("bot.ipynb", notebook(*NOTEBOOKS[kind])), sandbox=sandbox)
    assert outcome(row) == first_fit_total()


def test_a_notebook_runs_no_command_and_overwrites_no_module(write):
    write("k.py", "K = 1")
    cells = ["!touch ran", "%%bash\ntouch ran", "%%writefile k.py\nK = 0", "from k import K", FIRST]
    assert outcome(row_of(write("bot.ipynb", notebook(*cells)))) == first_fit_total()
    assert (Path("ran").exists(), Path("k.py").read_text()) == (False, "K = 1")


@pytest.mark.parametrize(
    "start",
    [
        'get_ipython().system("exit 1")\nget_ipython().run_cell_magic("time", "", "K = 0\\n")',
        "# In[1]:\nK = 0\ndisplay(K)",
        "!pip install nothing-of-this-name\nK = 0",
    ],
    ids=["magics", "display", "Colab"],
)
def test_an_exported_notebook_plays(start, write):
    assert outcome(row_of(write("bot.py", f"{start}\n{FIRST}"))) == first_fit_total()


def test_a_damaged_notebook_is_called_so(write):
    assert "not a notebook" in outcome(row_of(write("bot.ipynb", '{"cells": [')))


@pytest.mark.parametrize(
    "text",
    [
        f"PEGS = '1234'{FROM_HISTORY}",
        "def choose(rules, candidates): return candidates[0]",
        "def play(game): return game.candidates[0]",
    ],
    ids=["history", "candidates", "game"],
)
def test_an_undecorated_function_plays(text, write):
    assert outcome(row_of(write("bot.py", text))) == first_fit_total()


def test_an_adapter_is_handed_the_module(write):
    write("theirs.py", "class Solver:\n    def pick(self, codes): return min(codes)")
    write(
        "glue.py",
        """
        from arena import strategy
        @strategy
        def glue(game, *, solver): return solver.Solver().pick(game.candidates)""",
    )
    assert outcome(table('use = "theirs.py"', 'adapter = "glue.py"')) == first_fit_total()


@pytest.mark.parametrize("symbols", ["0123", "RGBY", NAMES], ids=str)
def test_a_function_is_shown_its_own_symbols(symbols, write):
    write("bot.py", f"PEGS = {symbols!r}{FROM_HISTORY}")
    row = table('use = "bot.py"', f"symbols = {json.dumps(symbols)}")
    assert outcome(row) == first_fit_total()


@pytest.mark.slow
def test_a_script_is_read_in_its_own_symbols():
    script(f"print(*({NAMES}[int(s) - 1].upper() for s in guess)); answer = two(input())")
    assert outcome(table('use = "bot.py"', f"symbols = {json.dumps(NAMES)}")) == first_fit_total()


def test_too_few_symbols_are_refused(write):
    write("bot.py", "def choose(candidates): return candidates[0]")
    assert "symbols are 2" in outcome(table('use = "bot.py"', 'symbols = "ab"'))


def test_a_pattern_may_span_lines():
    script("print(*guess, 'over', sep='\\n'); answer = two(input())")
    row = table('use = "bot.py"', r"guess_pattern = '(\d)\n(\d)\n(\d)\nover'")
    assert outcome(row) == first_fit_total()


@pytest.mark.slow
def test_a_file_that_garbles_its_listing_fails_alone(write):
    forgeries = {
        "empty": {},
        "nameless": {"strategies": [(7, {})], "makers": [], "variants": {}},
        "odd": {"strategies": [("a", {"parameters": {"x": 1}})], "makers": [], "variants": {}},
        "lawless": {"strategies": [], "makers": [], "variants": {"v": {"length": "no"}}},
    }
    for name, listing in forgeries.items():
        forge = f"""
            Listed = sys.modules["arena.runner.protocol"].Listed
            Listed.__new__ = lambda cls, _: tuple.__new__(cls, [{listing}])
        """
        bots.function(name, top=forge)
    write(
        "fine.py", 'def fine(candidates):\n    "Half an emoji: \\ud83d"\n    return candidates[0]'
    )
    rows = arena.run(strategies=[*map("{}.py".format, forgeries), "fine.py"], variants="2x2").rows
    garbled = {row.strategy for row in rows if row.error and "no proper list" in row.error.message}
    assert garbled == set(forgeries) and rows[0].strategy == "fine"
