"""How many cores to use."""

from arena.support.errors import InputError

MAX_JOBS = 1024


def job_count(asked: int | None) -> int:
    """Return the cores to use: by default, all that this process and its container may."""
    if asked is not None and not 1 <= asked <= MAX_JOBS:
        raise InputError(f"jobs should be from 1 to {MAX_JOBS}, not {asked}.")
    import loky  # not at the top, since every bot that uses the toolkit imports this module

    return asked or int(loky.cpu_count())
