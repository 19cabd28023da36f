"""Secrets that the rules can't tell apart."""

import numpy as np
from numpy.typing import NDArray

from arena.game.rules import Rules


def secret_classes(rules: Rules) -> NDArray[np.intp]:
    """Return a number for each secret: the same for those that are alike by symmetry.

    Such secrets repeat their symbols alike. Where one symbol may not lead, they also have as many
    of that one, and of the one that does lead.
    """
    if not rules.has_symmetry:
        return np.arange(rules.secret_count)
    secrets = rules.secrets.table.digits
    copies = (secrets[:, :, None] == secrets[:, None, :]).sum(axis=2)
    marks = [np.sort(copies, axis=1)]
    if rules.banned_first is not None:
        marks += [copies[:, 0], (secrets == rules.banned_first).sum(axis=1)]
    return np.unique(np.column_stack(marks), axis=0, return_inverse=True)[1].ravel()
