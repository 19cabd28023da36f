"""Unpacking zip files from strangers: inside their folder, under a size, a member at a time."""

import contextlib
import errno
import hashlib
import itertools
import lzma
import os
import shutil
import stat
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import chardet

from arena.support.errors import InputError
from arena.support.files import MEGABYTE, reason

MAX_EXPORT_MB = 1000
MAX_EACH_MB = 100  # all the zips of one student
MAX_MEMBERS = 50_000
_LONGEST_NAME = 240  # bytes; file systems take 255
_UTF8_FLAG = 0x800
# UTF-8, as macOS writes names, and the code pages in which Windows does.
_NAME_ENCODINGS = ("utf-8", "cp850", "cp852", "cp866", "gb18030", "cp932", "cp949", "big5hkscs")
_DAY = 24 * 3600
_NOT_UNPACKED = (".git", "__MACOSX", "__pycache__")  # only the folder itself is made
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, RuntimeError, EOFError, ValueError),
)


class UnpackFolder:
    """A folder in which to unpack and gather submissions."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._numbers = itertools.count(1)
        self.unpacked_mb = 0.0
        # Why a member could not be unpacked. Where it can, an empty file stands in its place.
        self.damaged: dict[Path, str] = {}

    def _new_folder(self) -> Path:
        folder = self._folder / str(next(self._numbers))
        folder.mkdir(parents=True)
        return folder

    def gather(self, named: Iterable[tuple[Path, str]]) -> Path:
        """Copy these files to a new folder, where no classmate's file is a module beside them."""
        folder = self._new_folder()
        for file, name in named:
            try:
                shutil.copy(file, folder / name)
            except OSError as error:
                _stop_if_disk_is_full(error)
                self.damaged[folder / name] = reason(error)
            if file in self.damaged:
                self.damaged[folder / name] = self.damaged[file]
        return folder

    def unpack(self, archive: Path, limit_mb: float) -> Path:
        """Unpack into a new folder. Links, and names that lead out of it, are left out."""
        try:
            opened = zipfile.ZipFile(archive)
        except _DAMAGE as error:
            raise InputError(f"{archive.name} can't be unpacked: {reason(error)}.") from None
        with opened:
            folder = self._new_folder()
            folders, members = _contents(opened, folder)
            # zipfile reads no more of a member than it declares.
            size = sum(member.file_size for member, _ in members)
            if size > limit_mb * MEGABYTE or max(len(members), len(folders)) > MAX_MEMBERS:
                raise InputError(
                    f"{archive.name} unpacks to {size / MEGABYTE:,.0f} MB in {len(members):,} "
                    f"files; the limits are {limit_mb:,.0f} MB and {MAX_MEMBERS:,} files."
                )
            self.unpacked_mb += size / MEGABYTE
            for path in sorted(folders):
                with contextlib.suppress(*_DAMAGE):  # its members will say what is wrong
                    path.mkdir()
            for member, path in members:
                self._extract(opened, member, path, _date(member, archive.stat().st_mtime))
        return folder

    def _extract(
        self, opened: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path, date: float
    ) -> None:
        try:
            if path.is_dir():
                raise zipfile.BadZipFile("the zip has a folder of the same name")
            path = path.with_name(unused_name(path.name, lambda n: path.with_name(n).exists()))
            with path.open("wb") as file:
                file.write(content := opened.read(member))
            # Zips made on Windows, and by course platforms, lose the mark of an executable.
            path.chmod(0o755 if content.startswith((b"#!", b"\x7fELF")) else 0o644)
            os.utime(path, (date, date))
        except zipfile.BadZipFile as error:
            # Its own words would quote the whole path, and in lower case.
            self.damaged[path] = "its checksum is wrong" if "CRC" in str(error) else reason(error)
        except _DAMAGE as error:
            _stop_if_disk_is_full(error)
            self.damaged[path] = "it needs a password" if member.flag_bits & 1 else reason(error)


def _stop_if_disk_is_full(error: Exception) -> None:
    """A full disk is no fault of the student whose file meets it."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise error


def _date(member: zipfile.ZipInfo, saved: float) -> float:
    """Return the member's date if it is clearly before the zip was saved, and else that time.

    A zip's dates have no time zone, and 1980 stands for none.
    """
    written = time.mktime((*member.date_time, 0, 0, -1))
    return written if member.date_time[0] > 1980 and written < saved - _DAY else saved


def unused_name(name: str, is_used: Callable[[str], bool]) -> str:
    """Return `bot.py`, or else `bot(1).py`, `bot(2).py` and so on."""
    stem, suffix = Path(name).stem, Path(name).suffix
    others = (f"{stem}({number}){suffix}" for number in itertools.count(1))
    return next(each for each in itertools.chain([name], others) if not is_used(each))


def _contents(
    opened: zipfile.ZipFile, folder: Path
) -> tuple[set[Path], list[tuple[zipfile.ZipInfo, Path]]]:
    """Return the folders to make, and where each file goes."""
    folders, members = set[Path](), []
    for member, written in zip(opened.infolist(), _names(opened.infolist()), strict=True):
        name = written.replace("\\", "/")
        parts = [_fitted(part) for part in name.split("/") if part not in ("", ".")]
        skipped = [at + 1 for at, part in enumerate(parts) if part in _NOT_UNPACKED]
        path = folder.joinpath(*parts[: min(skipped, default=None)])
        is_link = stat.S_ISLNK(member.external_attr >> 16)
        if not parts or ".." in parts or is_link or not path.is_relative_to(folder):
            continue
        if not skipped and not name.endswith("/"):
            members.append((member, path))
            path = path.parent
        while path != folder and path not in folders:
            folders.add(path)
            path = path.parent
    return folders, members


def _fitted(name: str) -> str:
    """A name too long for a disk loses its middle: platforms put what matters at both ends."""
    data = name.encode()
    if len(data) <= _LONGEST_NAME:
        return name
    head, tail = data[:100].decode(errors="ignore"), data[-100:].decode(errors="ignore")
    return f"{head}~{hashlib.sha256(data).hexdigest()[:6]}~{tail}"


def _names(members: Sequence[zipfile.ZipInfo]) -> list[str]:
    """Return the members' names. Unless a zip marks them as UTF-8, it doesn't say what they are."""
    unmarked = {
        member: member.filename.encode("cp437")  # which is how zipfile decoded them
        for member in members
        if not member.flag_bits & _UTF8_FLAG and member.filename == member.orig_filename
    }
    # Each foreign name once. The ending keeps chardet from excusing half a character at the end.
    foreign = {part for raw in unmarked.values() for part in raw.split(b"/") if not part.isascii()}
    encoding = chardet.detect(
        sample := b"".join(name + b".py\n" for name in sorted(foreign)),
        max_bytes=len(sample) + 1,
        include_encodings=_NAME_ENCODINGS,
        no_match_encoding="cp850",  # which decodes any bytes
        compat_names=False,
    )["encoding"]
    names = {member: raw.decode(str(encoding)) for member, raw in unmarked.items()}
    return [unicodedata.normalize("NFC", names.get(each, each.filename)) for each in members]
