"""One entrant's grade as the `results.json` of a Gradescope autograder.

The format is at https://gradescope-autograders.readthedocs.io/en/latest/specs/.
"""

from typing import Any

from arena.grading.grades import Grade, Gradebook, Mark, failure_of
from arena.report import wording
from arena.store.records import as_json
from arena.support.text import printable


def results_json(book: Gradebook, grade: Grade) -> str:
    lines = [f"The file that played: {grade.file}"] if grade.file else []
    if grade.factor != 1:
        lines.append(f"It is late, so the points are multiplied by {grade.factor:g}.")
    results: dict[str, Any] = {
        "score": grade.score,
        "output": _text(lines + grade.failures + grade.notes),
        # Its default renders HTML, and a bot's messages are not to be trusted with that.
        "output_format": "text",
        "tests": [test for mark in grade.marks for test in _tests(book, grade, mark)],
    }
    if grade.mean is not None and all(mark.row.rank for mark in grade.marks):
        mean = {"name": "Mean moves", "value": round(grade.mean, 4), "order": "asc"}
        results["leaderboard"] = [mean]
    return as_json(results)


def _tests(book: Gradebook, grade: Grade, mark: Mark) -> list[dict[str, Any]]:
    """Return one variant's tests. Those of all variants add up to the score."""
    row, variants = mark.row, len(grade.marks)

    def test(name: str, points: float, most: float, lines: list[str]) -> dict[str, Any]:
        return {
            "name": f"{row.variant}: {name}",
            "score": round(points * grade.factor / variants, 2),
            "max_score": round(most / variants, 2),
            "status": "passed" if row.status == "ok" and points >= most else "failed",
            "output": _text(lines),
        }

    solving = [f"Solved {row.solved:,} of {row.games:,} games."] if row.games else []
    if row.status != "ok":
        solving += [failure_of(row), *map(wording.turn, wording.failing_turns(book.results, row))]
        solving += [row.error.traceback] if row.error and row.error.traceback else []
    tests = [test("solving", mark.for_solving, book.scheme.solved, solving)]
    if anchors := book.anchors.get(row.variant):
        mean = f"{wording.mean(row)} {wording.interval(row)}".rstrip()
        quality = [
            f"The mean is {mean} moves." if row.status == "ok" else "It must solve every game.",
            f"{anchors.full:.4f} earns all of these points, and {anchors.zero:.4f} none.",
        ]
        tests.append(test("quality", mark.for_quality, book.scheme.quality, quality))
    return tests


def _text(lines: list[str]) -> str:
    return printable("\n".join(lines), keep="\n")
