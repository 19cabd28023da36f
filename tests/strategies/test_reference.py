"""Every figure in results/reference.csv comes from somewhere that a reader can go."""

import csv
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ROWS = list(csv.DictReader((ROOT / "results" / "reference.csv").read_text().splitlines()))
PROGRAM = "scripts/reference.c"
PUBLIC = ("Knuth 1977", "fancidev mastermind-strategy", "mikemag/Mastermind")


def test_each_source_is_public_or_in_the_repository():
    sources = {source for row in ROWS for source in row["source"].split("; ")}
    assert {each for each in sources if not each.startswith(PUBLIC)} == {PROGRAM}


@pytest.mark.slow
@pytest.mark.thorough
def test_the_independent_program_gives_its_rows_and_the_published_ones(needs):
    """`python -m benchmarks.reference` runs it on the larger rows."""
    needs("cc")
    build = ["cc", "-O2", "-march=native", "-o", "reference", ROOT / PROGRAM, "-lm"]
    subprocess.run(build, check=True)
    for row in ROWS:
        if int(row["secrets"]) <= (10_000 if row["source"] == PROGRAM else 2_500):
            printed = subprocess.check_output(["./reference", row["variant"], row["strategy"]])
            wanted = [row[key] for key in ("secrets", "total", "worst", "histogram")]
            assert printed.decode().strip().split(",") == wanted, row
