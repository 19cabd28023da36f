"""Which of a student's hand-ins is the newest, where several exports hold one.

A hand-in dates from when its files last changed. Downloading it again gives it a new date and no
new content, so a run remembers the date that each content had when it was first seen.
"""

import contextlib
import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.submissions.exports import Platform, Work
from arena.support.litter import files_under


class HandIn(NamedTuple):
    work: Work
    content: tuple[str, ...]  # the files' digests
    time: float  # in seconds since 1970
    order: float = 0  # among one student's, the greater is the newer

    @property
    def digest(self) -> str:
        """Return a digest of the student's name and the files' contents."""
        return hashlib.sha256(ascii([self.work.name, list(self.content)]).encode()).hexdigest()


def oldest_first(works: Sequence[Work], seen: Mapping[str, float]) -> list[HandIn]:
    """Order one student's works. `seen` has the times of an earlier run's hand-ins, by digest."""
    found = list(map(_dated, works))
    first: dict[str, float] = dict(seen)
    for each in sorted(found, key=lambda each: each.time):
        first.setdefault(each.digest, each.time)
    # Canvas numbers its files as they are uploaded, which is surer than any date.
    last_upload = max(work.upload_number for work in works)
    dated = []
    for each in found:
        time, is_outdated = first[each.digest], 0 < each.work.upload_number < last_upload
        time = each.time if _goes_back_to_earlier_work(each, found) else time
        dated.append(each._replace(time=time, order=-1 if is_outdated else time))
    # Of copies of one hand-in, the latest download has the platform's last word on lateness.
    downloaded = {each.work.export: each.time for each in found}
    return sorted(dated, key=lambda each: (each.order, downloaded[each.work.export]))


def _goes_back_to_earlier_work(latest: HandIn, everything: Sequence[HandIn]) -> bool:
    """Return whether Moodle had this content, then another, and now has this one again."""
    on_moodle = [each for each in everything if each.work.platform is Platform.MOODLE]
    first = min((each.time for each in on_moodle if each.content == latest.content), default=0)
    others = (each.time for each in on_moodle if each.content != latest.content)
    return latest in on_moodle and any(first < time < latest.time for time in others)


def _dated(work: Work) -> HandIn:
    digests, times = [], [0.0]
    for part in (part for part, own_name in work.parts.items() if own_name):
        for path in files_under(part) if part.is_dir() else [part]:
            # A file that can't be read is reported when the work is laid out.
            with contextlib.suppress(OSError), path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
                times.append(path.stat().st_mtime)
    return HandIn(work, tuple(sorted(digests)), max(times))
