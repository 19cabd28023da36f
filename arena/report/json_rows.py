"""The report as JSON: the rows of `summary.json`, with the keys that other tables add."""

from arena.report.leaderboard import boards_of
from arena.report.sections import more_keys
from arena.store.records import as_json
from arena.store.results import Results


def render(results: Results) -> str:
    more = more_keys(boards_of(results))
    return as_json([row.model_dump() | more[row.strategy, row.variant] for row in results.rows])
