"""Lower bounds on the total moves for a set of secrets, each with the reason why it is sound.

They rest on one fact: a guess can only lose parts when candidates are taken away. So if no guess
splits a set into more than `branching` parts, the win aside, none does so for any subset of it.
"""

from arena.kernels.jit import inlined

IMPOSSIBLE = 1 << 30  # the total of what can't be done in the moves that are left
NO_LIMIT = 1 << 24  # more moves than any rules have secrets


@inlined
def by_counting(secrets: int, parts: int, branching: int, moves_left: int) -> int:
    """Return a bound for secrets that are spread over `parts` parts.

    Sound because each guess finds at most one secret: the next move finds at most `parts` of
    them, the move after `parts * branching`, and so on, and each move is paid by all not yet found.
    """
    total = 0
    while secrets > 0:
        if moves_left <= 0 or parts == 0:
            return IMPOSSIBLE
        total += secrets
        secrets -= parts
        parts *= branching
        moves_left -= 1
    return total


@inlined
def after_guess(secrets: int, can_win: int, parts: int, branching: int, moves_left: int) -> int:
    """Return a bound for a guess that leaves `parts` parts, the win aside.

    Sound because every secret pays for the guess, and counting bounds those that it doesn't find.
    """
    rest = by_counting(secrets - can_win, parts, branching, moves_left - 1)
    return min(secrets + rest, IMPOSSIBLE)


@inlined
def for_any_guess(secrets: int, candidate_parts: int, branching: int, moves_left: int) -> int:
    """Return a bound for a set whose best candidate leaves `candidate_parts`.

    Sound because a guess either is a candidate or isn't, and more parts never raise `after_guess`.
    """
    candidate = after_guess(secrets, 1, candidate_parts, branching, moves_left)
    return min(candidate, after_guess(secrets, 0, branching, branching, moves_left))
