"""Symmetry: guesses that must split the candidates alike, so that one of them is enough.

A symmetry permutes the places and the symbols, and maps the rules and each earlier guess to
themselves. A group holds one in each row, the identity first:

    [ the place that each place reads from | the image of each symbol, or FREE if never guessed ]

Two more things can't change a split: swapping symbols that were never guessed, and swapping dead
ones, which no candidate holds. A guess is skipped if any of this maps it to an earlier code. The
first guess of a class is therefore always kept, and ties break as they would without symmetry.
For the same reason any subset of the symmetries is sound.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from arena.game.builtin_rules import Tiles
from arena.game.feedback import Digits, Indices
from arena.game.rules import Rules
from arena.kernels.jit import inlined, inner

Group = NDArray[np.uint8]
# For each symbol, the first of those it may be swapped with and the next of them; or FIXED twice.
Swaps = NDArray[np.uint8]

FREE = FIXED = 255
NO_SWAPS, SWAP_FREE, SWAP_DEAD, MERGE_DEAD = range(4)
_LONGEST_WITH_ALL_PERMUTATIONS = 6


def opening_group(rules: Rules) -> Group:
    """Return the symmetries of the rules, before any guess."""
    length, places = rules.length, range(rules.length)
    images = [FREE] * len(rules.symbols)
    # An answer for each place would be reordered too, and so leave other candidates.
    if not rules.has_symmetry or isinstance(rules.rule, Tiles):
        orders = [tuple(places)]
    elif length <= _LONGEST_WITH_ALL_PERMUTATIONS:
        orders = list(itertools.permutations(places))
    else:
        pairs = [(0, 0), *itertools.combinations(places, 2)]
        orders = [tuple({a: b, b: a}.get(place, place) for place in places) for a, b in pairs]
    if rules.banned_first is not None:
        orders = [order for order in orders if order[0] == 0]
        images[rules.banned_first] = rules.banned_first
    return np.array([[*order, *images] for order in orders], np.uint8)


def swap_policy(rules: Rules) -> int:
    """Return which swaps of symbols keep every legal guess legal."""
    if not rules.has_symmetry:
        return NO_SWAPS
    if rules.consistent_only:
        return SWAP_FREE
    # Where a guess may repeat symbols, all the dead ones can become the first.
    return MERGE_DEAD if rules.repeats or rules.guesses == "any" else SWAP_DEAD


@inlined
def _extend(symmetry: Group, guess: Digits) -> bool:
    """Give the guess's new symbols the images that map it to itself, if there are such."""
    images = symmetry[len(guess) :]
    for place in range(len(guess)):
        source, target = guess[symmetry[place]], guess[place]
        if images[source] == FREE:
            for image in images:
                if image == target:
                    return False
            images[source] = target
        elif images[source] != target:
            return False
    return True


@inner
def keep_fixing(group: Group, guess: Digits, kept: Group) -> int:
    """Write to `kept` the symmetries that survive a guess, and return how many."""
    count = 0
    for row in range(len(group)):
        for column in range(group.shape[1]):
            kept[count, column] = group[row, column]
        count += _extend(kept[count], guess)
    return count


@inner
def find_swaps(
    group: Group, secrets: Digits, candidates: Indices, policy: int, pinned: int, swaps: Swaps
) -> None:
    """Sort the symbols into dead, never guessed and the rest. `pinned` may not lead a secret."""
    length = secrets.shape[1]
    for symbol in range(len(swaps)):
        swaps[symbol, 0] = 0
    for candidate in candidates:
        for place in range(length):
            swaps[secrets[candidate, place], 0] = 1
    first_dead = first_free = last_dead = last_free = FIXED
    for symbol in range(len(swaps)):
        dead = swaps[symbol, 0] == 0 and policy >= SWAP_DEAD and symbol != pinned
        swaps[symbol, 0] = swaps[symbol, 1] = FIXED
        if dead:
            first_dead = min(first_dead, symbol)
            swaps[symbol, 0] = first_dead
            if last_dead != FIXED:
                swaps[last_dead, 1] = last_dead if policy == MERGE_DEAD else symbol
            swaps[symbol, 1] = last_dead = symbol
        elif group[0, length + symbol] == FREE and policy != NO_SWAPS:
            first_free = min(first_free, symbol)
            swaps[symbol, 0] = first_free
            if last_free != FIXED:
                swaps[last_free, 1] = symbol
            swaps[symbol, 1] = last_free = symbol
    # A symbol alone in its class has nothing to swap with. So marked, positions look more alike.
    for first, last in ((first_dead, last_dead), (first_free, last_free)):
        if first == last != FIXED:
            swaps[first, 0] = swaps[first, 1] = FIXED


@inlined
def _maps_earlier(code: Digits, symmetry: Group, swaps: Swaps) -> bool:
    """Return whether the symmetry and then the best swaps turn the code into an earlier one."""
    length = len(code)
    for place in range(length):
        source = code[symmetry[place]]
        image = swaps[source, 0]
        if image == FIXED:
            mapped = symmetry[length + source]
            image = source if mapped == FREE else mapped
        else:
            # Up to here the image equals the code, which so records the swaps made.
            for earlier in range(place):
                if code[symmetry[earlier]] == source:
                    image = code[earlier]
                    break
                if code[earlier] == image:
                    image = swaps[image, 1]
        if image != code[place]:
            return bool(image < code[place])
    return False


@inlined
def is_first(code: Digits, group: Group, swaps: Swaps) -> bool:
    """Return whether a guess is the one to keep of its class."""
    for row in range(len(group)):  # noqa: SIM110 (numba has no generator expressions)
        if _maps_earlier(code, group[row], swaps):
            return False
    return True
