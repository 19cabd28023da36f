"""A compiled kernel does what the same lines do in Python."""

import numpy as np
import pytest

from arena.kernels.jit import inlined, kernel
from arena.kernels.lanes import LANES, bit_count, excess, highest, lanes, load, store

pytestmark = pytest.mark.slow


@kernel
def total(numbers):
    found = 0
    for row in range(len(numbers)):
        for column in range(numbers.shape[1]):
            found += numbers[row, column] * (column + 1)
    return found


def test_each_kind_of_array_is_read_as_what_it_is():
    square = np.arange(-4, 5, dtype=np.int16).reshape(3, 3)
    for numbers in (square, square.T, square / 2, square):
        assert total(numbers) == (numbers * np.arange(1, 4)).sum()


@inlined
def _mixed(value):
    value ^= 0x5A
    return excess(value, 100) + bit_count(value) * (value > 7)


@kernel
def mix(given, result):
    value = _mixed(load(given))
    store(result, lanes(value, np.uint16) << 4)
    return highest(value)


def test_lanes_work_one_by_one():
    given, result = np.arange(0, 2 * LANES, 2, np.uint8), np.zeros(LANES, np.uint16)
    values = [each ^ 0x5A for each in given.tolist()]
    expected = [max(each - 100, 0) + each.bit_count() * (each > 7) for each in values]
    assert mix(given, result) == max(expected)
    assert result.tolist() == [each << 4 for each in expected]
