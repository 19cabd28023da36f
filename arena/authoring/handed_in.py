"""Whether the bot that `arena test` or `arena replay` is given is a student's submission."""

from dataclasses import replace
from pathlib import Path

from arena.entrants.outline import Form, outline_of
from arena.submissions.candidate_files import File, candidates_among
from arena.support import files
from arena.support.litter import files_under
from arena.tournament.request import Request


def for_one_bot(request: Request, handed_in: bool) -> Request:
    """Return the request for its only strategy. A student's work is read as a class's run would."""
    [spec] = request.strategies
    path = files.user_path(str(spec), request.base)
    exists = files.is_file(path) or files.is_folder(path)
    if handed_in or (exists and (_is_for_a_class(request) or _needs_choosing(path))):
        # It is the user's own work, so it needs no sandbox unless they ask for one.
        return replace(request, strategies=(), handed_in=str(spec), sandbox=bool(request.sandbox))
    return replace(request, without_class=True)


def _is_for_a_class(request: Request) -> bool:
    tournament = request.read_file()
    return tournament is not None and tournament.submissions is not None


def _needs_choosing(path: Path) -> bool:
    """Return whether one of its files must be chosen. Each plugin in a folder is tested instead."""
    if not path.is_dir():
        return path.suffix.lower() == ".zip"
    held = files_under(path)
    found = candidates_among([File(p, files.relative(p, path), path, outline_of(p)) for p in held])
    bots = [each.file for each in found if each.has_signs]
    plugins = [f for f in bots if f.outline.form is Form.PLUGIN and f.path.parent == path]
    return not plugins or (len(plugins) == 1 and len(bots) > 1)
