"""Playing one submission, or a round of many, with the code behind `arena run`."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from statistics import fmean

from arena.analysis.anonymous import only_outcome
from arena.api.runs import run_request
from arena.contest.conditions import Contest
from arena.contest.folder import AnyRow, DataFolder
from arena.contest.queue import Figures, Verdict
from arena.contest.standings import Line
from arena.duels.standings import standings
from arena.entrants.forbidden_imports import BORROWING_NOTES
from arena.grading.coaching import costliest
from arena.grading.own_games import OwnGames
from arena.store.records import Row
from arena.store.results import Results
from arena.submissions.entry_list import Entry
from arena.support.cores import job_count
from arena.support.defaults import DEFAULT_DUELS
from arena.tournament.request import Request

SCORED, PRACTICE = "run", "practice"  # the run folders of one attempt
_REGRET_SECONDS = 2
_ONLY_HIDDEN = (
    "It failed on the hidden sample, whose games can't be shown, and not on another sample drawn "
    "to find a failure. To play every secret, use arena test."
)


def judge_submission(folder: DataFolder, contest: Contest, taken: AnyRow) -> Verdict:
    place = folder.attempt(taken)
    request = contest.request([_entry(folder, taken)], place / "its", folder.state().sample_secret)
    if contest.by_duels and contest.has_house:
        request = replace(request, duels=DEFAULT_DUELS)
    else:
        request = replace(request, submission=taken.name)
    scored = _run(folder, contest, request, place / SCORED)
    rows = [row for row in scored.rows if row.student]
    figures = Figures(_solved(rows), _mean(rows), _against_house(scored, rows[0].strategy))
    if not contest.is_sample(contest.file.sample):
        regrets = costliest(scored, [rows[0].strategy], _REGRET_SECONDS, job_count(contest.jobs))
        games = OwnGames(scored, regrets, hides_sample=False)
        return Verdict(figures, rows, {row.variant: games.html(row) for row in rows})
    # A bot is asked about every secret of the hidden sample, and could spell them out in its log or
    # an exception. So only figures come from that run, and a failure is sought on other secrets.
    games = OwnGames(replace(scored, logs={}), {}, hides_sample=True)
    html = {row.variant: games.html(row) for row in rows if not row.error}
    shown = [_only_figures(row) for row in rows]
    if any(row.error for row in rows):
        request = replace(request, sample_secret=_new_secret())
        practice = _run(folder, contest, request, place / PRACTICE)
        games = OwnGames(practice, {}, hides_sample=False)
        for row in shown:
            other = practice.row(row.strategy, row.variant)
            row.notes = other.notes
            if row.error and other.error:
                row.error, html[row.variant] = other.error, games.html(other)
    return Verdict(figures, shown, html)


def _only_figures(row: Row) -> Row:
    """Return a row of the hidden sample with no text that the bot had a say in."""
    error = row.error and only_outcome(row.error, _ONLY_HIDDEN)
    notes = [note for note in row.notes if note in BORROWING_NOTES]
    return row.model_copy(update={"error": error, "notes": notes})


def play_round(
    folder: DataFolder, contest: Contest, name: str, field: Sequence[AnyRow]
) -> list[Line]:
    """Play these submissions and the house, in the round "house", "duels" or "final"."""
    entries = [_entry(folder, each) for each in field]
    if not entries and not contest.has_house:
        return []
    now = folder.state()
    if name == "final":
        # A seed of its own too, or a bot that uses randomness could be tuned to the known one.
        flags = {"sample": contest.final_sample, "seed": int(now.final_secret[:6], 16)}
        stem = folder.runs / f"final-{_new_secret()[:8]}"
        request = replace(contest.request(entries, stem, now.final_secret[6:]), flags=flags)
        # Beside its last place, so that the paths in it stay right when it is renamed.
        out = folder.path / ".final-in-play"
    else:
        request = contest.request(entries, folder.runs / name, now.sample_secret)
        out = folder.runs / name
    can_duel = contest.by_duels and len(entries) + contest.house_size > 1
    # From one round robin to the next, the matches of unchanged bots are reused.
    resume = can_duel and name == "duels"
    if not resume:
        out = out.with_name(f"{out.name}-{_new_secret()[:8]}")
    results = _run(
        folder, contest, replace(request, duels=DEFAULT_DUELS if can_duel else None), out, resume
    )
    if name == "final":
        if folder.final.exists():
            folder.final.rename(folder.path / f"final-replaced-{_new_secret()[:8]}")
        out.rename(folder.final)
    return _lines(results, contest.by_duels)


def _new_secret() -> str:
    return secrets.token_hex(16)


def _entry(folder: DataFolder, submission: AnyRow) -> Entry:
    return Entry(submission.name, submission.roster_id, folder.uploads / submission.file)


def _run(
    folder: DataFolder, contest: Contest, request: Request, out: Path, resume: bool = False
) -> Results:
    request = replace(request, hidden=(folder.path,))
    return run_request(request, out, resume, contest.jobs, contest.cluster)


def _solved(rows: Sequence[Row]) -> float:
    return fmean(row.solved / (row.games or 1) for row in rows)


def _mean(rows: Sequence[Row]) -> float | None:
    """Average the variants exactly, so that equal means tie. A failure leaves no mean."""
    if any(row.status != "ok" for row in rows):
        return None
    return float(sum(Fraction(row.total, row.solved) for row in rows) / len(rows))


def _against_house(results: Results, strategy: str) -> float | None:
    points = [
        (duel.win if duel.a == strategy else duel.loss) + duel.draw / 2
        for duel in results.duels
        if strategy in (duel.a, duel.b)
        if duel.win is not None and duel.draw is not None and duel.loss is not None
    ]
    return fmean(points) if points else None


def _lines(results: Results, by_duels: bool) -> list[Line]:
    scores = {
        (each.strategy, variant): each.score
        for variant in results.rules
        for each in standings(results, variant)
    }
    lines = []
    for strategy in results.record.bots:
        rows = [results.row(strategy, variant) for variant in results.rules]
        score = None
        if by_duels and _solved(rows):
            # A variant that it declines earns nothing, and a bot that is alone leads.
            own = [scores.get((strategy, v), 0 if scores else 1) for v in results.rules]
            known = [each for each in own if each is not None]
            score = round(fmean(known), 10) if len(known) == len(own) else None
        lines.append(Line(rows[0].name, not rows[0].student, _mean(rows), score))
    return lines
