"""Starts one of Arena's modules in a new Python, with multiprocessing's connections to talk over.

multiprocessing's own "spawn" would run the caller's `__main__` again, which an unguarded script
does not survive. Nor can it set the environment, or start a Python inside the sandbox.
"""

import multiprocessing.connection
import os
import subprocess
import sys
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

NO_FORK_VARIABLE = "ARENA_NO_FORK"

_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
# glibc would give each large temporary array back to the system, and fault it in again.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**25)}
_NOT_FOR_BOTS = ("TELEGRAM_BOT_TOKEN", "ARENA_TOKEN")


def can_fork() -> bool:
    """Whether a process may be copied by a fork. On macOS, system libraries can crash in a copy."""
    return sys.platform not in ("darwin", "win32") and not os.environ.get(NO_FORK_VARIABLE)


def environment() -> dict[str, str]:
    """Return every bot's environment: repeatable hashes, one core, and this process's packages."""
    # The first entry is the script's own folder, where a file could shadow a standard module.
    package_root = str(Path(__file__).parents[2])
    paths = [path for path in sys.path[1:] if Path(path).is_absolute()]
    if sys.path and str(Path(sys.path[0]).absolute()) == package_root:
        paths.append(package_root)
    return (
        {name: value for name, value in os.environ.items() if name not in _NOT_FOR_BOTS}
        | dict.fromkeys(_ONE_THREAD, "1")
        | _KEEP_MEMORY
        | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONPATH": os.pathsep.join(paths)}
    )


def python(module: str) -> list[str]:
    """Return the command that runs a module."""
    return [sys.executable, "-P", "-m", module]


def start(
    command: Sequence[str], connections: Sequence[Connection], **options: Any
) -> subprocess.Popen[bytes]:
    """Start a process and hand these connections over to it. It takes them with `inherited`."""
    handles = [each.fileno() for each in connections]
    if sys.platform == "win32":
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
    else:
        options["pass_fds"] = handles
    try:
        return subprocess.Popen(
            [*command, *map(str, handles)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            # In a session of its own, Ctrl-C reaches only the caller, which stops things in order.
            start_new_session=True,
            **options,
        )
    finally:
        for each in connections:
            each.close()


def inherited() -> list[Connection]:
    """Return the connections that `start` handed to this process."""
    handles = [int(sys.argv.pop(1)) for _ in sys.argv[1:]]
    if sys.platform == "win32":
        return [multiprocessing.connection.PipeConnection(handle) for handle in handles]
    for handle in handles:
        os.set_inheritable(handle, False)
    return [Connection(handle) for handle in handles]
