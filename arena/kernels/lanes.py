"""A vector of LANES unsigned integers that kernels can keep in registers.

LLVM lowers it to whatever the processor has (AVX-512, AVX2, NEON). Arithmetic works lane by lane
and wraps; a comparison gives 1 or 0 in each lane; a plain number stands for itself in every lane.
The functions exist only inside kernels: `vectors` has their instructions.
"""

from typing import Any

from numpy.typing import NDArray

LANES = 128

Lanes = Any  # what annotations call a vector


def load(row: NDArray[Any]) -> Lanes:
    """Return the first LANES items of an array."""
    raise NotImplementedError


def store(row: NDArray[Any], value: Lanes) -> None:
    """Write to the first LANES items of an array, at its width."""
    raise NotImplementedError


def lanes(value: Lanes, dtype: type) -> Lanes:
    """Return a number in every lane, or a vector at a new width, as in `lanes(0, np.uint16)`."""
    raise NotImplementedError


def excess(value: Lanes, limit: Lanes) -> Lanes:
    """Return how far each lane is above a limit, or 0."""
    raise NotImplementedError


def bit_count(value: Lanes) -> Lanes:
    """Return how many bits are set in each lane."""
    raise NotImplementedError


def highest(value: Lanes) -> int:
    """Return the number in the lane that holds the highest."""
    raise NotImplementedError
