"""The defaults that a command shares with its Python form. A match's are in `engine/settings`."""

DEFAULT_VARIANT = "classic"
DEFAULT_BASELINE = "baseline.json"
DEFAULT_LEVEL = "medium"  # of the bot that a person meets
DEFAULT_DUELS = 10_000  # for each pairing in which a side watches its rival

# How long each command searches.
HINT_SECONDS = 5
REGRET_SECONDS = 60
COMPARE_SECONDS = 10
REVIEW_SECONDS = 300

HINT_ALTERNATIVES = 3

SOLVE_MEMORY_MB = 1024

CONTEST_DATA = "contest-data"
CONTEST_PORT = 8000
