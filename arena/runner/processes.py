"""Finding, weighing and ending the processes below this one."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

Child = subprocess.Popen[bytes] | BaseProcess

_PR_SET_CHILD_SUBREAPER = 36
# psutil finds children by reading every process on the machine; Linux can list them.
_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()


def adopt_orphans() -> None:
    """On Linux, keep below this process whatever a bot starts, even in a session of its own."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def children(pid: int) -> list[int]:
    """Return the ids of a process's children, with the oldest first."""
    try:
        if not _LISTS_CHILDREN:
            found = sorted(psutil.Process(pid).children(), key=psutil.Process.create_time)
            return [child.pid for child in found]
        threads = Path(f"/proc/{pid}/task").iterdir()
        return [int(each) for path in threads for each in (path / "children").read_bytes().split()]
    except (OSError, psutil.Error):
        return []


def descendants(pid: int) -> list[int]:
    found = children(pid)
    for each in found:
        found += children(each)
    return found


def kill(pids: list[int]) -> None:
    for pid in pids:
        with contextlib.suppress(OSError):
            os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


def end_descendants() -> None:
    """Kill and reap everything below this process, however fast it forks."""
    while below := descendants(os.getpid()):
        kill(below)
        if os.name != "posix":
            return
        with contextlib.suppress(ChildProcessError):
            os.wait()
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def has_ended(pid: int) -> bool:
    """Whether a child is dead, reaped or not."""
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.Error:
        return True


def end_child(child: Child) -> int:
    """End a child that leads a session, and all else below this process. Returns its code."""
    assert child.pid
    if os.name == "posix":
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    else:
        kill(descendants(child.pid))
    child.kill()
    if isinstance(child, BaseProcess):
        child.join()
    code = child.exitcode if isinstance(child, BaseProcess) else child.wait()
    end_descendants()
    return code or 0


def cpu_below() -> float:
    """Return the CPU seconds of all reaped children. Windows counts only living ones."""
    if sys.platform == "win32":
        return sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def uses_more_than(pids: list[int], limit: int) -> bool:
    """Whether these processes hold more than `limit` bytes, counting shared pages once."""
    sizes = {}
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            sizes[process] = process.memory_info().rss
    if sum(sizes.values()) <= limit or max(sizes.values()) > limit:
        return sum(sizes.values()) > limit
    total = 0
    for process in sizes:
        with contextlib.suppress(psutil.Error):
            exact = process.memory_full_info()
            total += getattr(exact, "pss", exact.uss)
    return total > limit


def describe_exit(code: int | None) -> str:
    """Say how a process ended, given its return code."""
    if code is None or code >= 0:
        return "exited" if code is None else f"exited with status {code}"
    try:
        return f"was killed by {signal.Signals(-code).name} ({signal.strsignal(-code)})"
    except ValueError:
        return f"was killed by signal {-code}"
