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
Consult = Callable[[Sequence[Exchange], int], list[GuessOrForfeit]]


class Ending(IntEnum):
    """How a player's game stands after a round."""

    FOUND = 0
    FAILED = 1
    MAKER_FAILED = 2  # the codemaker that answers it, which is its rival's
    GOES_ON = 3


@dataclass(eq=False)
class Hunt:
    """One player's hunt for one secret."""

    candidates: CodeList
    trial: int
    secret: int | None = None  # none if its codemaker fixes none
    rival: "Hunt | None" = None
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
    def guesses(self, hunts: Sequence[Hunt]) -> list[GuessOrForfeit]: ...


@dataclass
class StoredGuesser:
    """A bot that takes no notice of a rival, and so plays as it did in its match."""

    rules: Rules
    trials: Sequence[Games]  # each of every secret

    def guesses(self, hunts: Sequence[Hunt]) -> list[GuessOrForfeit]:
        return [self._guess(hunt) for hunt in hunts]

    def _guess(self, hunt: Hunt) -> GuessOrForfeit:
        games, move = self.trials[hunt.trial % len(self.trials)], len(hunt.turns)
        # In one tree, the game of any candidate passes through this position.
        row = hunt.candidates.indices.item(0) if hunt.secret is None else hunt.secret
        if move < games.width and (guess := games.guesses.item(row, move)) != NOT_PLAYED:
            return self.rules.legal_guesses.table.code(guess)
        outcome = Outcome(games.outcomes.item(row))
        return Forfeit(outcome, f"It fails in this position, as in its match ({outcome.label}).")


@dataclass
class Watcher:
    """A bot that is also told its rival's answers, and the rival's count of candidates."""

    consult: Consult

    def guesses(self, hunts: Sequence[Hunt]) -> list[GuessOrForfeit]:
        return _consult_by_trial(self.consult, hunts, [self._exchange(hunt) for hunt in hunts])

    @staticmethod
    def _exchange(hunt: Hunt) -> Exchange:
        assert hunt.rival
        return tuple(
            (own.guess, (plain(own.feedback), plain(theirs.feedback), left))
            for own, theirs, left in zip(
                hunt.turns, hunt.rival.turns, hunt.rival.left, strict=False
            )
        )


def _consult_by_trial(
    consult: Consult, hunts: Sequence[Hunt], exchanges: Sequence[Exchange]
) -> list[GuessOrForfeit]:
    """Return the reply for each hunt, asking each different question of a trial once."""
    asked: dict[int, dict[Exchange, GuessOrForfeit]] = {}
    for hunt, exchange in zip(hunts, exchanges, strict=True):
        asked.setdefault(hunt.trial, {})[exchange] = ""
    for trial, questions in asked.items():
        questions.update(zip(questions, consult(list(questions), trial), strict=True))
    return [asked[hunt.trial][each] for hunt, each in zip(hunts, exchanges, strict=True)]


