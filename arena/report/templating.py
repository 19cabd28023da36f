"""Templates, styles and scripts: what the report and the students' pages are made from."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

import jinja2

from arena.analysis.own_files import files_needed, own_replay
from arena.game.turns import history_text, in_python
from arena.report import wording
from arena.report.coaching import LOSS_NOTE
from arena.report.leaderboard import unranked_reason
from arena.store.records import Row
from arena.store.results import Results, log_name
from arena.support.text import count, printable

TEMPLATES = Path(__file__).with_name("templates")
_STYLES = ("page.css", "figures.css", "charts.css", "games.css", "phone.css", "print.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.M)
_SHELL_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")
_FROM_THE_RIGHT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"  # Hebrew, Arabic and their kin
_RUN_FROM_THE_RIGHT = re.compile(f"([{_FROM_THE_RIGHT}](?:[ \u200c\u200d]*[{_FROM_THE_RIGHT}])*)")
# A name may wrap between these pieces: at a space, after a mark, or within a very long word.
_PIECE_OF_NAME = re.compile(r" |[^ ]{0,29}?[_,/\[]|[^ ]{1,40}")
_LOG_CHARACTERS = 4000


def template(path: Path) -> jinja2.Template:
    """Return a template of any package. It may extend, include or import those of the report."""
    return environment(path.parent).get_template(path.name)


@cache
def environment(folder: Path) -> jinja2.Environment:
    """Return an environment for a folder of templates, in which all text stays text."""

    def finalize(value: object) -> object:
        # Markup is a subclass, and is the templates' own text.
        return printable(value, keep="\n\t") if type(value) is str else value

    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=finalize,
        optimized=False,  # optimising costs more than it saves
        trim_blocks=True,  # but the next line keeps its indent, which parts two sentences
    )
    made.globals.update(
        styles="\n".join(map(_read, _STYLES)),
        wording=wording,
        count=count,
        history_text=history_text,
        in_python=in_python,
        loss_note=LOSS_NOTE,
        unranked_reason=unranked_reason,
        own_replay=own_replay,
        files_needed=files_needed,
        shell_words=_SHELL_WORD.findall,
        pieces_of_name=_PIECE_OF_NAME.findall,
        by_direction=_RUN_FROM_THE_RIGHT.split,
        address=_address,
        log_excerpt=_log_excerpt,
    )
    return made


def script(name: str) -> str:
    """Join a JavaScript module and all that it imports. No two may define the same name."""
    joined: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in joined:
            source = _read(name)
            for imported in _IMPORT.findall(source):
                add(imported)
            joined[name] = _IMPORT.sub("", source)

    add(name)
    return "\n".join(joined.values())


def _read(name: str) -> str:
    return (TEMPLATES / name).read_text("utf-8")


def _address(**view: str) -> str:
    """Return what follows the `#` in a link to a view. address.js reads it."""
    return urlencode({key: printable(value) for key, value in view.items()}, safe="=,")


def _log_excerpt(results: Results, row: Row) -> str:
    """Return the end of a match's log, where a failure shows."""
    log = results.logs.get((row.strategy, row.variant), "").rstrip()
    if len(log) <= _LOG_CHARACTERS:
        return log
    name = log_name(row.strategy, row.variant)
    return f"[The end of {name}, in the run's folder]\n{log[-_LOG_CHARACTERS:]}"
