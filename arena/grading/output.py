"""What `arena grade` writes into its folder."""

from pathlib import Path

from arena.grading import feedback
from arena.grading.coaching import costliest
from arena.grading.grades import Gradebook
from arena.grading.similarity import Pair, similar_pairs
from arena.grading.spreadsheets import grades_csv, similar_csv
from arena.report.progress import status_line
from arena.store.records import Sources
from arena.support import files

GRADES, SIMILAR, FEEDBACK = "grades.csv", "similar.csv", "feedback"


def write_folder(
    book: Gradebook, sources: Sources, folder: Path, regret_seconds: float, jobs: int
) -> list[Pair]:
    """Write the grades, the pages and the pairs that are alike, and return those pairs."""
    graded, regrets = [grade.strategy for grade in book.grades], {}
    if regret_seconds:
        with status_line() as show:
            regrets = costliest(book.results, graded, regret_seconds, jobs, show)
    pairs = similar_pairs(book.results, sources, graded)
    contents: dict[Path, str | bytes] = {
        folder / FEEDBACK / name: text for name, text in feedback.pages(book, regrets)
    }
    contents[folder / SIMILAR] = similar_csv(pairs, book.results.names)
    contents[folder / GRADES] = grades_csv(book.grades)
    files.write_atomically(contents)
    for path in (folder / FEEDBACK).glob("*.html"):
        # Delete the pages that an earlier grading wrote and this one did not.
        is_current = path in contents or any(map(path.samefile, contents))
        if not is_current and feedback.SIGNATURE.encode() in path.read_bytes():
            path.unlink()
    return pairs
