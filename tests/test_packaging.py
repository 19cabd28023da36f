import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
SHIPPED = {"arena": "arena", "strategies": "arena/strategies", "tournaments": "arena/tournaments"}


def test_installed_from_a_git_url_it_is_whole_and_works_in_an_empty_folder():
    for name in SHIPPED:
        shutil.copytree(ROOT / name, f"source/{name}", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, "source")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        subprocess.run(["git", "-C", "source", *author, *step], capture_output=True, check=True)
    # pip builds a wheel and installs that. The dependencies are borrowed, without this checkout.
    venv.create("env", symlinks=True)
    [site] = Path("env").absolute().glob("lib/*/site-packages")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target", site]
    url = f"git+{Path('source').absolute().as_uri()}"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, url], capture_output=True, check=True
    )
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {
        "arena",
        "bin",
        "bulls_arena",
    }
    for name, place in SHIPPED.items():
        for path in Path("source", name).rglob("*.*"):
            wanted = name != "strategies" or path.suffix == ".py"
            assert not wanted or (site / place / path.relative_to(f"source/{name}")).exists(), path
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    Path("empty").mkdir()
    command = [
        Path("env/bin/python").absolute(),
        "-m",
        "arena",
        "run",
        "-s",
        "optimal",
        "-s",
        "first-fit",
    ]
    done = subprocess.run(
        [*command, "quick", "--json"], cwd="empty", capture_output=True, check=True
    )
    assert [row["total"] for row in json.loads(done.stdout)] == [3575, 3792, 5625, 7471]
