import json

import pytest


@pytest.fixture
def games_file(write):
    """Writes games, each `(player, secret, guesses)`, as JSON Lines, and returns the name."""

    def write_games(*games, name="games.jsonl", **more):
        rows = [dict(zip(("player", "secret", "guesses"), game, strict=True)) for game in games]
        return write(name, "".join(json.dumps(row | more) + "\n" for row in rows))

    return write_games
