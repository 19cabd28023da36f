"""What keeps a script quick to fork."""

import subprocess
import sys


def test_a_scripts_worker_starts_without_numpy():
    # With numpy mapped, each of its forks takes several times as long.
    code = "import sys, arena.runner.worker.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
