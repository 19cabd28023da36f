"""A judge: it takes submissions from the queue, and plays the rounds that are due."""

import json
import logging
import time
import traceback
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from arena.contest import queue
from arena.contest.conditions import Contest
from arena.contest.folder import AnyRow, DataFolder
from arena.contest.judging import judge_submission, play_round
from arena.contest.schema import rounds
from arena.contest.standings import bests, field_digest, is_closed
from arena.support.cores import job_count
from arena.support.errors import InputError
from arena.support.text import printable

log = logging.getLogger(__name__)

_IDLE_SECONDS = 0.2
_RETRY_SECONDS = 5
_ROUND_RETRY_SECONDS = 60
_LONGEST_FAULT = 8000  # characters


class Judge:
    def __init__(self, folder: DataFolder, contest: Contest, number: int) -> None:
        self._folder, self._contest, self._number = folder, contest, number
        self._no_round_before = 0.0

    def work(self, fault: str | None) -> None:
        """Work for ever. `fault` is why the judge before this one stopped."""
        while True:
            try:
                queue.release(self._folder, self._number, fault)
                fault = None
                self._folder.set_state(paused=None)
                while True:
                    if not self.step():
                        time.sleep(_IDLE_SECONDS)
            except DBAPIError as error:
                log.warning("The database fails, and is tried again: %s", error.orig)
                time.sleep(_RETRY_SECONDS)

    def step(self) -> bool:
        """Judge a submission, and as the first judge play a round, if there is any to do."""
        if taken := queue.take(self._folder, self._number):
            self._judge(taken)
        if due := self._number == 0 and self._due_round():
            self._play(*due)
        return bool(taken or due)

    def _judge(self, taken: AnyRow) -> None:
        try:
            verdict = judge_submission(self._folder, self._with_its_share_of_cores(), taken)
        except DBAPIError:
            raise
        except Exception as error:
            log.warning("Submission %s could not be judged: %s", taken.id, _described(error))
            # Trouble that any submission would meet does not count against this one.
            trouble = self._trouble()
            queue.release(self._folder, self._number, None if trouble else _described(error))
            while trouble:
                time.sleep(_RETRY_SECONDS)
                trouble = self._trouble()
        else:
            queue.finish(self._folder, taken, verdict)
            log.info("Judged submission %s, from %s.", taken.id, taken.name)

    def _with_its_share_of_cores(self) -> Contest:
        """Leave cores for the other judges: to split a match costs time, unless a core is idle."""
        if self._contest.jobs or self._contest.cluster:
            return self._contest
        busy = len(queue.listed(self._folder, queue.RUNNING)) or 1
        return replace(self._contest, jobs=max(job_count(None) // busy, 1))

    def _trouble(self) -> str | None:
        """Return why nobody can be judged just now, if that is so, and show it to the organiser."""
        trouble = None
        try:
            self._contest.with_its_rules()
        except Exception as error:
            trouble = _described(error)
        self._folder.set_state(paused=trouble)
        return trouble

    def _due_round(self) -> tuple[str, Sequence[AnyRow], str] | None:
        """Return the name, the field and the digest of a round that is missing or out of date."""
        if time.monotonic() < self._no_round_before:
            return None
        folder, now = self._folder, self._folder.state()
        is_over = is_closed(now) and not queue.listed(folder, queue.UNFINISHED, most=1)
        has_entrants = is_over or self._contest.by_duels
        field = [each for each in bests(folder) if each.id] if has_entrants else []
        if is_over:
            name, digest = "final", field_digest(field, now.final_secret, now.conditions)
        else:
            # A bot that solves nothing loses every duel, and may take long about it.
            field = [each for each in field if each.solved]
            name, digest = "duels" if self._contest.by_duels else "house", field_digest(field)
        with folder.reading() as db:
            stored = db.scalar(select(rounds.c.field).where(rounds.c.name == name))
        is_lost = is_over and field and not folder.final.exists()
        return (name, field, digest) if stored != digest or is_lost else None

    def _play(self, name: str, field: Sequence[AnyRow], digest: str) -> None:
        try:
            lines = play_round(self._folder, self._contest, name, field)
        except DBAPIError:
            raise
        except Exception as error:
            outcome = {"fault": _described(error)}
            self._no_round_before = time.monotonic() + _ROUND_RETRY_SECONDS
            log.warning("The round %s could not be played: %s", name, outcome["fault"])
        else:
            outcome = {"field": digest, "standings": json.dumps(lines), "fault": ""}
            if name == "final" and lines:
                log.info("The final is in %s.", self._folder.final)
        with self._folder.writing() as db:
            db.execute(rounds.update().where(rounds.c.name == name).values(**outcome))


def _described(error: Exception) -> str:
    is_plain = isinstance(error, InputError | OSError)
    text = str(error) if is_plain else "".join(traceback.format_exception(error))
    return printable(text, keep="\n")[-_LONGEST_FAULT:]
