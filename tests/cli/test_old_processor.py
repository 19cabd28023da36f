"""On a processor without AVX2, the usual build of polars would crash the process."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

# polars' own check runs, on a build that needs AVX2 and a processor that lacks it.
WITHOUT_AVX2 = """
import importlib.util, pathlib, sys
path = pathlib.Path(importlib.util.find_spec("polars").origin).with_name("_cpu_check.py")
spec = importlib.util.spec_from_file_location("polars._cpu_check", path)
module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
check = module.check_cpu_flags
module.check_cpu_flags = lambda flags: check("+avx2")
module._read_cpu_flags = lambda: {"avx2": False}
"""


def python(code, *arguments):
    command = [sys.executable, "-c", WITHOUT_AVX2 + code, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_command_names_the_build_to_install_before_it_plays():
    ran = python("from arena.cli import program; program()", "run", "-s", "first-fit", "-v", "2x2")
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert 'pip install "polars[rtcompat]"' in ran.stderr and not Path("results").exists()


def test_python_gets_an_exception_that_names_it():
    ran = python("import arena; arena.run(strategies='first-fit', variants='2x2')")
    assert ran.returncode == 1 and "polars[rtcompat]" in ran.stderr
