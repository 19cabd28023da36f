"""A request, looked up and checked: who plays what, under which settings, on which workers."""

import contextlib
import secrets
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from arena.engine.settings import Settings
from arena.entrants import kinds
from arena.entrants.kinds import Missing
from arena.game.rules import Rules
from arena.plugins import sources
from arena.plugins.naming import BotSpec
from arena.plugins.registry import installed
from arena.runner import sandbox
from arena.runner.bot import Bot, FileBot, InstalledBot
from arena.runner.local import Executor, LocalExecutor
from arena.submissions.intake import Submission
from arena.support import files, names
from arena.support.cores import job_count
from arena.support.errors import InputError
from arena.tournament import assembly, classroom, lineup
from arena.tournament.classroom import Classroom
from arena.tournament.file import Tournament, blamed_on, bundled, read_tournament
from arena.tournament.lineup import Entry
from arena.tournament.maker_lineup import makers_named
from arena.tournament.request import Request
from arena.tournament.variants import Variant, find_variant, unnamed


@dataclass
class Plan:
    """Everything that playing a request takes."""

    request: Request
    bots: list[Bot]
    variants: list[Variant]
    settings: Settings
    workers: Executor
    # Totals from elsewhere, by variant and strategy.
    published: dict[str, dict[str, dict[str, object]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # for the user, before play starts
    missing: list[str] = field(default_factory=list)  # why each entrant that is gone is
    tournament: Tournament | None = None
    students: dict[str, Submission] = field(default_factory=dict)  # by strategy
    starter: list[Path] = field(default_factory=list)
    makers: list[Bot] = field(default_factory=list)

    @property
    def name(self) -> str:
        if self.tournament:
            return self.tournament.name or self.tournament.path.stem
        return "default" if self.request.names_nothing else "run"

    @property
    def is_class(self) -> bool:
        return bool(self.students or (self.tournament and self.tournament.grading))

    def keep_trials_whole(self) -> None:
        """Have every trial of a random bot play every secret, for work that needs its trees."""
        # The two sides of a duel play different trials, so that they share no random stream.
        least = 2 if self.request.duels else 1
        self.settings = replace(self.settings, trials=max(self.settings.whole_trials, least))


@contextlib.contextmanager
def planned(
    request: Request,
    jobs: int | None = None,
    cluster: str | None = None,
    lenient: bool = False,
    hides_sample: bool = False,
) -> Iterator[Plan]:
    """Yield the plan, with its workers running.

    If `lenient`, an entrant that is gone is only noted. If `hides_sample`, a class's sample is
    drawn from a secret, which the caller must store.
    """
    jobs = job_count(jobs)
    tournament = request.read_file()
    settings = request.settings(tournament)
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-")))
        room = classroom.classroom_of(request, tournament, scratch)
        if hides_sample and room and settings.sample and not settings.sample_secret:
            settings = replace(settings, sample_secret=secrets.token_hex(16))
        entries, defaults, missing = _entries(request, tournament, room)
        entries = defaults + entries
        if missing and not lenient:
            raise Missing(missing[0])
        variants = None if _may_define_variants(entries) else _variants(request, tournament, {})
        hidden = [path.absolute() for path in (*request.hidden, *(room.exports if room else ()))]
        workers = _workers(jobs, cluster, settings.confines(room is not None), hidden)
        stack.callback(workers.close)
        found = assembly.assemble(entries, settings, workers)
        if found.missing and not lenient:
            raise Missing(found.missing[0])
        bots = _over_defaults(found.bots) if defaults else found.bots
        variants = variants or _variants(request, tournament, found.variants)
        if tournament and request.submission is None and request.handed_in is None:
            _check_anchors(tournament, bots)
        if room:
            bots += classroom.bots_of(room, [each.rules for each in variants], settings, workers)
        bots = assembly.with_distinct_names(bots)
        if not bots and not lenient:
            raise InputError("No strategy enters.")
        makers = _makers(request, tournament, room, settings, workers)
        workers.require([*bots, *makers])
        plan = Plan(
            request, bots, variants, settings, workers, tournament=tournament, makers=makers
        )
        if makers or request.duels:
            plan.keep_trials_whole()
        plan.missing = [*missing, *found.missing]
        plan.notes = [*plan.missing, *_notes(variants)]
        if room:
            students = [bot.name for bot in bots if bot.student is not None]
            plan.students = dict(zip(students, room.found.submissions, strict=True))
            plan.starter = [file.path for file in room.found.handed_out.values()]
            plan.notes += room.found.remarks
        if tournament:
            plan.published = _published(tournament, plan)
        yield plan


def _workers(jobs: int, cluster: str | None, sandboxed: bool, hidden: list[Path]) -> Executor:
    """Return the executor, or refuse if a sandbox is needed and none works."""
    if cluster is not None:
        from arena.runner.cluster import ClusterExecutor  # Dask is an extra

        return ClusterExecutor(cluster, sandboxed, hidden)
    if sandboxed:
        sandbox.check()
    return LocalExecutor(jobs, hidden=hidden)


def _entries(
    request: Request, tournament: Tournament | None, room: Classroom | None
) -> tuple[list[Entry], list[Entry], list[str]]:
    """Return the entries that are named, those that enter by default, and why any are missing."""
    if request.submission is not None or request.handed_in is not None:
        return [], [], []
    lookups: list[Callable[[], Entry]] = []
    specs = room.teachers_bots if room else request.strategies
    leaves_it_open = request.adds_strategies or not specs
    # A class takes the place of the default bots, unless a resume added it to them.
    names_class = request.submissions is not None or bool(tournament and tournament.submissions)
    if tournament and leaves_it_open:
        lookups += [partial(_listed, spec, tournament) for spec in tournament.strategies]
        lookups += [partial(lineup.defined, tournament, name) for name in tournament.bots]
    defaults = []
    if leaves_it_open and not lookups and not names_class:
        defaults.append(Entry([kinds.from_plugin(name) for name in installed().strategies]))
        defaults.append(lineup.folder(files.user_path(request.local, request.base)))
    lookups += [partial(lineup.named, spec, request.base, tournament) for spec in specs]
    entries, missing = [], []
    for lookup in lookups:
        try:
            entries.append(lookup())
        except Missing as error:
            missing.append(str(error))
    return entries, defaults, missing


def _makers(
    request: Request,
    tournament: Tournament | None,
    room: Classroom | None,
    settings: Settings,
    workers: Executor,
) -> list[Bot]:
    """Return the codemakers. In a class's run, one that is not the teacher's is a submission."""
    specs: Sequence[BotSpec] = request.makers
    base = request.base
    if tournament and not specs:
        specs, base = tournament.makers, tournament.path.parent
    makers = []
    for spec in specs:
        forbid = None
        if room and not classroom.is_teachers(spec, base, tournament, installed().makers):
            forbid = room.table.forbid
        makers += makers_named(spec, base, settings, workers, forbid)
    return assembly.with_distinct_names(makers)


def _check_anchors(tournament: Tournament, bots: Sequence[Bot]) -> None:
    """Refuse a wrong `zero_at` or `full_at` now, and not only after the class has played."""
    table, entered = tournament.grading, [bot.name for bot in bots]
    for key in ("zero_at", "full_at") if table and table.quality else ():
        if isinstance(anchor := getattr(table, key), str) and not names.match(anchor, entered):
            with blamed_on(tournament, f"[grading] {key}: "):
                lineup.named(anchor, tournament.path.parent)


def _listed(spec: str, tournament: Tournament) -> Entry:
    with blamed_on(tournament):
        return lineup.named(spec, tournament.path.parent, tournament)


def _over_defaults(bots: Sequence[Bot]) -> list[Bot]:
    """Return the bots, without an installed one that has a namesake in the local folder."""
    local = {names.fold(bot.name) for bot in bots if not isinstance(bot, InstalledBot)}
    # In a clone of Arena they are the very same files, which is no news.
    same = {path.resolve() for bot in bots if isinstance(bot, InstalledBot) for path in bot.files}
    return [
        replace(bot, shown_file=None) if bot.files and bot.files[0].resolve() in same else bot
        for bot in bots
        if not isinstance(bot, InstalledBot) or names.fold(bot.name) not in local
    ]


def _may_define_variants(entries: Sequence[Entry]) -> bool:
    plugins = (bot for entry in entries for bot in entry.bots if isinstance(bot, FileBot))
    return any(sources.names(bot.path, "arena_variants") for bot in plugins)


def _variants(
    request: Request, tournament: Tournament | None, provided: dict[str, Rules]
) -> list[Variant]:
    # Each with the folder that its paths start from, and the file to blame for it.
    specs: list[tuple[object, Path, Tournament | None]] = []
    if request.adds_variants or not request.variants:
        listed = [*tournament.variants, *tournament.rules] if tournament else []
        base = tournament.path.parent if tournament else request.base
        listed = listed or read_tournament(bundled()["default"]).variants
        specs += [(spec, base, tournament) for spec in listed]
    specs += [(spec, request.base, None) for spec in request.variants]
    found: dict[str, Variant] = {}
    for spec, base, file in specs:
        if isinstance(spec, str):
            with blamed_on(file):
                variant = find_variant(spec, base, tournament, provided)
        elif isinstance(spec, Rules):
            variant = unnamed(spec, list(found))
        elif isinstance(spec, tuple) and isinstance(spec[-1], Rules):
            variant = Variant(spec[0], spec[1], source="")
        else:
            raise InputError(f"A variant is a name or Rules, not {spec!r}.")
        if found.setdefault(variant.name, variant).rules != variant.rules:
            raise InputError(f'Two different variants are named "{variant.name}".')
    return list(found.values())


def _notes(variants: Sequence[Variant]) -> Iterator[str]:
    for plugin, why in installed().failures.items():
        yield f"The plugin {plugin} failed to load: {why}"
    for name, rules, source in variants:
        if rules.word_list and source != name:
            yield f"{name}: {rules.word_list.account()}."
        if rules.guess_list and source != name:
            yield f"{name}, besides its secrets, for guesses: {rules.guess_list.account()}."


def _published(tournament: Tournament, plan: Plan) -> dict[str, dict[str, dict[str, object]]]:
    variants, bots = [each.name for each in plan.variants], [bot.name for bot in plan.bots]
    return {
        variant: {
            bot: figure.model_dump()
            for key, figure in figures.items()
            if (bot := names.match(key, bots))
        }
        for name, figures in tournament.published.items()
        if (variant := names.match(name, variants))
    }
