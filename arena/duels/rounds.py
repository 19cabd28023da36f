"""Games in which the answers come from a codemaker, or the guesses depend on a rival.

Many such games go on side by side, a round at a time, so that a bot gets its questions in batches.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Protocol

from arena.engine.agent import Forfeit, GuessOrForfeit
from arena.engine.walk import out_of_moves
from arena.engine.ways import Exchange
from arena.game.codes import NOT_FOUND, CodeList
from arena.game.feedback import KEY_LIMIT, Code, Turn, answer_text, plain
from arena.game.games import NOT_PLAYED, Games, Outcome
from arena.game.referee import as_code, objection
from arena.game.rules import Rules
from arena.game.state import narrowed

# Gives what a bot says next after each exchange, under one trial's seed.
AskBot = Callable[[Sequence[Exchange], int], list[GuessOrForfeit]]


class Ending(IntEnum):
    """How a player's game stands after a round."""

    FOUND = 0
    FAILED = 1
    MAKER_FAILED = 2  # the codemaker that answers it, which is its rival's
    GOES_ON = 3


@dataclass(eq=False)
class LiveGame:
    """One player's game, as it stands between two rounds."""

    candidates: CodeList
    trial: int
    secret: int | None = None  # none if its codemaker fixes none
    rival: "LiveGame | None" = None
    turns: list[Turn] = field(default_factory=list)
    left: list[int] = field(default_factory=list)  # candidates after each turn
    won: bool = False
    forfeit: Forfeit | None = None  # of the player
    maker_forfeit: Forfeit | None = None  # of whoever answers it

    @property
    def ending(self) -> Ending:
        if self.forfeit or self.maker_forfeit:
            return Ending.FAILED if self.forfeit else Ending.MAKER_FAILED
        return Ending.FOUND if self.won else Ending.GOES_ON

    @property
    def is_over(self) -> bool:
        return self.won or bool(self.forfeit or self.maker_forfeit)


class Guesser(Protocol):
    def guesses(self, games: Sequence[LiveGame]) -> list[GuessOrForfeit]: ...


@dataclass
class StoredGuesser:
    """A bot that takes no notice of a rival, and so plays as it did in its match."""

    rules: Rules
    trials: Sequence[Games]  # each of every secret

    def guesses(self, games: Sequence[LiveGame]) -> list[GuessOrForfeit]:
        return [self._guess(game) for game in games]

    def _guess(self, game: LiveGame) -> GuessOrForfeit:
        stored, move = self.trials[game.trial % len(self.trials)], len(game.turns)
        # In one tree, the game of any candidate passes through this position.
        row = game.candidates.indices.item(0) if game.secret is None else game.secret
        if move < stored.width and (guess := stored.guesses.item(row, move)) != NOT_PLAYED:
            return self.rules.legal_guesses.table.code(guess)
        outcome = Outcome(stored.outcomes.item(row))
        return Forfeit(outcome, f"It fails in this position, as in its match ({outcome.label}).")


@dataclass
class Watcher:
    """A bot that is also told its rival's answers, and the rival's count of candidates."""

    ask: AskBot

    def guesses(self, games: Sequence[LiveGame]) -> list[GuessOrForfeit]:
        return _ask_by_trial(self.ask, games, [self._exchange(game) for game in games])

    @staticmethod
    def _exchange(game: LiveGame) -> Exchange:
        assert game.rival
        return tuple(
            (own.guess, (plain(own.feedback), plain(theirs.feedback), left))
            for own, theirs, left in zip(
                game.turns, game.rival.turns, game.rival.left, strict=False
            )
        )


def _ask_by_trial(
    ask: AskBot, games: Sequence[LiveGame], exchanges: Sequence[Exchange]
) -> list[GuessOrForfeit]:
    """Return the reply for each game, asking each different question of a trial once."""
    asked: dict[int, dict[Exchange, GuessOrForfeit]] = {}
    for game, exchange in zip(games, exchanges, strict=True):
        asked.setdefault(game.trial, {})[exchange] = ""
    for trial, questions in asked.items():
        questions.update(zip(questions, ask(list(questions), trial), strict=True))
    return [asked[game.trial][each] for game, each in zip(games, exchanges, strict=True)]


