"""The database's tables. Times are seconds since 1970."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, MetaData, String, Table, Text
from sqlalchemy.schema import SchemaItem

from arena.support.database import LONG_TEXT, unicode_table

metadata = MetaData()


def _table(name: str, *columns: SchemaItem) -> Table:
    return unicode_table(f"arena_contest_{name}", metadata, *columns)


# It has one row. Every writer locks that row first, so writers take turns.
state = _table(
    "state",
    Column("id", String(32), primary_key=True),  # the data folder holds it too
    Column("changes", BigInteger, nullable=False, default=0),  # how many writes there have been
    Column("sample_secret", String(32), nullable=False),
    Column("final_secret", String(32), nullable=False),
    Column("organiser_hash", String(64)),
    Column("conditions", String(64)),  # a digest of all that decides a score
    Column("deadline", Double),
    Column("file_deadline", Double),  # the contest file's, when the server last started
    Column("paused", Text),  # why the judges can't work
)
entrants = _table(
    "entrants",
    Column("id", Integer, primary_key=True),
    Column("name", String(200), nullable=False),
    Column("roster_id", String(200), nullable=False),
    Column("token_hash", String(64), nullable=False, unique=True),
    Column("served", Double, nullable=False, default=0),  # when a judge last took their work
    # These two are kept up to date, so that the standings read no other submission than the best.
    Column("best", Integer),
    Column("submissions", Integer, nullable=False, default=0),
)
# It is also the queue.
submissions = _table(
    "submissions",
    Column("id", Integer, primary_key=True),
    Column("entrant", Integer, nullable=False, index=True),
    Column("file", Text, nullable=False),  # its path under uploads/
    Column("received", Double, nullable=False),
    Column("state", String(16), nullable=False, index=True),
    Column("judge", Integer),  # the number of the judge that took it last
    Column("lease", String(32)),  # names that attempt, and its folder under runs/
    Column("faults", Integer, nullable=False, default=0),  # attempts that brought a judge down
    Column("fault", Text),  # the last one's cause, for the organiser
    Column("set_aside", Boolean, nullable=False, default=False),  # withdrawn, for those faults
    Column("solved", Double),  # the share of its games
    Column("mean", Double),  # null unless it solved them all
    Column("score", Double),  # where duels rank: its share of the points against the house
)
# What an entrant is shown of a judged submission. It is large, and so stands apart.
verdicts = _table(
    "verdicts",
    Column("submission", Integer, primary_key=True, autoincrement=False),
    Column("summary", LONG_TEXT, nullable=False),  # JSON: its rows
    Column("games", LONG_TEXT, nullable=False),  # JSON: by variant, a piece of HTML
)
# The runs in which several bots play: "house", "duels" and "final".
rounds = _table(
    "rounds",
    Column("name", String(16), primary_key=True),
    Column("field", String(64)),  # a digest of who played
    Column("standings", LONG_TEXT, nullable=False, default="[]"),  # JSON
    Column("fault", Text),  # why the last attempt failed
)
