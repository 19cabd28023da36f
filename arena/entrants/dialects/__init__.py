"""Finding out, by trial games, how a program writes its guesses and wants its answers."""
