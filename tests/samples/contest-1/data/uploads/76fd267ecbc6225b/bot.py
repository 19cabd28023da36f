from arena import strategy

@strategy
def bot(game):
    n = len(game.candidates)
    return game.candidates[0]
