"""Books: trees that `arena solve` has proven to have the least total.

`NAME.tree` is a variant's book, and `NAME.OPENING.tree` the best tree with another first guess.
`duel-NAME.tree` is its book for duels, and `hardest.toml` has the codemaker's side.
"""

import tomllib
from functools import cache
from pathlib import Path

from arena.game import variants
from arena.game.feedback import Code
from arena.game.games import Games
from arena.game.rules import Rules
from arena.game.secret_classes import secret_classes
from arena.game.state import Game
from arena.game.trees import next_guess, read_tree

FOLDER = Path(__file__).parent / "books"


def _structure(rules: Rules) -> tuple[object, ...]:
    """Return what is left of the rules when the symbols lose their names."""
    return (
        rules.length,
        len(rules.symbols),
        rules.repeats,
        rules.banned_first,
        rules.word_list,
        rules.rule,
        rules.guess_count,
        rules.consistent_only,
        rules.hard_mode,
    )


def _variant_like(rules: Rules) -> str | None:
    """Return the bundled variant that has a book, and is these rules in other symbols."""
    for name in variants.BUNDLED_VARIANTS:
        has_file = (FOLDER / f"{name}.tree").is_file()
        if has_file and _structure(variants.bundled(name)) == _structure(rules):
            return name
    return None


def _path(rules: Rules, for_duels: bool = False) -> Path | None:
    name = _variant_like(rules)
    path = FOLDER / (f"duel-{name}.tree" if for_duels else f"{name}.tree")
    return path if name and path.is_file() else None


def has_book(rules: Rules) -> bool:
    """Return whether a proven best strategy for these rules comes with Arena."""
    return _path(rules) is not None


@cache
def book(rules: Rules, for_duels: bool = False) -> Games:
    """Return the proven best tree for these rules.

    Its indices hold for any alphabet of the same size.
    """
    path = _path(rules, for_duels)
    if path is None:
        purpose = "duels in " if for_duels else ""
        raise ValueError(f"There is no book for {purpose}{rules.describe()}.")
    return read_tree(path, variants.bundled(path.stem.removeprefix("duel-")))


def other_openings(rules: Rules) -> list[Games]:
    """Return the proven best tree for each class of opening but the book's own."""
    path = _path(rules)
    if path is None:
        return []
    others = sorted(FOLDER.glob(f"{path.stem}.*.tree"))
    return [read_tree(other, variants.bundled(path.stem)) for other in others]


def book_guess(game: Game) -> Code:
    """Return the move of the proven best strategy, for rules that have a book."""
    return next_guess(book(game.rules), game)


def has_duel_book(rules: Rules) -> bool:
    """Return whether a strategy for duels under these rules comes with Arena."""
    return _path(rules, for_duels=True) is not None


def duel_guess(game: Game) -> Code:
    """Return the move of the book for duels, for rules that have one."""
    return next_guess(book(game.rules, for_duels=True), game)


def _weight_by_class(rules: Rules) -> dict[int, int] | None:
    classes = secret_classes(rules)
    if not classes.any():  # all secrets are alike, so none can be harder
        return {0: 1}
    path, known = _path(rules), tomllib.loads((FOLDER / "hardest.toml").read_text("utf-8"))
    if path is None or path.stem not in known:
        return None
    # As in a book, an index holds for any alphabet of the same size.
    index = variants.bundled(path.stem).secrets.table.index
    return {classes.item(index(code)): weight for code, weight in known[path.stem].items()}


def has_hardest_weights(rules: Rules) -> bool:
    """Return whether Arena knows how a perfect codemaker picks under these rules."""
    return _weight_by_class(rules) is not None


def hardest_weights(rules: Rules) -> dict[Code, int]:
    """Return how often a perfect codemaker picks each secret, for rules where that is known."""
    weights = _weight_by_class(rules)
    if weights is None:
        raise ValueError(f"No perfect codemaker is known for {rules.describe()}.")
    classes = secret_classes(rules).tolist()
    return {code: weights[each] for code, each in zip(rules.secrets, classes, strict=True)}


def optimal_mean(rules: Rules) -> float | None:
    """Return the proven least mean, if there is a book."""
    return int(book(rules).moves.sum()) / rules.secret_count if has_book(rules) else None
