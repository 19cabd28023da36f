"""Compiled kernels are kept, shared, and never used where they don't belong."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import arena

pytestmark = pytest.mark.slow

ONE_KERNEL = """
import numpy as np
from arena.kernels.boards import sum_by_size
print(sum_by_size(np.array([0.0, 1, 4]), np.array([[2, 1, 2]]))[0])
"""


def start(folder=".", cache="cache", before=(), **variables):
    return subprocess.Popen(
        [*before, sys.executable, "-c", ONE_KERNEL],
        env=os.environ | {"ARENA_CACHE": str(Path(cache).absolute())} | variables,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def said_by(process):
    out, err = process.communicate()
    assert out == "9.0\n", err
    return err


def compiles(*arguments, **variables):
    return "Compiling" in said_by(start(*arguments, **variables))


@pytest.mark.thorough
def test_another_copy_shares_them_until_the_kernels_or_the_processor_differ():
    assert compiles()
    shutil.copytree(Path(arena.__file__).parent, "copy/arena", copy_function=shutil.copyfile)
    Path("copy/arena/solver/edited.py").write_text("")
    assert not compiles("copy")
    assert compiles(NUMBA_CPU_NAME="generic")
    with Path("copy/arena/kernels/lanes.py").open("a") as file:
        file.write("# edited\n")
    assert compiles("copy")


def test_of_two_first_runs_one_compiles():
    both = [start(), start()]
    assert sorted("Compiling" in said_by(each) for each in both) == [False, True]


def test_a_damaged_file_is_replaced():
    assert compiles()
    (path,) = Path("cache").glob("*/*.nbc")
    whole = path.read_bytes()
    path.write_bytes(whole[:100])
    assert compiles() and compiles()
    assert len(path.read_bytes()) > len(whole) / 2


@pytest.mark.system
@pytest.mark.thorough
def test_a_read_only_cache_is_read_and_what_it_lacks_is_compiled(needs):
    needs("bwrap")
    assert compiles()
    read_only = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev"]
    assert said_by(start(before=read_only)) == ""
    assert "Set ARENA_CACHE" in said_by(start(before=read_only, NUMBA_CPU_NAME="generic"))


def test_kernels_run_where_no_cache_can_be_made(write):
    write("file", "")  # nothing can be made under a file, even by root
    assert said_by(start(cache="file/cache")).count("Set ARENA_CACHE") == 1


def test_a_compile_removes_only_its_own_folders_that_are_long_unused(write):
    ages = {f"solver-{'1' * 16}": 31, f"kernels-{'2' * 16}": 29, "kernels-of-mine": 99}
    for name, days in ages.items():
        then = time.time() - days * 86400
        os.utime(write(Path("cache", name, "last-used"), ""), (then, then))
    assert compiles()
    assert [Path("cache", name).exists() for name in ages] == [False, True, True]


EVERY_USE = """
from numba.core import event
from arena import Game, Rules, toolkit
from arena.toolkit import loader

for feedback in ("bulls-cows", "positions"):
    rules = Rules(3, "1234567", repeats=True, feedback=feedback)
    loader.warm(rules)
    with event.install_recorder("numba:compiler_lock") as loads:
        for game in (Game(rules), *toolkit.split(Game(rules), "112").values()):
            for cost in (toolkit.largest_part, toolkit.usual_moves, lambda sizes: sizes.std(1)):
                toolkit.best_guess(game, cost)
            toolkit.usual_moves(toolkit.partitions(game).sizes[::2])
        toolkit.answer_table(rules)
    print(len(loads.buffer))
"""


def test_no_kernel_is_left_to_load_on_a_bots_clock():
    assert subprocess.check_output([sys.executable, "-c", EVERY_USE]).split() == [b"0", b"0"]
