"""The fork server: a clean process that forks a supervisor for each task.

The caller can't fork them itself: it knows the secrets, and a child forked after polars has run
hangs. When a task first needs the kernels, the server loads them, and later forks inherit them.
"""

import gc
import multiprocessing
import os
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle

import numpy.ma  # noqa: F401 (np.unique imports it, which would take a supervisor half of its time)

from arena.runner import interpreters, processes
from arena.runner.supervisor.main import supervise
from arena.runner.worker import functions  # noqa: F401 (so that no worker need import it)
from arena.toolkit import loader

_TIDY_SECONDS = 1


def serve(control: Connection) -> None:
    """Fork a supervisor for each connection that arrives. Raises EOFError when the caller ends."""
    while True:
        if control.poll(_TIDY_SECONDS):
            needs_kernels = control.recv()
            with Connection(recv_handle(control)) as caller:
                if needs_kernels:
                    loader.warm()
                gc.freeze()  # or each fork's first collection would copy all of this memory
                fork = multiprocessing.get_context("fork")
                fork.Process(target=_supervise, args=(control, caller)).start()
        _end_orphans()


def _supervise(control: Connection, caller: Connection) -> None:
    control.close()
    supervise(caller, may_fork=True)


def _end_orphans() -> None:
    """End what a supervisor has left behind, if a bot killed it."""
    supervisors = {each.pid for each in multiprocessing.active_children()}
    for orphan in set(processes.children(os.getpid())) - supervisors:
        processes.kill([orphan, *processes.descendants(orphan)])
        os.waitpid(orphan, 0)


if __name__ == "__main__":
    processes.adopt_orphans()
    try:
        serve(*interpreters.inherited())
    except (EOFError, ConnectionError):
        processes.end_descendants()
        os._exit(0)  # the caller waits for this, and numba takes long to unload
