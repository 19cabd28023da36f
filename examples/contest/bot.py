from arena import strategy


@strategy
def bot(game):
    """Guess the first code that fits every answer so far. You can do better."""
    return game.candidates[0]