class RoundReferee:
    """Judges the guesses and the answers of a round."""

    def __init__(self, rules: Rules, max_moves: int) -> None:
        self.rules = rules
        self._max_moves = max_moves
        self._narrowed: dict[tuple[int, Turn], CodeList] = {}

    def hunt(self, trial: int, secret: int | None = None) -> Hunt:
        return Hunt(self.rules.secrets, trial, secret)

    def collect(self, hunts: Sequence[Hunt], guesser: Guesser) -> dict[Hunt, Code]:
        """Return the legal guess of each hunt that makes one. The other hunts forfeit."""
        guesses, index = {}, self.rules.legal_guesses.table.index
        for hunt in hunts:
            if len(hunt.turns) == self._max_moves:
                hunt.forfeit = out_of_moves(self._max_moves)
        playing = [hunt for hunt in hunts if not hunt.is_over]
        for hunt, reply in zip(playing, guesser.guesses(playing), strict=True):
            if isinstance(reply, Forfeit):
                hunt.forfeit = reply
            elif not self.rules.restricts_guesses and index(reply) != NOT_FOUND:
                guesses[hunt] = reply
            elif reason := objection(self.rules, hunt.turns, code := as_code(self.rules, reply)):
                hunt.forfeit = Forfeit(Outcome.ILLEGAL, reason)
            else:
                guesses[hunt] = code
        return guesses

    def answer(self, guesses: dict[Hunt, Code], maker: Consult | None) -> None:
        """Answer each guess: from its hunt's secret, or by `maker` if the hunt has none."""
        rules = self.rules
        open_hunts = [hunt for hunt in guesses if hunt.secret is None]
        exchanges = [self._told_to_maker(hunt, guesses[hunt]) for hunt in open_hunts]
        replies = _consult_by_trial(maker, open_hunts, exchanges) if maker else []
        said = dict(zip(open_hunts, replies, strict=True))
        for hunt, guess in guesses.items():
            if hunt.secret is not None:
                secret = rules.secrets.table.code(hunt.secret)
                self._add(hunt, Turn(guess, rules.score(secret, guess)))
                hunt.won = guess == secret
            elif isinstance(reply := said[hunt], Forfeit):
                hunt.maker_forfeit = reply
            else:
                self._add_if_possible(hunt, guess, reply)

    def _told_to_maker(self, hunt: Hunt, guess: Code) -> Exchange:
        """Return the exchange so far. A codemaker says nothing at first, then each answer's key."""
        said = ["", *(str(self.rules.rule.key_of(turn.feedback)) for turn in hunt.turns)]
        return tuple(zip(said, [*(turn.guess for turn in hunt.turns), guess], strict=True))

    def _add_if_possible(self, hunt: Hunt, guess: Code, said: str) -> None:
        rules = self.rules
        key = int(said) if said.isdecimal() and len(said) < 9 else KEY_LIMIT
        possible = rules.keys(hunt.candidates.indices, rules.legal_guesses.table.index(guess))
        if key in possible:
            self._add(hunt, Turn(guess, rules.rule.answer_of(key)))
            # A codemaker with no secret has lost once nothing else fits its answers.
            hunt.won = len(hunt.candidates) == 1 and hunt.candidates[0] == guess
            return
        earlier = ", ".join(f"{each}={answer_text(answer)}" for each, answer in hunt.turns)
        after = f" after {earlier}" if earlier else ""
        message = f"No secret would give its answer to {guess}{after}."
        hunt.maker_forfeit = Forfeit(Outcome.ILLEGAL, message)

    def _add(self, hunt: Hunt, turn: Turn) -> None:
        hunt.turns.append(turn)
        # Hunts in one position share one list of candidates, which this keeps alive.
        if (step := (id(hunt.candidates), turn)) not in self._narrowed:
            self._narrowed[step] = narrowed(self.rules, hunt.candidates, turn)
        hunt.candidates = self._narrowed[step]
        hunt.left.append(len(hunt.candidates))


def play_alone(
    referee: RoundReferee, players: Sequence[tuple[Guesser, Hunt]], maker: Consult
) -> None:
    """Play each hunt to its end against a codemaker that fixes no secret."""
    while players := [(guesser, hunt) for guesser, hunt in players if not hunt.is_over]:
        guesses: dict[Hunt, Code] = {}
        for guesser, hunt in players:
            guesses |= referee.collect([hunt], guesser)
        referee.answer(guesses, maker)


@dataclass
class Side:
    guesser: Guesser
    maker: Consult | None = None  # answers its rival, where it fixes no secret


def play_duels(
    referee: RoundReferee, sides: Sequence[Side], duels: Sequence[Sequence[Hunt]]
) -> None:
    """Play duels, each a hunt for each side. In a round both guess, and then both are answered."""
    for one, other in duels:
        one.rival, other.rival = other, one
    while duels := [hunts for hunts in duels if not any(hunt.is_over for hunt in hunts)]:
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
