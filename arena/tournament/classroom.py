"""A class's part of a plan: its export read under `[submissions]`, and a bot for each student."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.engine.settings import Settings
from arena.entrants import commands, forbidden_imports, kinds
from arena.game.rules import Rules
from arena.plugins import naming
from arena.plugins.naming import BotSpec
from arena.plugins.registry import installed
from arena.runner.bot import Bot, BrokenBot
from arena.runner.local import Executor
from arena.submissions.candidate_files import CandidateFile
from arena.submissions.choosing import MOST_TRIED, Option, chosen
from arena.submissions.intake import Class, Submission, read_class, read_one
from arena.submissions.roster import read_roster
from arena.submissions.unpack import UnpackFolder
from arena.support import files, names
from arena.support.errors import InputError
from arena.support.litter import files_under
from arena.support.people import find_key
from arena.tournament import assembly, lineup
from arena.tournament.file import Tournament, blamed_on
from arena.tournament.request import Request
from arena.tournament.specs import resolve
from arena.tournament.tables import SubmissionsTable
from arena.tournament.threads import in_threads


@dataclass(frozen=True)
class Classroom:
    """A class's work, as it was read, and the table that applies to it."""

    found: Class
    table: SubmissionsTable
    base: Path  # the folder that the table's paths start from
    flags: tuple[str, ...]  # with which `arena replay` finds the table
    single: tuple[Path, ...]  # those of the exports that are one student's work
    exports: list[Path]
    teachers_bots: list[BotSpec]  # those of the request's strategies that are no student's


def is_teachers(
    spec: BotSpec, base: Path, tournament: Tournament | None, known: Collection[str]
) -> bool:
    """Return whether a bot or codemaker is not from a file, or is one that the tournament names."""
    if callable(spec) or (path := _file_of(spec, base, known)) is None:
        return True
    if tournament is None:
        return False
    anchors = [tournament.grading.zero_at, tournament.grading.full_at] if tournament.grading else []
    named = [*tournament.strategies, *tournament.makers, *anchors, tournament.path.name]
    named += [table.use for table in tournament.bots.values() if table.use]
    return path in [_file_of(str(each), tournament.path.parent, known) for each in named]


def _file_of(spec: str | os.PathLike[str], base: Path, known: Collection[str]) -> Path | None:
    """Return the file or folder that a name leads to, unless that is installed."""
    target = resolve(spec, base, known)
    if target.imported:
        package = target.imported[0].partition(".")[0]
        places = (base / f"{package}.py", base / package)
        return next((path.resolve() for path in places if os.path.lexists(path)), None)
    return target.path and target.path.resolve()


def _hand_in(spec: BotSpec, base: Path) -> Path:
    """Return the student's work that `-s` names."""
    target = resolve(str(spec), base)
    if not target.path or target.member is not None or target.params:
        raise InputError(
            f"{spec}: in a class's run, -s takes one student's whole file, folder or zip. "
            "To enter a bot of your own, name it in the tournament file."
        )
    return target.path


def classroom_of(request: Request, tournament: Tournament | None, folder: Path) -> Classroom | None:
    """Return the request's class, if it has one. Zips are unpacked under `folder`; nothing runs."""
    table = tournament and tournament.submissions
    given = request.submissions or request.more_submissions or request.handed_in
    if request.without_class or not (table or given):
        return None
    flags = ("--tournament", tournament.label) if tournament and table else ()
    known = [*installed().strategies, *(tournament.bots if tournament else ())]
    own = [s for s in request.strategies if is_teachers(s, request.base, tournament, known)]
    single = tuple(_hand_in(spec, request.base) for spec in request.strategies if spec not in own)
    table, base = table or SubmissionsTable(), tournament.path.parent if tournament else Path()
    starter, roster, export = (
        None if text is None else files.user_path(text, base)
        for text in (table.starter, table.roster, table.path)
    )
    if request.submissions is not None:
        export = files.user_path(request.submissions, request.base)
    more = [files.user_path(text, request.base) for text in request.more_submissions]
    exports = list(dict.fromkeys([*filter(None, [export]), *more, *single]))
    if not exports and request.handed_in is None:
        with blamed_on(tournament):
            raise InputError("[submissions] needs a path, or give --submissions.")
    with blamed_on(tournament, "[submissions] "):
        extras = lineup.files_named(table, base)
    # An adapter can make a bot of any module, even one that only a script imports.
    scratch, entry = UnpackFolder(folder), table.entry or ("*" if table.adapter else None)
    if request.handed_in is not None:
        [work] = single = (files.user_path(request.handed_in, request.base),)
        found = read_one(work, scratch, starter, entry, [e for e in exports if e.exists()])
    else:
        students = read_roster(Path(files.relative(roster, Path.cwd()))) if roster else []
        teachers = [*filter(None, [roster, tournament.path if tournament else None]), *extras]
        found = read_class(
            exports, scratch, starter, entry, students, teachers, single, request.hand_in_times
        )
    if request.submission is not None:
        people = {each.key: (each.name, each.id) for each in found.submissions}
        key = find_key(request.submission, people, "submission")
        found.submissions = [each for each in found.submissions if each.key == key]
    return Classroom(found, table, base, flags, single, exports, own)


