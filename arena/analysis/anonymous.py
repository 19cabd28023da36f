"""One entrant's view of a run: the others keep their figures, and nothing that tells who they are.

Their guesses go too, since those would hand over a working strategy. Of a class's hidden
sample, the entrant sees no secret but that of their first failing game.
"""

import itertools
import re
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from arena.analysis.own_files import own_replay, record_at_home
from arena.analysis.summary import RANGE_NOTE
from arena.store.frames import NO_ILLEGAL_GUESSES
from arena.store.records import (
    BotRecord,
    DuelRow,
    FirstFailure,
    MakerRow,
    Row,
    RunRecord,
    StoredRequest,
)
from arena.store.results import Results
from arena.support.names import fold

_WITHHELD = "withheld"
_NO_WORDS = "Its own words are left out, since the sample is secret. Replay the game to see them."
_BUNDLED_MAKERS = ("uniform", "evasive", "hardest")
_STRANGER = BotRecord(fingerprint="", kind="anonymous", summary="", params={}, source=[])


@dataclass(repr=False, eq=False)
class OwnView(Results):
    """A run as `entrant` may see it."""

    entrant: str = ""

    def replay_command(
        self, strategy: str, variant: str, secret: str | None, trial: int = 0
    ) -> str | None:
        return own_replay(self, self.row(strategy, variant), secret, trial)


def is_anonymous(results: Results, strategy: str) -> bool:
    return isinstance(results, OwnView) and strategy != results.entrant


def hides_secrets(results: Results, variant: str) -> bool:
    """Whether this is an entrant's view, and the variant was played on a hidden sample."""
    return isinstance(results, OwnView) and variant in _hidden_variants(results)


def _hidden_variants(results: Results) -> list[str]:
    sampled = [row.variant for row in results.rows if row.games and not row.exhaustive]
    return sampled if results.record.sample_secret else []


def without_sample(results: Results) -> Results:
    """Return a run whose rows and logs don't give a hidden sample away. Its games still do."""
    hidden = _hidden_variants(results)
    rows = [_without_secrets(results, r) if r.variant in hidden else r for r in results.rows]
    # A bot may print its guesses, and the last of a game is the secret.
    logs = {key: log for key, log in results.logs.items() if key[1] not in hidden}
    return replace(results, rows=rows, logs=logs)


def only(results: Results, entrant: str) -> OwnView:
    kept, results = results.find(entrant), without_sample(results)
    rows = [row for variant in results.record.variants for row in _board(results, variant)]
    others = dict.fromkeys(row.strategy for row in rows if row.strategy != kept)
    aliases = (f"entrant-{number}" for number in itertools.count(1))
    names = dict(zip(others, (each for each in aliases if each != fold(kept)), strict=False))
    makers = _maker_aliases(results.record.makers)
    hidden = _hidden_variants(results)
    is_hidden, secret = pl.col("variant").is_in(hidden), pl.col("secret")
    disguise = [
        pl.col("strategy").replace(names),
        pl.when(is_hidden).then(secret.rank("dense").cast(pl.String)).otherwise(secret),
        pl.when(~is_hidden, strategy=kept).then("guesses").otherwise([]),
        pl.when(~is_hidden, strategy=kept).then("illegal").otherwise(NO_ILLEGAL_GUESSES),
    ]
    logs = {key: log for key, log in results.logs.items() if key[0] == kept}
    return OwnView(
        _record(record_at_home(results), kept, list(names.values()), list(makers.values())),
        [row if row.strategy == kept else _row(row, names[row.strategy]) for row in rows],
        results.scan.with_columns(disguise),
        logs,
        makers=_maker_rows(results.makers, names, makers),
        duels=_duels(results.duels, names),
        extra_trees=results.extra_trees.with_columns(disguise),
        entrant=kept,
    )


