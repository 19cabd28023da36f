"""The solver, put to a player's use: the best guess in a position, and what any other loses.

`hint` and `alternatives` judge one position, `moves` the moves of any games, and `regret` a whole
tree. All ask `values` for least totals. It looks first in `library`, which knows a position by its
shape (see `shapes`), and searches only for what is not there.
"""
