"""Hands tasks to a Dask cluster, whose workers perform them just as this machine would."""

import contextlib
import logging
import pickle
import shutil
import tempfile
import threading
import time
import uuid
import warnings
from collections.abc import Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.game.games import Games, Outcome
from arena.runner.bot import Bot, InstalledBot, ProgramBot
from arena.runner.cluster_checks import Needs, check_versions, check_workers, needs_of, unfit
from arena.runner.local import Listener, LocalExecutor, lost
from arena.runner.protocol import CheckIn, Instruction
from arena.runner.tasks import PlayReport, Report, RulesTask, Task
from arena.support.errors import InputError
from arena.support.files import MEGABYTE

CONNECT_SECONDS = 5
MAX_BUNDLE_MB = 200
_NO_WORKERS_SECONDS = 60
_POLL_SECONDS = 0.5
_MOST_IN_FLIGHT = 512
# A task lasts this long, and this many times as long as it took to get going.
_SLICE_SECONDS = 1.0
_STARTS_PER_SLICE = 8
_DASKS_LOG = logging.getLogger("distributed.client")

# A bot's files by their path on the caller's machine: content and permissions.
Bundle = dict[str, tuple[bytes, int]]


class ClusterExecutor:
    is_remote = True

    def __init__(self, address: str, sandboxed: bool, hidden: Iterable[Path] = ()) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                '--cluster needs the extra `cluster`: pip install "dask[distributed]"'
            ) from None
        self._address = address
        self._hidden = tuple(hidden)
        self._run = uuid.uuid4().hex
        self._has_built = False
        try:
            # Dask's table of differing versions waits, in case Arena has a plainer word for them.
            with warnings.catch_warnings(record=True, action="always") as remarks:
                self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
        _DASKS_LOG.addFilter(self._is_worth_logging)
        self._threads = ThreadPoolExecutor(_MOST_IN_FLIGHT)
        self._closed = threading.Event()
        try:
            self.slots: int = sum(self._client.nthreads().values())
            if not self.slots:
                raise InputError(f"The scheduler at {address} has no workers. Start `dask worker`.")
            check_versions(self._client)
            check_workers(self._client, needs_of([], sandboxed))
            for remark in remarks:
                warnings.warn(remark.message, stacklevel=1)
        except BaseException:
            self.close()
            raise

    def require(self, bots: list[Bot]) -> None:
        """Refuse to start unless every worker has these bots' plugins and programs."""
        check_workers(self._client, needs_of(bots, sandboxed=False))

    def submit(self, task: Task[Report], listener: Listener | None = None) -> Future[Report]:
        return self._threads.submit(self._perform, replace(task, hidden=self._hidden), listener)

    def _perform(self, task: Task[Report], listener: Listener | None) -> Report:
        from distributed import KilledWorker

        self._has_built |= isinstance(task.bot, ProgramBot) and bool(task.bot.build)
        sliced = bool(listener and listener.may_be_shared)
        call = _Call(needs_of([task.bot], task.sandbox), task, _bundle(task.bot), sliced, self._run)
        try:
            answer = self._result(self._client.submit(pickle.loads, pickle.dumps(call), pure=False))
        except KilledWorker:
            return lost(task, "Every cluster worker that played it died.")
        except ImportError:
            check_versions(self._client)  # one that joined late may have no Arena to say so
            raise
        if isinstance(answer, str):
            raise InputError(answer)
        report: Report = pickle.loads(answer)
        if listener and isinstance(report, PlayReport):
            finished = len(report.games) - len(report.games.rows(Outcome.PENDING))
            listener.check_in(CheckIn(finished, report.seconds, 0, False), False)
        return report

    def _result(self, future: Any) -> bytes | str:
        # Not by polling `result`: its time-out also breaks off the fetching of a finished result.
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        staffed = time.monotonic()
        while not self._closed.is_set():
            try:
                if done.wait(_POLL_SECONDS):
                    with contextlib.suppress(TimeoutError):
                        answer: bytes | str = future.result(timeout=_NO_WORKERS_SECONDS)
                        return answer
                if self._client.scheduler_info().get("workers"):
                    staffed = time.monotonic()
            except (CancelledError, OSError):
                raise self._lost("has gone") from None
            if time.monotonic() > staffed + _NO_WORKERS_SECONDS:
                raise self._lost("has no workers left")
        raise CancelledError

    def _lost(self, how: str) -> InputError:
        return InputError(f"The scheduler at {self._address} {how}. Go on with --resume.")

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown()
        if self._has_built:
            with contextlib.suppress(Exception):  # the scheduler may be gone
                self._client.run(_remove_scratch, self._run)
        self._client.close()
        _DASKS_LOG.removeFilter(self._is_worth_logging)

    def _is_worth_logging(self, record: logging.LogRecord) -> bool:
        """Dask logs a traceback when it fails to reconnect, and `_lost` says that plainly."""
        return bool(self._client.status == "running")


