"""`arena review`: the exact loss of every move of any games, and what that says of each player.

`files`, `runs` and `inspect_logs` each read one kind of source into `games.PlayedGame`s. `judging`
turns those into frames of moves and games, and `summary` those into a row for each player.
"""
