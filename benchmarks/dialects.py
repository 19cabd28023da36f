"""How many launches it takes to find a dialect."""

import subprocess
import tempfile
from pathlib import Path
from unittest import mock

import arena
from arena.entrants.dialects.trial_games import Launcher
from benchmarks.drivers import FIRST_FIT
from benchmarks.timing import expect, report

SHOW, READ = r'printf("%04d\n", code)', 'scanf("%d %d", &bulls, &cows) != 2'
START = "int asked[16]"
SENTENCE = r'printf("My guess is %04d. Your answer? ", code)'
QUESTIONS = """
    int size, kinds;
    printf("Wie viele Stellen? ");
    if (scanf("%d", &size) != 1 || size != 4) return 1;
    printf("Wie viele Ziffern? ");
    if (scanf("%d", &kinds) != 1 || kinds != 10) return 1;
"""
# Each is first-fit with these pieces of its source replaced, and whether Arena should find it.
DIALECTS = {
    "a sentence": ({SHOW: SENTENCE}, True),
    "a dropped zero, cows first": (
        {SHOW: r'printf("%d\n", code)', READ: 'scanf("%d %d", &cows, &bulls) != 2'},
        True,
    ),
    "questions that give no cue, and 1A2B": (
        {START: QUESTIONS + START, SHOW: SENTENCE, READ: 'scanf(" %dA%dB", &bulls, &cows) != 2'},
        True,
    ),
    "the worst case, a reply that is never tried": (
        {SHOW: SENTENCE, READ: 'scanf("%d", &bulls) != 1 || (bulls = cows = 0)'},
        False,
    ),
}


def compiled(path: Path, source: str) -> Path:
    subprocess.run(["cc", "-O2", "-x", "c", "-o", path, "-"], input=source.encode(), check=True)
    return path


def launches(folder: Path) -> None:
    for name, (changes, is_found) in DIALECTS.items():
        source = FIRST_FIT
        for old, new in changes.items():
            source = source.replace(old, new)
        program = compiled(folder / "talker", source)
        with mock.patch.object(Launcher, "_play", autospec=True, side_effect=Launcher._play) as spy:
            out = Path(tempfile.mkdtemp(dir=folder))
            [row] = arena.run(strategies=program, variants="moo", sample=20, out=out).rows
        expect(row.status == "ok", is_found)
        report(f"Launches for {name}", spy.call_count, 64)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        launches(Path(scratch))
