"""Ordered sets of codes, held as arrays, with strings made only when they are read."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from arena.game.feedback import Code, Digits, Indices

NOT_FOUND = -1
_REMEMBERED = 100_000


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array


def all_digits(length: int, symbols: int, repeats: bool) -> Digits:
    """Return every code of a shape, in order."""
    digits = np.zeros((1, 0), np.uint8)
    for _ in range(length):
        allowed = np.ones((len(digits), symbols), bool)
        if not repeats:
            np.put_along_axis(allowed, digits, False, axis=1)
        prefix, symbol = np.nonzero(allowed)
        digits = np.column_stack([digits[prefix], symbol.astype(np.uint8)])
    return digits


def digits_of(codes: Sequence[Code], symbols: str, length: int) -> Digits:
    """Return codes as digits. A foreign symbol or a wrong length gives digits out of range."""
    text = "".join(code if len(code) == length else " " * length for code in codes)
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    beyond = max(map(ord, symbols)) + 1
    table = np.full(beyond + 1, len(symbols), np.uint8)
    table[[ord(symbol) for symbol in symbols]] = np.arange(len(symbols))
    return np.asarray(table[np.minimum(points, beyond)]).reshape(-1, length)


class CodeTable:
    """All the secrets, or all the legal guesses, of some rules. A code's index is its row."""

    def __init__(self, digits: Digits, symbols: str) -> None:
        self.digits: Digits = read_only(np.ascontiguousarray(digits))
        self.symbols = symbols
        self.length: int = digits.shape[1]
        # Viewed as byte strings, rows sort in the order of the codes.
        self._rows = self.digits.view(f"S{self.length}").ravel()
        self._seen: dict[Code, int] = {}
        self._ranks = {symbol: rank for rank, symbol in enumerate(symbols)}

    def __len__(self) -> int:
        return len(self.digits)

    @cached_property
    def text(self) -> str:
        """Every code, end to end."""
        points = np.array([ord(symbol) for symbol in self.symbols], "<u4")
        return points[self.digits].tobytes().decode("utf-32-le")

    def code(self, index: int) -> Code:
        return self.text[index * self.length : (index + 1) * self.length]

    def index(self, code: Code) -> int:
        """Return the index of one code, or NOT_FOUND."""
        if len(code) != self.length:
            return NOT_FOUND
        if code not in self._seen:
            if len(self._seen) > _REMEMBERED:
                self._seen.clear()
            digits = bytes(self._ranks.get(symbol, 0) for symbol in code)
            at = int(self._rows.searchsorted(digits))
            self._seen[code] = at if self.code(at) == code else NOT_FOUND
        return self._seen[code]

    def find(self, codes: Sequence[Code]) -> Indices:
        """Return the index of each code, or NOT_FOUND."""
        return self.find_digits(digits_of(codes, self.symbols, self.length))

    def find_digits(self, digits: Digits) -> Indices:
        rows = self._rows
        wanted = np.ascontiguousarray(digits).view(rows.dtype).ravel()
        nearest = np.minimum(rows.searchsorted(wanted), len(rows) - 1)
        return np.where(rows[nearest] == wanted, nearest, NOT_FOUND).astype(np.int32)


class CodeList(Sequence[Code]):
    """A read-only, ordered sequence of codes. It slices, and equals a list of the same codes."""

    __slots__ = ("indices", "table")

    def __init__(self, table: CodeTable, indices: Indices) -> None:
        self.table = table
        self.indices = indices

    @classmethod
    def whole(cls, table: CodeTable) -> Self:
        return cls(table, read_only(np.arange(len(table), dtype=np.int32)))

    def __len__(self) -> int:
        return len(self.indices)

    @overload
    def __getitem__(self, item: int) -> Code: ...
    @overload
    def __getitem__(self, item: slice) -> "CodeList": ...
    def __getitem__(self, item: int | slice) -> "Code | CodeList":
        if isinstance(item, slice):
            return CodeList(self.table, self.indices[item])
        return self.table.code(self.indices.item(item))

    def __iter__(self) -> Iterator[Code]:
        text, length = self.table.text, self.table.length
        for start in range(0, len(self.indices), 1024):
            for index in self.indices[start : start + 1024].tolist():
                yield text[index * length : (index + 1) * length]

    def __contains__(self, code: object) -> bool:
        return isinstance(code, str) and self.table.index(code) in self.indices

    def __eq__(self, other: object) -> bool:
        if isinstance(other, CodeList) and other.table is self.table:
            return self.indices.tobytes() == other.indices.tobytes()
        return list(self) == list(other) if isinstance(other, CodeList | list) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.table.digits.take(self.indices, axis=0).tobytes())

    def __repr__(self) -> str:
        more = f", ... ({len(self):,} codes)" if len(self) > 6 else ""
        return f"[{', '.join(map(repr, self[:6]))}{more}]"
