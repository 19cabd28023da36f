"""`arena grade`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli import options
from arena.grading import output, terminal
from arena.grading.grades import changed_table, check_matched, gradebook_of
from arena.grading.gradescope import results_json
from arena.report.printing import say
from arena.store import folder
from arena.store.records import Scheme, Sources
from arena.support import files
from arena.support.cores import job_count
from arena.support.errors import InputError
from arena.tournament.file import read_tournament


def grade(
    run: Annotated[Path | None, Argument(help=options.RUN_HELP, show_default=False)] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write. Default: grades/ in the run.")
    ] = None,
    gradescope: Annotated[
        Path | None, Option(metavar="FILE", help="Write one entrant's results.json.")
    ] = None,
    only: Annotated[
        str | None, Option(metavar="NAME", help="The entrant, for --gradescope.")
    ] = None,
    tournament: Annotated[
        Path | None, Option(metavar="FILE", help="Use its [grading], and not the run's.")
    ] = None,
    regret_time: Annotated[
        float,
        Option(min=0, metavar="S", help="Seconds a bot to find its costliest moves; 0 skips it."),
    ] = 1,
    allow_unmatched: Annotated[
        bool, Option("--allow-unmatched", help="Grade though some work matches no student.")
    ] = False,
    jobs: options.Jobs = None,
    sandbox: Annotated[
        bool | None,
        Option(
            "--sandbox/--no-sandbox",
            help="Confine zero_at and full_at. By default, if they are files.",
        ),
    ] = None,
) -> None:
    """Turn a class's run into grades, feedback pages and a list of look-alike pairs.

    Example: arena grade --out grades
    """
    if only is not None and gradescope is None:
        raise InputError("--only chooses the entrant for --gradescope, and goes with nothing else.")
    source = run or folder.newest()
    out = out or (None if gradescope else source / folder.GRADES)
    results = folder.read(source)
    for path in filter(None, [out and out / output.GRADES, gradescope]):
        folder.check_not_part(path, source)
        files.check_writable(path)
    if not allow_unmatched:
        check_matched(results)
    chosen = None if only is None else results.find(only)
    scheme = results.record.grading or Scheme()
    if tournament:
        scheme = read_tournament(files.absolute(tournament)).scheme(source)
    elif changed := changed_table(results, scheme):
        say(f"{changed} has another [grading] by now. To use it, add --tournament.", stderr=True)
    book = gradebook_of(results, scheme, jobs, sandbox)
    if run is None:
        say(f"From {source}", wrap=False, stderr=True)
    grades = [grade for grade in book.grades if chosen in (None, grade.strategy)]
    if gradescope:
        if len(grades) != 1:
            raise InputError(
                f"--gradescope writes one entrant's results, and {source} has "
                f"{len(book.grades)} to grade. Name one of those with --only."
            )
        files.write_atomically({gradescope: results_json(book, grades[0])})
    if out:
        sources = folder.read_sources(source)
        pairs = output.write_folder(book, sources or Sources(), out, regret_time, job_count(jobs))
        terminal.print_grades(book)
        terminal.print_pairs(pairs, sources is not None)
        say(f"Grades: {out / output.GRADES}", wrap=False)
        say(f"Pages: {out / output.FEEDBACK}", wrap=False)
        say(f"Pairs: {out / output.SIMILAR}", wrap=False)
    else:
        terminal.print_grades(replace(book, grades=grades))
    if gradescope:
        say(f"Gradescope: {gradescope}", wrap=False)
