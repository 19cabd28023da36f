"""The solver's objectives for two players, all built on one weighted search.

`weighted` is that search, in chances and shares. `duel` has the best reply to a rival and the tree
that none beats, `perfect_maker` the value of the game, and `shortest_path` the best play against a
codemaker that fixes no secret.
"""