class RoundReferee:
    """Judges the guesses and the answers of a round."""

    def __init__(self, rules: Rules, max_moves: int) -> None:
        self.rules = rules
        self._max_moves = max_moves
        self._narrowed: dict[tuple[int, Turn], CodeList] = {}

    def new_game(self, trial: int, secret: int | None = None) -> LiveGame:
        return LiveGame(self.rules.secrets, trial, secret)

    def collect(self, games: Sequence[LiveGame], guesser: Guesser) -> dict[LiveGame, Code]:
        """Return the legal guess of each game that makes one. The other games forfeit."""
        guesses, index = {}, self.rules.legal_guesses.table.index
        for game in games:
            if len(game.turns) == self._max_moves:
                game.forfeit = out_of_moves(self._max_moves)
        playing = [game for game in games if not game.is_over]
        for game, reply in zip(playing, guesser.guesses(playing), strict=True):
            if isinstance(reply, Forfeit):
                game.forfeit = reply
            elif not self.rules.restricts_guesses and index(reply) != NOT_FOUND:
                guesses[game] = reply
            elif reason := objection(self.rules, game.turns, code := as_code(self.rules, reply)):
                game.forfeit = Forfeit(Outcome.ILLEGAL, reason)
            else:
                guesses[game] = code
        return guesses

    def answer(self, guesses: dict[LiveGame, Code], maker: AskBot | None) -> None:
        """Answer each guess: from its game's secret, or by `maker` if the game has none."""
        rules = self.rules
        open_games = [game for game in guesses if game.secret is None]
        exchanges = [self._told_to_maker(game, guesses[game]) for game in open_games]
        replies = _ask_by_trial(maker, open_games, exchanges) if maker else []
        said = dict(zip(open_games, replies, strict=True))
        for game, guess in guesses.items():
            if game.secret is not None:
                secret = rules.secrets.table.code(game.secret)
                self._add(game, Turn(guess, rules.score(secret, guess)))
                game.won = guess == secret
            elif isinstance(reply := said[game], Forfeit):
                game.maker_forfeit = reply
            else:
                self._add_if_possible(game, guess, reply)

    def _told_to_maker(self, game: LiveGame, guess: Code) -> Exchange:
        """Return the exchange so far. A codemaker says nothing at first, then each answer's key."""
        said = ["", *(str(self.rules.rule.key_of(turn.feedback)) for turn in game.turns)]
        return tuple(zip(said, [*(turn.guess for turn in game.turns), guess], strict=True))

    def _add_if_possible(self, game: LiveGame, guess: Code, said: str) -> None:
        rules = self.rules
        key = int(said) if said.isdecimal() and len(said) < 9 else KEY_LIMIT
        possible = rules.keys(game.candidates.indices, rules.legal_guesses.table.index(guess))
        if key in possible:
            self._add(game, Turn(guess, rules.rule.answer_of(key)))
            # A codemaker with no secret has lost once nothing else fits its answers.
            game.won = len(game.candidates) == 1 and game.candidates[0] == guess
            return
        earlier = ", ".join(f"{each}={answer_text(answer)}" for each, answer in game.turns)
        after = f" after {earlier}" if earlier else ""
        message = f"No secret would give its answer to {guess}{after}."
        game.maker_forfeit = Forfeit(Outcome.ILLEGAL, message)

    def _add(self, game: LiveGame, turn: Turn) -> None:
        game.turns.append(turn)
        # Games in one position share one list of candidates, which this keeps alive.
        if (step := (id(game.candidates), turn)) not in self._narrowed:
            self._narrowed[step] = narrowed(self.rules, game.candidates, turn)
        game.candidates = self._narrowed[step]
        game.left.append(len(game.candidates))


def play_alone(
    referee: RoundReferee, players: Sequence[tuple[Guesser, LiveGame]], maker: AskBot
) -> None:
    """Play each game to its end against a codemaker that fixes no secret."""
    while players := [(guesser, game) for guesser, game in players if not game.is_over]:
        guesses: dict[LiveGame, Code] = {}
        for guesser, game in players:
            guesses |= referee.collect([game], guesser)
        referee.answer(guesses, maker)


@dataclass
class Side:
    guesser: Guesser
    maker: AskBot | None = None  # answers its rival, where it fixes no secret


def play_duels(
    referee: RoundReferee, sides: Sequence[Side], duels: Sequence[Sequence[LiveGame]]
) -> None:
    """Play duels, each a game for each side. In a round both guess, and then both are answered."""
    for one, other in duels:
        one.rival, other.rival = other, one
    while duels := [games for games in duels if not any(game.is_over for game in games)]:
        guesses = [referee.collect([d[at] for d in duels], sides[at].guesser) for at in (0, 1)]
        for at in (0, 1):
            referee.answer(guesses[at], sides[1 - at].maker)


def points(own: Ending, rival: Ending) -> float:
    """Return a side's points when a duel ends so: 1 for a win, and a half for a draw."""
    failed = own is Ending.FAILED or rival is Ending.MAKER_FAILED
    rival_failed = rival is Ending.FAILED or own is Ending.MAKER_FAILED
    if failed or rival_failed:
        return (1 + rival_failed - failed) / 2
    return (1 + (own is Ending.FOUND) - (rival is Ending.FOUND)) / 2
