"""Whether a program is waiting for input, as Linux shows in the system call of each thread."""

import contextlib
import os
import platform
import re
import struct
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path

from arena.runner import processes

# By the numbers in the kernel's tables.
_READS, _SLEEPS, _SELECTS, _POLLS, _EPOLLS = {
    "x86_64": ({0, 19}, {35, 230}, {23, 270}, {7, 271}, {232, 281}),
    "aarch64": ({63, 65}, {101, 115}, {72}, {73}, {22}),
}.get(platform.machine(), (set(), set(), set(), set(), set()))
_POLL_IN_MILLISECONDS = 7  # the other polls and selects take a pointer, which is null for ever
_FOR_EVER = 0xFFFFFFFF
_MOST_WATCHED = 64
# Node keeps timers of its own, several seconds off. A nearer one is the program's.
_FAR_OFF_MILLISECONDS = 3000

CAN_SEE = bool(_READS) and Path("/proc/self/syscall").exists()


class Waiting(IntEnum):
    NO = 0
    FOR_NOW = 1  # it listens, but with a time-out, after which it may go on
    LIKELY = 2  # nothing runs, and some thread listens; another might yet wake up
    SURELY = 3  # it reads the terminal, and none of its processes has a second thread


def waiting_on(terminal: str) -> Waiting:
    """Return whether the processes below this one wait. Raises OSError if that is hidden."""
    pids = processes.descendants(os.getpid())
    threads, reads, listens, has_time_out = 0, False, False, False
    for pid, (number, *arguments) in _system_calls(pids):
        if number < 0 or number in _SLEEPS:
            return Waiting.NO
        if number in _EPOLLS and arguments[3] & _FOR_EVER < _FAR_OFF_MILLISECONDS:
            return Waiting.NO
        threads += 1
        has_time_out |= _has_time_out(number, arguments)
        try:
            awaited = _awaited(pid, number, arguments)
        except (FileNotFoundError, ProcessLookupError):
            return Waiting.NO
        if any(_is_terminal(pid, descriptor, terminal) for descriptor in awaited):
            listens, reads = True, reads or number in _READS
    if not listens:
        return Waiting.NO
    if reads and threads == len(pids) and not has_time_out:
        return Waiting.SURELY
    # A program with a connection open may be waiting for that.
    if any(map(_has_socket, pids)):
        return Waiting.NO
    return Waiting.FOR_NOW if has_time_out else Waiting.LIKELY


def _has_time_out(number: int, arguments: list[int]) -> bool:
    if number in _POLLS and number == _POLL_IN_MILLISECONDS:
        return arguments[2] & _FOR_EVER != _FOR_EVER
    return bool(arguments[2] if number in _POLLS else number in _SELECTS and arguments[4])


def _awaited(pid: int, number: int, arguments: list[int]) -> list[int]:
    """Return the descriptors on which a system call waits."""
    if number in _READS:
        return arguments[:1]
    if number in _EPOLLS:
        listed = Path(f"/proc/{pid}/fdinfo/{arguments[0]}").read_text()
        return [int(each) for each in re.findall(r"tfd: *(\d+)", listed)]
    if number in _POLLS and arguments[0]:
        entries = _memory(pid, arguments[0], 8 * min(arguments[1], _MOST_WATCHED))
        return [descriptor for descriptor, _, _ in struct.iter_unpack("ihh", entries)]
    if number in _SELECTS and arguments[1]:
        bits = int.from_bytes(_memory(pid, arguments[1], _MOST_WATCHED // 8), "little")
        return [each for each in range(min(arguments[0], _MOST_WATCHED)) if bits >> each & 1]
    return []


def _memory(pid: int, address: int, size: int) -> bytes:
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address).ljust(size, b"\0")


def _system_calls(pids: list[int]) -> Iterator[tuple[int, list[int]]]:
    """Yield each thread's system call, as its number (-1 if it is in none) and arguments."""
    for pid in pids:
        try:
            for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
                words = Path(f"/proc/{pid}/task/{thread}/syscall").read_text().split()
                yield pid, [-1] if words[0] == "running" else [int(word, 0) for word in words]
        except (FileNotFoundError, ProcessLookupError):
            yield pid, [-1]


def _is_terminal(pid: int, descriptor: int, terminal: str) -> bool:
    """Compare files and not names, since the sandbox shows the terminal as /dev/console too."""
    try:
        return Path(f"/proc/{pid}/fd/{descriptor}").samefile(terminal)
    except OSError:
        return False


def _target(pid: int, descriptor: str) -> str:
    try:
        return str(Path(f"/proc/{pid}/fd/{descriptor}").readlink())
    except OSError:
        return ""


def _has_socket(pid: int) -> bool:
    with contextlib.suppress(OSError):
        descriptors = os.listdir(f"/proc/{pid}/fd")  # noqa: PTH208
        return any(_target(pid, each).startswith("socket:") for each in descriptors)
    return False
