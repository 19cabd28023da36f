"""Standard streams whose reader may leave early, as `head` does, without ending the command."""

import io
import sys
from typing import Any


class _Tolerant(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def outlive_closed_pipes() -> None:
    """Ignore a reader that leaves, so that the exit status says only how the command went."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if not isinstance(stream, io.TextIOWrapper):
            continue
        stream.reconfigure(errors="replace")
        if stream is getattr(sys, f"__{name}__") and not stream.isatty():
            raw = _Tolerant(stream.fileno(), "w", closefd=False)
            text = io.TextIOWrapper(
                io.BufferedWriter(raw), stream.encoding, "replace", line_buffering=True
            )
            setattr(sys, name, text)