def _bundle(bot: Bot) -> Bundle:
    own = () if isinstance(bot, InstalledBot) else bot.files
    travelling = [each for path in own for each in (path, *path.rglob("*")) if each.is_file()]
    if sum(path.stat().st_size for path in travelling) > MAX_BUNDLE_MB * MEGABYTE:
        raise InputError(f"{bot.name} has over {MAX_BUNDLE_MB} MB of files, too much to send.")
    return {str(path): (path.read_bytes(), path.stat().st_mode) for path in travelling}


class _Slicer:
    """A task can't reach its caller from a Dask worker. So it stops soon, and hands back its
    unfinished games for the caller to deal out among the machines.
    """

    may_be_shared = False

    def check_in(self, news: CheckIn, core_is_idle: bool) -> Instruction:
        over = news.seconds > max(_SLICE_SECONDS, _STARTS_PER_SLICE * news.start_seconds)
        return Instruction("stop" if over else "go on")

    def take_spared(self, games: Games) -> None:
        raise AssertionError("It was never asked to spare any.")


class _Call:
    """Unpickling it calls `_perform_there`, so that a task is plain bytes to Dask.

    A Dask worker exits if it can't unpickle a task, as one without Arena can't. This way only the
    task fails, and the scheduler needs no Arena.
    """

    def __init__(self, *arguments: object) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[object, ...]:
        return _perform_there, self._arguments


def _perform_there(
    needs: Needs, task: Task[Report], bundle: Bundle, sliced: bool, run: str
) -> bytes | str:
    """Perform a task on a Dask worker. Return its pickled report, or text that says why not."""
    from distributed import get_worker

    if problem := unfit(needs):
        return f"The worker {get_worker().address} {problem}"
    with tempfile.TemporaryDirectory(prefix="arena-", ignore_cleanup_errors=True) as folder:
        root = Path(folder)
        # A disk may be shared with the caller, and a bot's files may name a hidden folder.
        hidden = [*task.hidden, *(Path(f"{root}{path}") for path in task.hidden)]
        workers = LocalExecutor(1, _scratch_of(run, get_worker()), hidden)
        try:
            here = replace(task, bot=_unpacked(task.bot, bundle, root))
            if isinstance(here, RulesTask):
                private = tuple((f"{root}{path}", old) for path, old in here.way.private)
                here = replace(here, way=here.way._replace(private=private))
            future = workers.submit(here, _Slicer() if sliced else None)
            while not wait([future], _POLL_SECONDS).done:
                if _is_abandoned():
                    raise CancelledError
            report = future.result()
            report.observed.move(folder, "")
            return pickle.dumps(report)
        finally:
            workers.close()


def _scratch_of(run: str, dask_worker: Any) -> Path:
    return Path(dask_worker.local_directory, f"arena-{run}")


def _remove_scratch(run: str, dask_worker: Any) -> None:
    """Remove a run's builds from a Dask worker, which passes itself as `dask_worker`."""
    shutil.rmtree(_scratch_of(run, dask_worker), ignore_errors=True)


def _is_abandoned() -> bool:
    """Dask can't interrupt a thread, so a task looks for itself whether its run has stopped."""
    from distributed import get_worker

    worker = get_worker()
    return bool(worker.state.tasks[worker.get_current_task()].state == "cancelled")


def _unpacked(bot: Bot, bundle: Bundle, root: Path) -> Bot:
    """Write the bot's files below `root`, each under its whole path, and return the moved bot."""
    if bot.folder is None:
        return bot
    moved = bot.moved(Path(bot.folder.anchor), root)
    root.joinpath(*bot.folder.parts[1:]).mkdir(parents=True, exist_ok=True)
    for theirs, (content, mode) in bundle.items():
        ours = root.joinpath(*Path(theirs).parts[1:])
        ours.parent.mkdir(parents=True, exist_ok=True)
        ours.write_bytes(content)
        ours.chmod(mode)
    return moved
