"""A program in any language as an agent: started for each game, and spoken to a line at a time."""

import math
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from arena.engine.agent import Diverged, Forfeit, GuessOrForfeit, Positions
from arena.engine.ways import Seeds
from arena.game.feedback import Turn
from arena.game.games import Outcome
from arena.game.referee import as_code
from arena.runner import folders, processes, sandbox
from arena.runner.bot import ProgramBot, ScriptBot
from arena.runner.dialogue import Dialogue
from arena.runner.supervisor.setting import alphabet_of, bot_environment
from arena.runner.supervisor.terminal import Terminal
from arena.runner.supervisor.waiting import Waiting
from arena.runner.supervisor.watchdog import Watchdog
from arena.runner.tasks import PlayTask, RulesTask, TaskReport
from arena.support.files import reason

# After the win a program gets this long to exit, until it has failed to a few times.
_EXIT_SECONDS = 0.05
_EXITS_AWAITED = 3
_FIRST_LOOK_SECONDS, _LOOK_SECONDS = 0.0002, 0.02
# Where a program only seems to be waiting for input, how long that must last:
_SETTLED_SECONDS = 0.001  # before it is sent a line
_STUCK_SECONDS = 0.6  # before it is given up on
_STUCK_ON_TRIAL_SECONDS = 0.15  # the same, while its dialect is being found
_QUIET_SECONDS = 0.25  # where waiting can't be seen, silence stands for it
_FLOOD_ON_TRIAL = 2_000_000
_MOST_REPEATS_ON_TRIAL = 4


