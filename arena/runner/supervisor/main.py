"""A supervisor from start to end: read a task, start the bot, play or audit, and report."""

import os
import tempfile
import traceback
import uuid
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from arena.engine.agent import Diverged, Forfeit, ShortcutFails
from arena.runner import folders, interpreters, processes, sandbox
from arena.runner.log import log_for
from arena.runner.protocol import Fault, Listed, Picked, Play
from arena.runner.supervisor import building, playing
from arena.runner.supervisor.caller import Caller
from arena.runner.supervisor.program_agent import ProgramAgent
from arena.runner.supervisor.python_agent import Interrupted, PythonAgent
from arena.runner.supervisor.watchdog import Watchdog
from arena.runner.supervisor.worker_process import WorkerProcess
from arena.runner.tasks import (
    AuditTask,
    ListTask,
    PickTask,
    PlayTask,
    QuestionTask,
    RulesTask,
    Task,
    TaskReport,
    way_of,
)

AnyTask = TypeVar("AnyTask", bound=Task[Any])


def supervise(connection: Connection, may_fork: bool) -> None:
    """Perform one task. Whatever happens, leave no process behind."""
    processes.adopt_orphans()
    scratch = Path(tempfile.gettempdir(), f"arena-{uuid.uuid4().hex}")  # made if it is needed
    caller = Caller(connection, scratch)
    try:
        connection.send(None)  # to say that it has started
        task, environment, folder = connection.recv()
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(folder)
        if task.sandbox:
            sandbox.yield_memory_first()
        caller.leave(_perform(task, may_fork, scratch, caller))
    except (EOFError, ConnectionError):
        caller.leave()
    except BaseException:
        caller.leave(Fault(traceback.format_exc()))


def _perform(task: Task[Any], may_fork: bool, scratch: Path, caller: Caller) -> TaskReport:
    watchdog, log, bot = Watchdog(task), log_for(task.bot), task.bot
    log_output, log_pipe = os.pipe()
    is_program = bot.runs_as_program(way_of(task).method)
    if isinstance(task, RulesTask):
        # Made once, before the fork, for the supervisor and the worker alike.
        _ = task.rules.secrets.table.text, task.rules.legal_guesses.table.text
    if not is_program:
        task = _in_private_folder(task, scratch)
        worker = WorkerProcess(task, log_pipe, scratch)
        worker.start(may_fork)
    task = replace(task, **caller.receive_secrets())
    report: TaskReport = task.new_report()
    watchdog.start()
    draining = log.drain(log_output)
    agent: ProgramAgent | PythonAgent
    if is_program:
        assert isinstance(task, RulesTask)
        try:
            task = replace(task, bot=building.built(task, watchdog, report.observed))
        except building.NotBuilt as error:
            report.fail(error.forfeit)
            report.log = error.forfeit.traceback
            if isinstance(task, PlayTask) and report.failure:
                first = task.rules.secrets[int(task.games.secrets.min())]
                report.failure = replace(report.failure, secret=first)
            return report
        agent = ProgramAgent(_in_private_folder(task, scratch), watchdog, report, log_pipe, scratch)
    else:
        agent = PythonAgent(task, worker, watchdog, report)
    try:
        _carry_out(task, agent, watchdog, report, caller)
    except Diverged as diverged:
        report.objection = f"does not repeat itself ({diverged})"
    except ShortcutFails as objection:
        report.objection = str(objection)
    except Interrupted:
        pass
    report.seconds = watchdog.seconds
    agent.close()
    report.observed.move(str(scratch / "folder"), str(bot.top))
    os.close(log_pipe)
    draining.join(1)
    report.log = log.text()
    return report


def _carry_out(
    task: Task[Any],
    agent: ProgramAgent | PythonAgent,
    watchdog: Watchdog,
    report: Any,
    caller: Caller,
) -> None:
    """Do what is particular to each type of task. `report` is of the type that goes with it."""
    match task, agent:
        case PlayTask() as task, _:
            playing.play(task, agent, watchdog, report, caller)
        case AuditTask() as task, _:
            report.difference = playing.audit(task, agent, watchdog)
        case QuestionTask() as task, PythonAgent() as agent:
            playing.consult(task, agent, watchdog, report)
        case ListTask(), PythonAgent() as agent:
            if isinstance(listed := agent.only_reply(Listed), Forfeit):
                report.fail(listed)
            else:
                report.provided = listed.listing
        case PickTask(), PythonAgent() as agent:
            if isinstance(picked := agent.only_reply(Picked, Play((), frozenset())), Forfeit):
                report.fail(picked)
            else:
                report.weights = picked.weights


def _in_private_folder(task: AnyTask, scratch: Path) -> AnyTask:
    """Move the bot to a copy of its folder, if it needs one. The sandbox makes its own."""
    if not (written := way_of(task).private) or task.sandbox:
        return task
    scratch.mkdir(mode=0o700, exist_ok=True)
    return replace(task, bot=folders.mirrored(task.bot, dict(written), scratch / "folder"))


if __name__ == "__main__":
    supervise(interpreters.inherited()[0], may_fork=False)
