"""What `arena submit` does. It needs none of the server's libraries."""

import contextlib
import http.client
import io
import json
import secrets
import time
import urllib.error
import urllib.request
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.submissions.unpack import MAX_EXPORT_MB
from arena.support import files
from arena.support.errors import InputError
from arena.support.litter import files_under

TOKEN_VARIABLE = "ARENA_TOKEN"
_POLL_SECONDS = 0.5
_SILENT_SECONDS = 60  # after which a server is taken to be down


class Unreachable(InputError):
    """The server gave no answer, or said that it can't work just now."""


def zipped(folder: Path) -> bytes:
    """Return a zip of a folder's files, without hidden ones and virtual environments."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files_under(folder):
            archive.write(path, path.relative_to(folder))
    return buffer.getvalue()


class Client:
    def __init__(self, server: str | None, token: str) -> None:
        """`token` may be the whole invitation link, which also gives the server's address."""
        linked, _, self._token = token.strip().rpartition("/join?token=")
        if not (self._token.isascii() and self._token.isprintable() and self._token):
            raise InputError(f"Set {TOKEN_VARIABLE} to your invitation link, or your token.")
        self.address = (server or linked).rstrip("/")
        if not self.address.startswith(("http://", "https://")) or "?" in self.address:
            raise InputError(
                "Give --server an address such as https://contest.example.org, or leave it out "
                f"and set {TOKEN_VARIABLE} to your invitation link."
            )

    def hand_in(self, path: Path) -> dict[str, Any]:
        """Send a file, or a folder as a zip, and return the submission."""
        if path.is_dir():
            name, content = f"{files.absolute(path).name or 'work'}.zip", zipped(path)
        else:
            name, content = path.name, files.read_bytes(path, MAX_EXPORT_MB)
        name = "".join(char if char.isprintable() and char not in '"\\' else "_" for char in name)
        mark = secrets.token_hex(16)
        head = f'--{mark}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{mark}--\r\n".encode()
        return self._call("", body, {"Content-Type": f"multipart/form-data; boundary={mark}"})

    def follow(self, submission: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """Yield the submission in each new state until its verdict, even across a restart."""
        yield submission
        answered = time.monotonic()
        while (state := submission["state"]) in ("queued", "running"):
            time.sleep(_POLL_SECONDS)
            try:
                submission, answered = self._call(f"/{submission['id']}"), time.monotonic()
            except Unreachable as error:
                if time.monotonic() > answered + _SILENT_SECONDS:
                    raise InputError(
                        f"{error} It has your submission, and will judge it."
                    ) from None
            if submission["state"] != state:
                yield submission

    def _call(
        self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None
    ) -> dict[str, Any]:
        try:
            asked = urllib.request.Request(
                f"{self.address}/api/submissions{path}", body, headers or {}
            )
            asked.add_unredirected_header("Authorization", f"Bearer {self._token}")
            with urllib.request.urlopen(asked, timeout=_SILENT_SECONDS) as answer:
                found = json.load(answer)
        except urllib.error.HTTPError as error:
            said = f"{self.address} answers {error.code} {error.reason}."
            with error, contextlib.suppress(ValueError, LookupError, TypeError):
                said = json.load(error)["error"]
            raise (Unreachable if error.code >= 500 else InputError)(said) from None
        except (OSError, http.client.HTTPException) as error:
            cause = files.reason(getattr(error, "reason", error))
            raise Unreachable(f"{self.address} does not answer: {cause}.") from None
        except ValueError:
            found = None
        if not isinstance(found, dict) or "state" not in found:
            raise InputError(f"{self.address} does not answer as a contest's server does.")
        return found
