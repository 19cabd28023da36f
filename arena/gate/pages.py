"""The files that a CI service shows. None may outlive the check that wrote it."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.gate import output
from arena.gate.judge import Finding
from arena.report.printing import say
from arena.support import files
from arena.support.errors import InputError

_UNFINISHED = "The check was stopped before it finished."


class Pages(NamedTuple):
    junit: Path | None
    markdown: Path | None

    @contextlib.contextmanager
    def kept_current(self) -> Iterator[None]:
        """Make the pages say what stopped the check. A kill leaves no time, so that goes first."""
        self._write(output.junit_error(_UNFINISHED), output.markdown_error(_UNFINISHED))
        try:
            yield
        except Exception as error:
            why = str(error) if isinstance(error, InputError) else f"Arena failed: {error!r}"
            self._publish(output.junit_error(why), output.markdown_error(why))
            raise

    def show(self, findings: Sequence[Finding], conclusion: str) -> None:
        self._publish(output.junit(findings), output.markdown(findings, conclusion))

    def _write(self, junit: str, markdown: str) -> None:
        wanted = ((self.junit, junit), (self.markdown, markdown))
        # One at a time, so that a page that can't be written doesn't keep the other stale.
        with contextlib.ExitStack() as writes:
            for path, text in wanted:
                if path:
                    writes.callback(_replace, path, text)

    def _publish(self, junit: str, markdown: str) -> None:
        self._write(junit, markdown)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            try:
                with Path(summary).open("a", encoding="utf-8") as file:
                    file.write(markdown)
            except OSError as error:
                warning = f"Warning: the job summary {summary} was not written"
                say(f"{warning}: {files.reason(error)}.", "yellow", wrap=False, stderr=True)


def _replace(path: Path, text: str) -> None:
    files.check_writable(path)
    files.write_atomically({path: text})