def bots_of(
    room: Classroom, variants: Sequence[Rules], settings: Settings, workers: Executor
) -> list[Bot]:
    """Return a bot for each submission, in order."""
    submissions = room.found.submissions
    unopened = [_unopened(room, each) for each in submissions]
    opened = iter(
        assembly.bots_in_files([o.bot for some in unopened for o in some], settings, workers)
    )
    options = [[each for o in some for each in _options(o, next(opened))] for some in unopened]
    options = _with_params(room, options)

    def bot_of(at: int) -> Bot:
        submission = submissions[at]
        bot: Bot = BrokenBot(name="", problem=submission.problem, is_missing=not submission.export)
        if options[at]:
            bot = chosen(options[at], variants, settings, workers)
        return replace(
            bot,
            name=submission.key,
            is_submission=True,
            student=submission.name,
            source=_source(room, submission),
            notes=(*bot.notes, *submission.notes),
        )

    return in_threads(bot_of, range(len(submissions)), workers)


def _source(room: Classroom, submission: Submission) -> tuple[str, ...]:
    if submission.export is None:
        return ()
    export = files.as_argument(submission.export)
    if submission.export not in room.single:
        return (submission.key, "--submissions", export, *room.flags)
    return (export, "--handed-in", *room.flags)


def _unopened(room: Classroom, submission: Submission) -> list[Option]:
    if room.table.command and submission.held:
        return [Option(_made(room, submission, None), "", (), True)]
    options = []
    for at, each in enumerate(submission.candidates):
        # Those past the first few are only named in a note, and need no bot.
        bot = _made(room, submission, each) if at < MOST_TRIED else BrokenBot(name="", problem="")
        options.append(Option(bot, each.file.shown, each.sort_key, each.has_signs))
    return options


def _made(room: Classroom, submission: Submission, candidate: CandidateFile | None) -> Bot:
    """Return the bot of one file, or else of the table's command. A fault only breaks this bot."""
    file, table = candidate.file if candidate else submission.held[0], room.table
    held = files_under(file.folder)
    shown = candidate.file.shown if candidate else None
    try:
        if candidate:
            bot = kinds.from_path(file.path, held)
        else:
            top = Path(os.path.commonpath([path.parent for path in held]))
            bot = commands.from_command(submission.key, table.command, top, bool(table.build))
            shown = next((each.shown for each in submission.held if each.path in bot.code), None)
            bot = kinds.with_files(bot, held, bot.code)
        bot = lineup.configured(kinds.limited_to(bot, held), table, room.base, True)
        bot = forbidden_imports.as_submission(bot, table.forbid)
    except InputError as error:
        problem = str(error).replace(files.as_argument(file.path), file.shown)
        bot = BrokenBot(name=submission.key, problem=problem)
    return replace(bot, shown_file=shown)


def _options(file: Option, held: list[Bot]) -> list[Option]:
    """Return an option for each strategy in a file. The last is the latest, so it comes first."""
    if len(held) == 1:
        return [file._replace(bot=held[0])]
    return [file._replace(bot=bot, label=f"{file.label}:{bot.name}") for bot in reversed(held)]


def _with_params(room: Classroom, options: list[list[Option]]) -> list[list[Option]]:
    """Give each bot those of the table's parameters that it takes."""

    def configured(bot: Bot) -> Bot:
        given = {
            k: v for k, v in room.table.params.items() if names.match(k, bot.declared.parameters)
        }
        try:
            return replace(bot, params=naming.checked(bot.declared.parameters, given))
        except InputError as error:
            return bot.broken(str(error))

    return [[each._replace(bot=configured(each.bot)) for each in some] for some in options]
