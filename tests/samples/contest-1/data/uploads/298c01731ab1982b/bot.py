from arena import strategy

@strategy
def bot(game):
    print('<i>chatter'); assert not game.history, '<b>oops'
    n = len(game.candidates)
    return game.candidates[0]
