"""A worker from start to end: take an assignment, load the bot, and serve the supervisor."""

import functools
import io
import os
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import NoReturn

from arena.engine import seeds
from arena.engine.ways import Method, Seeds
from arena.runner import protocol
from arena.runner.bot import FileBot, PythonBot
from arena.runner.folders import Renewable
from arena.runner.protocol import Assignment, Failed
from arena.runner.worker import imports, modules, script
from arena.runner.worker.link import Link
from arena.runner.worker.observer import Observer
from arena.runner.worker.replay import Replayer


def work(incoming: Connection, outgoing: Connection) -> NoReturn:
    """Standard error must already be the log."""
    link = Link(incoming, outgoing)
    job: Assignment = link.order()
    bot, is_script = job.bot, job.bot.talks
    _redirect_streams(is_script)
    os.environ.update(job.environment)
    if not is_script:
        # Only here, since it loads numpy.
        from arena.runner.worker import functions

        functions.prepare(link, job)
    if isinstance(bot, PythonBot) and bot.folder:
        os.chdir(bot.folder)
        modules.enter_folder(str(bot.path), bot.package, bot.root)
    scratch = Renewable(job.scratch)
    observer = Observer(link, job)
    fresh_starts = modules.FreshStarts(observer.is_own)
    if bot.is_submission:
        adapter = str(bot.adapter) if isinstance(bot, FileBot) and bot.adapter else ""
        imports.watch(bot.forbidden, adapter, observer)
    seeds.generators.is_own = observer.is_own
    seeds.generators.begin(job.seeds)
    seeds.install()
    link.say(protocol.Started(time.process_time()))

    def restart(trial_seeds: Seeds) -> None:
        """Put the process back to before the bot was loaded."""
        with observer.paused():
            fresh_starts.restart()
            scratch.renew()
        observer.restart()
        if trial_seeds != seeds.generators.seeds:
            os.environ["ARENA_SEED"] = str(trial_seeds.trial)
        seeds.generators.restart(trial_seeds)

    play: Callable[[Replayer], Failed]
    if is_script:
        link.say(protocol.Loaded(True, 0.0))
        play = functools.partial(script.play, link, job)
    elif job.rules is None:
        functions.list_strategies(link, job)
    elif job.way.method is Method.WALK:
        functions.answer_positions(link, job, job.rules, observer, restart)
    else:
        play = functions.GameStarter(link, job, job.rules).play

    def play_afresh(replayer: Replayer) -> Failed:
        restart(replayer.seeds)
        return play(replayer)

    Replayer(link, job, observer, play_afresh).serve()


def _redirect_streams(is_script: bool) -> None:
    # A script that goes round sys.stdin must fail at once, and is then run as a real process.
    os.dup2(os.open(os.devnull, os.O_WRONLY if is_script else os.O_RDONLY), 0)
    os.dup2(2, 1)
    for name, descriptor in (("stdout", 1), ("stderr", 2)):
        raw = io.FileIO(descriptor, "w", closefd=False)
        stream = io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)
        vars(sys).update({name: stream, f"__{name}__": stream})
    sys.stdin = io.TextIOWrapper(io.FileIO(0, closefd=False), "utf-8")
    sys.breakpointhook = lambda *_, **__: print(_NO_DEBUGGER, file=sys.stderr)


_NO_DEBUGGER = "breakpoint() is ignored here. It works in: arena replay --pdb"
