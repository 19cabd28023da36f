"""Times, as the server shows them: in its own time zone."""

from datetime import datetime

DAY = 24 * 3600


def local(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds).astimezone()


def time_text(seconds: float) -> str:
    """Return `2030-03-01 18:00:00+01:00`, which a contest file and the organiser's form read."""
    return local(seconds).isoformat(" ", "seconds")