class ProgramAgent:
    batch_size = 1
    usable = True

    def __init__(
        self,
        task: RulesTask[Any],
        watchdog: Watchdog,
        report: TaskReport,
        log: int,
        scratch: Path,
    ) -> None:
        self._task = task
        self.printed: list[str] = []  # in the last game, before each line that it was sent
        self.waits = False  # it was left waiting for input
        self._on_trial = isinstance(task, PlayTask) and task.trying_dialect
        self._rules = task.rules
        self._alphabet = alphabet_of(task.rules)
        self._watchdog = watchdog
        self._report = report
        self._log = log
        self._settings = bot_environment(task, scratch) | {"TERM": "dumb", "NO_COLOR": "1"}
        # A program with its own Python must not be handed this one's packages.
        packages = os.environ.pop("PYTHONPATH", "")
        if isinstance(task.bot, ScriptBot):
            self._settings["PYTHONPATH"] = packages
        self._own_scratch = scratch
        self.reseed(task.seeds)
        shares_folder = not task.sandbox and not task.way.private
        self._watched = task.bot.folder if shares_folder else None
        self._before = folders.listing(self._watched) if self._watched else {}
        self._scratch = folders.Renewable(
            [str(task.bot.folder)] if task.way.private and not task.sandbox else []
        )
        self._process: subprocess.Popen[bytes] | None = None
        self._history: tuple[Turn, ...] = ()  # that the running program has been told
        self._has_guessed = False
        self._patience = _EXITS_AWAITED if os.name == "posix" else 0
        self._cpu_before = processes.cpu_below()

    def reseed(self, seeds: Seeds) -> None:
        bot, settings = self._task.bot, self._settings | {"ARENA_SEED": str(seeds.trial)}
        if isinstance(bot, ScriptBot):
            self._command = _script_command(bot, seeds.entropy)
        else:
            assert isinstance(bot, ProgramBot)
            self._command = list(bot.command)
        if self._task.sandbox:
            self._command = sandbox.wrap(
                self._command, bot, settings, hidden=self._task.hidden, scratch=self._own_scratch
            )
        os.environ.update(settings, PYTHONDONTWRITEBYTECODE="1")
        self._last_guess: str | None = None

    def guess(self, positions: Positions, revisited: frozenset[int]) -> list[GuessOrForfeit]:
        history = positions.history(self._rules, 0)
        goes_on = (
            history and history[:-1] == self._history and history[-1].guess == self._last_guess
        )
        if not goes_on:
            if failure := self._start():
                return [failure]
            for move, turn in enumerate(history):
                if isinstance(reply := self._move(history[:move]), Forfeit) and reply.killed:
                    return [reply]
                if reply != turn.guess:
                    raise Diverged(history, move, reply if isinstance(reply, str) else "a failure")
        return [self._move(history)]

    def _start(self) -> Forfeit | None:
        self._end()
        self._scratch.renew()
        self._terminal = terminal = Terminal(self._log, self._task.bot.dialect.takes_turns)
        self._dialogue = Dialogue(self._alphabet, self._task.bot.dialect, self._note)
        self.printed = self._dialogue.printed
        try:
            self._process = subprocess.Popen(
                self._command,
                stdin=terminal.theirs_in,
                stdout=terminal.theirs_out,
                stderr=terminal.theirs_errors,
                cwd=self._task.bot.folder,
                start_new_session=True,
            )
        except OSError as error:
            terminal.close()
            message = f"{Path(self._command[0]).name} can't be started: {reason(error)}."
            return Forfeit(Outcome.LOAD_ERROR, message, final=True)
        finally:
            terminal.handed_over()
        self._watchdog.pid = self._process.pid
        return None

    def _note(self, text: str) -> None:
        os.write(self._log, text.encode("utf-8", "replace"))

    def _move(self, history: tuple[Turn, ...]) -> GuessOrForfeit:
        recent = [turn.guess for turn in history[-_MOST_REPEATS_ON_TRIAL:]]
        repeats_itself = len(recent) == _MOST_REPEATS_ON_TRIAL and len(set(recent)) == 1
        if self._on_trial and repeats_itself:
            self._end()
            return Forfeit(Outcome.ERROR, "It makes the same guess again and again.")
        if history:
            self._dialogue.tell(history[-1].feedback)
        self._watchdog.arm()
        reply = self._listen()
        reply = self._watchdog.disarm() or reply
        if isinstance(reply, str):
            self._history, self._last_guess, self._has_guessed = history, reply, True
            return reply
        ending = processes.describe_exit(self._end())
        reply = reply or Forfeit(Outcome.ERROR, f"It {ending} before the game was won.")
        return reply._replace(message=reply.message + self._dialogue.hint())

    def _listen(self) -> GuessOrForfeit | None:
        """Talk until there is a guess. None if the program ends without one."""
        dialogue, terminal = self._dialogue, self._terminal
        on_trial, takes_turns = self._on_trial, self._task.bot.dialect.takes_turns
        while dialogue.unsent and not takes_turns:
            terminal.write(dialogue.next_line())
        pause, still_since, heard = 0.0, None, 0
        while (guess := dialogue.guess()) is None:
            soon = _FIRST_LOOK_SECONDS if dialogue.may_hold_a_guess else _LOOK_SECONDS
            pause = min(max(1.5 * pause, soon), _LOOK_SECONDS)
            if (data := terminal.read(pause)) == b"":
                return dialogue.guess(ended=True)
            if data:
                dialogue.hear(data)
                pause, still_since, heard = 0, None, heard + len(data)
                if on_trial and heard > _FLOOD_ON_TRIAL:
                    return Forfeit(Outcome.ERROR, "It prints without end.")
                continue
            if (state := terminal.waiting()) is Waiting.NO:
                still_since = None
                continue
            still_since = still_since or time.monotonic()
            still = time.monotonic() - still_since
            if state is None:
                if not takes_turns or still < _QUIET_SECONDS:
                    continue
            elif state < Waiting.SURELY and still < _SETTLED_SECONDS:
                continue
            dialogue.hear_prompt(terminal.take_errors())
            if (guess := dialogue.guess(at_rest=True)) is not None:
                break
            if dialogue.unsent:
                terminal.write(dialogue.next_line())
                pause, still_since = 0, None
            elif state and still >= _patience_with(state, on_trial):
                self.waits = True
                # Before any guess the secret has no say, so every other game would wait as long.
                final = state is not Waiting.SURELY and not self._has_guessed
                message = "It waits for input without having guessed."
                return Forfeit(Outcome.ERROR, message, final=final)
        return guess

    def won(self) -> None:
        """Tell it so, and let it put its things away."""
        secret = as_code(self._rules, self._last_guess)
        self._dialogue.tell(self._rules.score(secret, secret))
        while self._dialogue.unsent:
            self._terminal.write(self._dialogue.next_line())
        for _ in range(_EXITS_AWAITED if self._patience else 0):
            data = self._terminal.read(_EXIT_SECONDS)
            if data is None:
                self._patience -= 1
            if not data:
                break
            self._dialogue.hear(data)
        self._end()

    def _end(self) -> int | None:
        self._last_guess = None
        if self._process is None:
            return None
        code = processes.end_child(self._process)
        self._process = None
        self._terminal.close()
        return code

    def close(self) -> None:
        self._end()
        self._report.play_cpu = processes.cpu_below() - self._cpu_before
        observed = self._report.observed
        observed.unwatched_files = True
        if self._watched:
            observed.written = folders.changes(self._before, folders.listing(self._watched))


def _patience_with(state: Waiting, on_trial: bool) -> float:
    """Return the seconds for which a program may wait for input with no guess made."""
    if state is Waiting.SURELY:
        return 0
    if on_trial:
        return _STUCK_ON_TRIAL_SECONDS
    return _STUCK_SECONDS if state is Waiting.LIKELY else math.inf


def _script_command(bot: ScriptBot, entropy: int) -> list[str]:
    """Return the command that runs a script by itself, seeded as it is in a worker."""
    place = [str(bot.path), bot.package, str(bot.root or "")]
    return [sys.executable, "-Pu", "-m", "arena.runner.worker.launch", str(entropy), *place]
