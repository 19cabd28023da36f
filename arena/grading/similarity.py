"""Pairs of entrants that play alike, or whose source is alike. They are leads, and no verdicts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pygments.token import Name, String

from arena.entrants.outline import tokens
from arena.store.records import SourceFile, Sources
from arena.store.results import Results

LEAST_SHARE = 0.5  # of either kind, for a pair to be listed
_PHRASE = 10  # tokens
_COLUMNS_AT_A_TIME = 4096

Shares = NDArray[np.float64]  # a row and a column for each entrant; NaN where it can't be told


class Pair(NamedTuple):
    a: str
    b: str
    same_play: float | None
    same_source: float | None


def similar_pairs(results: Results, sources: Sources, entrants: Sequence[str]) -> list[Pair]:
    """Return the pairs that are alike, the most alike first."""
    play, source = same_play(results, entrants), same_source(sources, entrants)
    a, b = np.nonzero(np.triu((play >= LEAST_SHARE) | (source >= LEAST_SHARE), 1))
    # Like source weighs double. Like play is weaker evidence, since many students will think of
    # guessing the first candidate on their own.
    order = np.argsort(-np.nan_to_num(play[a, b]) - 2 * np.nan_to_num(source[a, b]), kind="stable")

    def known(share: float) -> float | None:
        return None if np.isnan(share) else share

    return [
        Pair(entrants[i], entrants[j], known(play.item(i, j)), known(source.item(i, j)))
        for i, j in zip(a[order].tolist(), b[order].tolist(), strict=True)
    ]


def same_play(results: Results, entrants: Sequence[str]) -> Shares:
    """Return the share of secrets that each two solved with the same guesses, in trial 0."""
    solved = pl.col("outcome") == "solved"
    digests = (
        results.trees.select(
            "strategy", "variant", game=pl.when(solved).then(pl.col("guesses").hash() | 1)
        )
        .group_by("strategy", "variant")
        .agg(pl.col("game").fill_null(0))
        .collect()
    )
    places = {entrant: at for at, entrant in enumerate(entrants)}
    same = np.zeros((len(entrants), len(entrants)))
    for matches in digests.filter(pl.col("strategy").is_in(entrants)).partition_by("variant"):
        who = np.array([places[strategy] for strategy in matches["strategy"]])
        games = np.array([match.to_numpy() for match in matches["game"]])  # 0 if not solved
        for at, own in enumerate(games):
            same[who[at], who[at:]] += ((games[at:] == own) & (own != 0)).mean(axis=1)
    return np.maximum(same, same.T) / len(results.rules)


def same_source(sources: Sources, entrants: Sequence[str]) -> Shares:
    """Return the share of two entrants' phrases that both have, without the starter's."""
    given = _phrases(sources.starter)
    own = [_phrases(sources.entrants.get(entrant, [])) - given for entrant in entrants]
    sizes = np.array(list(map(len, own)))
    every = np.fromiter((phrase for phrases in own for phrase in phrases), np.int64)
    _, numbers, uses = np.unique(every, return_inverse=True, return_counts=True)
    # A table of who has which phrase, for those that several have, times its own transpose.
    is_shared = uses[numbers] > 1
    rows = np.repeat(np.arange(len(own)), sizes)[is_shared]
    columns = (np.cumsum(uses > 1) - 1)[numbers][is_shared]
    both = np.zeros((len(own), len(own)))
    for start in range(0, columns.max(initial=-1) + 1, _COLUMNS_AT_A_TIME):
        here = (start <= columns) & (columns < start + _COLUMNS_AT_A_TIME)
        table = np.zeros((len(own), _COLUMNS_AT_A_TIME), np.float32)
        table[rows[here], columns[here] - start] = 1
        both += table @ table.T
    shares: Shares = 2 * both / np.maximum(sizes[:, None] + sizes, 1)
    shares[sizes == 0] = shares[:, sizes == 0] = np.nan
    return shares


def _phrases(files: Iterable[SourceFile]) -> set[int]:
    """Return every run of tokens. All names count as one, so that renaming hides nothing."""
    phrases = set()
    for file in files:
        words: list[str] = []
        for kind, text in tokens(file.code, file.language):
            is_attribute = words[-1:] == ["."]
            if kind in Name and not is_attribute:
                words.append("name")
            elif kind not in String:
                words.append(text)
            elif words[-1:] != ["string"]:  # its quotes and escapes are tokens of their own
                words.append("string")
        starts = range(max(len(words) - _PHRASE, 0) + bool(words))
        phrases |= {hash(tuple(words[at : at + _PHRASE])) for at in starts}
    return phrases
