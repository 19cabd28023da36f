"""The objectives of `arena solve`. To add one, write its class and list it in `OBJECTIVES`.

The flag's choices and help, and `arena.solve`, follow from that. Each imports what it needs only
when it runs, since a search loads numba, and an opponent loads all that a tournament does.
"""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from arena.api.question import Question
from arena.game.games import Games
from arena.report import objectives as wording
from arena.report.solution import progress_text, verdict
from arena.support.cores import job_count
from arena.support.errors import InputError

if TYPE_CHECKING:
    from arena.duels.codemaker import Codemaker
    from arena.solver.objectives.weighted import Found, Search

# Only tiny rules let every path be tried, so this search never runs without a limit.
PATH_SECONDS = 20


class Solved(NamedTuple):
    tree: Games | None
    proven: bool
    verdict: str
    figures: dict[str, Any]  # the keys of the solution that this objective adds or sets
    interrupted: bool  # by Ctrl-C


class Objective(ABC):
    """Something that a strategy can be best at."""

    summary: str  # for the help of --objective
    takes_maker = False

    def check(self, asked: Question) -> None:
        """Refuse the flags that don't go with this objective."""
        if asked.against is not None:
            raise InputError("--against names a rival in duels. Add --objective duel.")
        if asked.maker is not None and not self.takes_maker:
            raise InputError("--maker goes with --objective mean, or with --against.")

    def can_be_saved(self, asked: Question) -> bool:
        """Return whether it takes a single search, which can then be saved and resumed."""
        return True

    @abstractmethod
    def solve(self, asked: Question) -> Solved: ...


class LeastMean(Objective):
    summary = "the least mean"
    takes_maker = True

    def solve(self, asked: Question) -> Solved:
        if asked.maker is None:
            return _solve_alone(asked, "mean")
        from arena.api.opponents import chances_of, codemaker_of, opponents

        with opponents(asked) as plan:
            codemaker = codemaker_of(asked, plan)
            assert codemaker
            if codemaker.adapts:
                search, found = _shortest_path(asked, codemaker)
            else:
                chances = chances_of(asked, codemaker)
                search = asked.start_search()
                found = search.least(chances)
        words = wording.least_mean(found, codemaker.name, codemaker.adapts, "".join(asked.limits))
        solved = _solved(search, found, words, mean=found.figure)
        return _in_doubt(solved, codemaker.name) if codemaker.is_random else solved


class LeastWorstCase(Objective):
    summary = "the least worst case"

    def solve(self, asked: Question) -> Solved:
        return _solve_alone(asked, "worst")


class BestInDuels(Objective):
    summary = "the best score in duels"

    def check(self, asked: Question) -> None:
        if asked.against is None:
            super().check(asked)
        if asked.game.history:
            raise InputError("A duel starts at the first move. Leave --after out.")
        if asked.against is None and (asked.openings or asked.depth):
            raise InputError("In a duel, --opening and --depth need a rival: add --against.")

    def can_be_saved(self, asked: Question) -> bool:
        return asked.against is not None

    def solve(self, asked: Question) -> Solved:
        from arena.api.opponents import chances_of, codemaker_of, opponents, rivals_lengths
        from arena.solver.objectives import duel
        from arena.tournament.single import the_only_bot

        if asked.against is None:
            search = asked.start_search()
            found = duel.unbeatable(search)
            return _solved(search, found, wording.unbeatable(found), best_reply=found.figure)
        with opponents(asked) as plan:
            rival = the_only_bot(plan)
            lengths, is_random = rivals_lengths(asked, plan)
            codemaker = codemaker_of(asked, plan)
            if codemaker and codemaker.adapts:
                search, path = _shortest_path(asked, codemaker)
                found = duel.along_path(path, lengths)
            else:
                chances = chances_of(asked, codemaker)
                search = asked.start_search()
                found = duel.best_reply(search, chances, lengths)
        maker = codemaker.name if codemaker else None
        words = wording.best_reply(found, rival, maker, "".join(asked.limits))
        solved = _solved(search, found, words, score=found.figure)
        if codemaker and codemaker.is_random:
            return _in_doubt(solved, codemaker.name)
        return _in_doubt(solved, rival) if is_random else solved


class GameValue(Objective):
    summary = "perfect play by both sides"

    def can_be_saved(self, asked: Question) -> bool:
        return False

    def solve(self, asked: Question) -> Solved:
        from arena.solver.objectives.perfect_maker import game_value

        search = asked.start_search()
        found, chances = game_value(search)
        weights = dict(zip(asked.game.candidates, chances.tolist(), strict=True))
        words = wording.game(found, "".join(asked.limits))
        return _solved(search, found, words, value=found.figure, weights=weights)


OBJECTIVES: dict[str, Objective] = {
    "mean": LeastMean(),
    "worst": LeastWorstCase(),
    "duel": BestInDuels(),
    "game": GameValue(),
}


def _solve_alone(asked: Question, aim: Literal["mean", "worst"]) -> Solved:
    from arena.solver import schedule

    found = schedule.solve(
        asked.game,
        aim,
        asked.depth,
        asked.seconds,
        job_count(asked.jobs),
        asked.memory_mb,
        asked.state,
        asked.resume,
        lambda so_far: asked.show(progress_text(so_far, aim)),
        asked.openings,
    )
    words, figures = verdict(found, aim, *asked.limits), {"lower_bound": found.lower_bound}
    return Solved(found.tree, found.proven, words, figures, found.interrupted)


def _shortest_path(asked: Question, codemaker: "Codemaker") -> tuple["Search", "Found"]:
    from arena.solver.objectives.shortest_path import shortest_path

    if asked.game.history or asked.depth or asked.resume:
        raise InputError(
            f"{codemaker.name} fixes no secret, so --after, --depth and --resume don't apply."
        )
    search = asked.start_search(PATH_SECONDS)
    found = shortest_path(search, codemaker.answer)
    if codemaker.is_random:
        raise InputError(f"{codemaker.name} answers at random, so no one path is the shortest.")
    return search, found


def _solved(search: "Search", found: "Found", words: str, **figures: Any) -> Solved:
    figures = {"lower_bound": found.lower, "upper_bound": found.upper, **figures}
    figures = figures if found.tree else dict.fromkeys(figures)
    return Solved(found.tree, found.proven, words, figures, search.interrupted)


def _in_doubt(solved: Solved, name: str) -> Solved:
    """Claim nothing beyond the trials that a random opponent played."""
    words = wording.for_its_trials(solved.verdict, name)
    return solved._replace(proven=solved.proven and not solved.tree, verdict=words)
