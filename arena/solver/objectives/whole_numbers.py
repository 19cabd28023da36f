"""Real weights and costs as the whole numbers that the search adds up."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]

_FLOAT_ERROR = 1e-12


class Whole(NamedTuple):
    """`numbers` times `unit` never exceed the values, so a lower bound for them holds for those."""

    numbers: NDArray[np.int64]
    unit: float
    is_exact: bool


def as_whole(values: Reals, largest: int) -> Whole:
    """Return whole numbers up to `largest` in the same proportions, or else rounded down."""
    top = float(values.max())
    if not top:
        return Whole(np.zeros(len(values), np.int64), 0, True)
    scale = 1
    for share in np.unique(values / top).tolist():
        near = Fraction(share).limit_denominator(largest)
        scale = math.lcm(scale, near.denominator)
        if scale > largest or not math.isclose(near, share, rel_tol=_FLOAT_ERROR):
            return Whole(np.floor(values / top * largest).astype(np.int64), top / largest, False)
    return Whole(np.rint(values / top * scale).astype(np.int64), top / scale, True)
