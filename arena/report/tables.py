"""A table that any format can show. `sections.py` lists those of the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

MOST_SHORT_ROWS = 66  # a longer table scrolls on the page, and is left out of the terminal


@dataclass(frozen=True)
class Table:
    """A titled table of plain text, not yet escaped. Spaces around a title are not shown."""

    title: str
    columns: Mapping[str, Sequence[str]]  # the cells, by the column's title
    left: tuple[str, ...] = ()  # the columns that hold names or words, and not figures
    notes: Sequence[str] = ()  # sentences that stand below it
    # For CSV and JSON, which have one record for each strategy: by strategy, the keys that it adds.
    figures: Mapping[str, Mapping[str, object]] = field(default_factory=dict)

    @property
    def is_long(self) -> bool:
        return len(self.rows) > MOST_SHORT_ROWS

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.columns.values(), strict=True))