def _without_secrets(results: Results, row: Row) -> Row:
    """Return a row whose notes name no secret, and whose error has none of the bot's own words."""
    played = set(results.games_of(row.strategy, row.variant)["secret"]) if row.notes else set()
    notes = [
        re.sub(r"[^\s,.:=]+", lambda word: f"({_WITHHELD})" if word[0] in played else word[0], note)
        for note in row.notes
    ]
    error = row.error
    if error and (row.solved or error.guesses):  # it has seen answers, and could spell them out
        error = error.model_copy(update={"message": _NO_WORDS, "traceback": ""})
    return row.model_copy(update={"notes": notes, "error": error})


def _board(results: Results, variant: str) -> list[Row]:
    """Return a variant's rows, with equals shuffled: the order of entry is often the alphabet's."""
    equals = itertools.groupby(
        results.board(variant), key=lambda row: (row.rank, row.status, row.mean, row.worst)
    )
    return [
        row
        for _, rows in equals
        for row in sorted(
            rows,
            key=lambda row: (row.cpu_seconds, results.record.bots[row.strategy].fingerprint),
        )
    ]


def only_outcome(error: FirstFailure, message: str) -> FirstFailure:
    """Return a failure of the same kind, with no game and with this message for its own."""
    return FirstFailure(
        outcome=error.outcome, message=message, secret=None, guesses=[], trial=0, traceback=""
    )


def _row(row: Row, alias: str) -> Row:
    error = row.error and only_outcome(row.error, _WITHHELD)
    notes = [note for note in row.notes if note == RANGE_NOTE]
    private: dict[str, Any] = dict.fromkeys(("source", "student", "dialect")) | {"params": {}}
    return row.model_copy(update={"strategy": alias, "error": error, "notes": notes} | private)


def _maker_aliases(makers: list[str]) -> dict[str, str]:
    """Return an alias for each codemaker but Arena's own, since it may bear its author's name."""
    numbers = itertools.count(1)
    return {
        name: name if name in _BUNDLED_MAKERS else f"codemaker-{next(numbers)}" for name in makers
    }


def _maker_rows(
    rows: list[MakerRow], names: dict[str, str], makers: dict[str, str]
) -> list[MakerRow]:
    """Return the rows under their aliases, and in the aliases' order."""
    places = {name: place for place, name in enumerate(names)}
    return [
        row.model_copy(
            update={
                "strategy": names.get(row.strategy, row.strategy),
                "maker": makers[row.maker],
                "note": row.note and _WITHHELD,
            }
        )
        for row in sorted(rows, key=lambda row: places.get(row.strategy, -1))
    ]


def _duels(duels: list[DuelRow], names: dict[str, str]) -> list[DuelRow]:
    """Return the pairings under their aliases, with the entrant's first."""
    places = {name: place for place, name in enumerate(names)}
    found = []
    for duel in duels:
        if places.get(duel.a, -1) > places.get(duel.b, -1):
            swapped = {"a": duel.b, "b": duel.a, "win": duel.loss, "loss": duel.win}
            scores = duel.trial_range and [1 - score for score in reversed(duel.trial_range)]
            duel = duel.model_copy(update=swapped | {"trial_range": scores})
        found.append(duel)
    found.sort(key=lambda duel: (places.get(duel.a, -1), places[duel.b]))
    return [
        duel.model_copy(
            update={
                "a": names.get(duel.a, duel.a),
                "b": names[duel.b],
                "note": duel.note and _WITHHELD,
            }
        )
        for duel in found
    ]


def _record(record: RunRecord, kept: str, aliases: list[str], makers: list[str]) -> RunRecord:
    request = StoredRequest.model_construct()  # empty: it names the others' files
    variants = {
        name: variant.model_copy(
            update={"published": {bot: it for bot, it in variant.published.items() if bot == kept}}
        )
        for name, variant in record.variants.items()
    }
    bots = {kept: record.bots[kept]} | dict.fromkeys(aliases, _STRANGER)
    return record.model_copy(
        update={
            "request": request,
            "variants": variants,
            "bots": bots,
            "makers": makers,
            "sample_secret": record.sample_secret and _WITHHELD,
        }
    )
