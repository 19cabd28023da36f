"""`arena.solve()`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from arena.api.objectives import OBJECTIVES, Solved
from arena.api.question import Question
from arena.game.feedback import Code
from arena.game.games import Games
from arena.game.rules import Rules
from arena.game.state import Game
from arena.game.tree_formats import write_tree
from arena.game.turns import game_after
from arena.plugins.naming import BotSpec
from arena.report.progress import status_line
from arena.support.defaults import SOLVE_MEMORY_MB
from arena.support.errors import InputError
from arena.support.names import choose
from arena.tournament.variants import find_variant, unnamed

Start = str | Rules | Game
Turns = Iterable[str | tuple[object, object]] | str

_FOR_TWO_PLAYERS = ("upper_bound", "score", "best_reply", "value", "weights")


@dataclass(frozen=True)
class Solution:
    """The best strategy found. All figures count the moves from the solved position on.

    Where no strategy was found, `total`, `worst` and `guess` are None, and `proven` says whether
    none can exist. `lower_bound` is on what was minimised, the total or the worst case.

    Against somebody, the figure that was sought is from `lower_bound` to `upper_bound`. It is the
    `mean` against a codemaker, the `score` against a rival, the score of the `best_reply` to this
    tree, or the `value` of the game, with the codemaker's `weights`.
    """

    variant: str
    total: int | None
    worst: int | None
    histogram: list[int]  # candidates found in 1, 2, 3... moves
    lower_bound: float | None
    proven: bool
    guess: Code | None  # the next one
    candidates: int  # how many the position has
    mean: float | None
    verdict: str  # in a sentence
    _game: Game = field(repr=False, compare=False)
    _tree: Games | None = field(repr=False, compare=False)
    upper_bound: float | None = None
    score: float | None = None
    best_reply: float | None = None
    value: float | None = None
    weights: dict[Code, float] | None = field(default=None, repr=False)
    _asked: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def games(self) -> dict[Code, list[Code]]:
        """For each candidate, the guesses that find it."""
        tree, rules = self._tree, self._game.rules
        lines = [tree.codes(rules, row) for row in range(len(tree))] if tree else []
        return {line[-1]: line for line in lines}

    def write(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Save the strategy as `tree`, `irving`, `json` or `dot`: by default, as the path ends."""
        if self._tree is None:
            raise InputError(f"There is no strategy to write. {self.verdict}")
        write_tree(Path(path), self._game.rules, self._tree, [self.verdict], format)

    def to_json(self) -> dict[str, Any]:
        """Return the keys that `arena solve --json` prints."""
        unasked = set(_FOR_TWO_PLAYERS) - set(self._asked)
        return {k: v for k, v in vars(self).items() if not k.startswith("_") and k not in unasked}


def solve(
    variant_or_game: Start,
    *,
    after: Turns = (),
    opening: Code | Sequence[Code] | None = None,
    objective: str = "mean",
    depth: int | None = None,
    time: float | None = None,
    jobs: int | None = None,
    memory_mb: int = SOLVE_MEMORY_MB,
    maker: BotSpec | None = None,
    against: BotSpec | None = None,
    sandbox: bool = False,
) -> Solution:
    """Find the best strategy and prove it, as `arena solve` does. It writes nothing.

    `variant_or_game` is a variant's name, `Rules`, or a `Game` to go on from. `after` are more
    turns, each `"1234=0,1"` or `("1234", (0, 1))`. `opening` fixes the next guess; given a list,
    the best of them is found. `depth` is the most moves from there on.

    `objective` is the least `"mean"` or `"worst"` case, the best score in a `"duel"`, or the value
    of the `"game"` when both sides play perfectly. `maker` is a codemaker, and `against` a rival in
    the duels: each a name, a file or a function, which `sandbox` shuts in.

    After `time` seconds it returns the best so far. It uses `jobs` cores, by default all, and
    `memory_mb` for its tables.
    """
    name, game = starting_position(variant_or_game, after)
    openings = _openings(game.rules, opening)
    asked = Question(name, game, openings, depth, time, jobs, memory_mb, maker, against, sandbox)
    solution, interrupted = search(objective, asked)
    if interrupted:
        raise KeyboardInterrupt
    return solution


def _openings(rules: Rules, opening: Any) -> tuple[Code, ...]:
    if opening is None:
        return ()
    if isinstance(opening, str) or not isinstance(opening, Iterable):
        return (opening,)
    if not (given := tuple(opening)):
        raise InputError("opening is an empty list. Give at least one guess, or None for any.")
    is_one_code = rules.length > 1 and all(len(str(each)) == 1 for each in given)
    return ("".join(map(str, given)),) if is_one_code else given


def starting_position(start: Start, after: Turns) -> tuple[str, Game]:
    """Return the variant's name, and the game after these turns."""
    if isinstance(start, str):
        name, rules, _ = find_variant(start, Path.cwd())
        game = Game(rules)
    elif isinstance(start, Rules | Game):
        game = start if isinstance(start, Game) else Game(start)
        name = unnamed(game.rules, []).name
    else:
        raise InputError(f"Give a variant's name, Rules or a Game, not {start!r}.")
    return name, game_after(game, after.split() if isinstance(after, str) else after)


def search(objective: str, question: Question) -> tuple[Solution, bool]:
    """Return the solution, and whether Ctrl-C stopped the search."""
    objective = choose(objective, OBJECTIVES, "objective")
    aim, asked = OBJECTIVES[objective], question.checked()
    aim.check(asked)
    if not aim.can_be_saved(asked):
        if asked.resume:
            raise InputError(
                f"--objective {objective} takes many searches, and saves none to resume."
            )
        asked = replace(asked, state=None)
    if asked.state and asked.state.exists() and not asked.resume:
        raise InputError(f"{asked.state} holds a search that stopped. Add --resume, or delete it.")
    with status_line() as show:
        solved = aim.solve(replace(asked, show=show))
    return _solution(asked, solved), solved.interrupted


def _solution(asked: Question, solved: Solved) -> Solution:
    game, tree = asked.game, solved.tree
    total, size = int(tree.moves.sum()) if tree else None, len(game.candidates)
    solution = Solution(
        variant=asked.variant,
        total=total,
        worst=tree.width if tree else None,
        histogram=tree.histogram() if tree else [],
        lower_bound=None,
        proven=solved.proven,
        guess=game.rules.legal_guesses[tree.guesses.item(0)] if tree else None,
        candidates=size,
        mean=total / size if total else None,
        verdict=solved.verdict,
        _game=game,
        _tree=tree,
        _asked=tuple(solved.figures),
    )
    return replace(solution, **solved.figures)
