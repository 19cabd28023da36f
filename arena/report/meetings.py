"""Codemakers and duels as plain tables, which every format shows alike."""

import math
from typing import NamedTuple

from arena.duels.standings import maker_standings, standings
from arena.store.records import DuelRow, MakerRow
from arena.store.results import Results
from arena.support.text import count

_MOST_PAIRINGS = 66  # twelve strategies; duels.json has them all
_TIE = "The first two are level in this sample: more duels may part them."


class TextTable(NamedTuple):
    key: str  # makers, maker-ranks, standings or pairings
    title: str
    columns: dict[str, list[str]]
    left: tuple[str, ...]  # the columns that hold text
    notes: list[str]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.columns.values(), strict=True))


def tables_of(results: Results, variant: str) -> list[TextTable]:
    tables = []
    if any(row.variant == variant for row in results.makers):
        tables += [_against_makers(results, variant), _maker_ranks(results, variant)]
    if any(duel.variant == variant for duel in results.duels):
        tables += [_standings(results, variant), _pairings(results, variant)]
    return tables


def keys_by_row(results: Results) -> dict[tuple[str, str], dict[str, object]]:
    """For formats with one record a strategy and variant: more keys, the same for every row."""
    faced = {(row.strategy, row.variant, row.maker): row for row in results.makers}
    stands = {(s.strategy, v): s for v in results.record.variants for s in standings(results, v)}
    of_duels = ("rank", "score", "win", "draw", "loss", "exact", "ci95") if results.duels else ()
    return {
        key: {
            **{
                f"{name}_against_{maker}": getattr(faced.get((*key, maker)), name, None)
                for maker in results.record.makers
                for name in ("mean", "worst", "exact")
            },
            **{f"duel_{name}": getattr(stands.get(key), name, None) for name in of_duels},
        }
        for key in ((row.strategy, row.variant) for row in results.rows)
    }


def _share(share: float | None) -> str:
    return "" if share is None else f"{share:.2%}"


def _doubt(exact: bool, ci95: float | None) -> str:
    return "exact" if exact else "estimate" if ci95 is None else f"±{ci95:.2%}"


def _cell(row: MakerRow | None) -> str:
    if row is None or row.mean is None:
        return row.status if row else ""
    doubt = "" if row.exact else " (estimate)" if row.ci95 is None else f" ±{row.ci95:.4f}"
    return f"{row.mean:.4f}{doubt} / {row.worst}"


def _against_makers(results: Results, variant: str) -> TextTable:
    rows = {(r.strategy, r.maker): r for r in results.makers if r.variant == variant}
    played = [row.strategy for row in results.board(variant) if row.games]
    columns = {"Strategy": [results.names[name] for name in played]}
    for maker in dict.fromkeys(maker for _, maker in rows):
        columns[f"{maker} "] = [_cell(rows.get((name, maker))) for name in played]
    notes = [
        f"{results.names[row.strategy]} against {row.maker}: {row.note}"
        for row in rows.values()
        if row.status in ("failed", "unknown")
    ]
    if any(row.ci95 is not None for row in rows.values()):
        notes.append(_ROUGH)
    return TextTable(
        "makers", "Against codemakers: mean / worst moves", columns, ("Strategy",), notes
    )


_ROUGH = "An interval that comes from a random bot's few trials is rough."


def _maker_ranks(results: Results, variant: str) -> TextTable:
    found = maker_standings(results, variant)
    means = [
        "" if m.mean is None else f"{m.mean:.4f}{'' if m.exact else ' (estimate)'}" for m in found
    ]
    columns = {
        "#": [str(each.rank or "") for each in found],
        "Codemaker": [each.maker for each in found],
        "Mean": means,
    }
    notes = [f"{each.maker}: {each.note}" for each in found if each.note]
    title = "Codemakers, by the moves that they cost the strategies"
    return TextTable("maker-ranks", title, columns, ("Codemaker",), notes)


def _standings(results: Results, variant: str) -> TextTable:
    found = standings(results, variant)
    columns = {
        "#": [str(each.rank or "") for each in found],
        "Strategy": [results.names[each.strategy] for each in found],
        **{
            name.title(): [_share(getattr(each, name)) for each in found]
            for name in ("score", "win", "draw", "loss")
        },
        "95%": ["" if each.score is None else _doubt(each.exact, each.ci95) for each in found],
    }
    notes = [
        f"{results.names[each.strategy]} has no rank: "
        + ("a pairing of its is unknown." if each.score is None else "it is not certified.")
        for each in found
        if each.rank is None
    ]
    if len(found) > 1 and found[0].score is not None and found[1].score is not None:
        first, second = found[:2]
        margin = sum(0 if s.exact else s.ci95 or 1 for s in (first, second))
        if margin and found[0].score - found[1].score <= margin:
            is_tie = math.isclose(found[0].score, found[1].score)
            notes.append(_TIE if is_tie else "The lead is within the margin of error.")
    if any(row.random for row in results.board(variant)):
        notes.append(_ROUGH)
    title = "Duels: each side hides a secret for the other, and a draw counts half"
    return TextTable("standings", title, columns, ("Strategy",), notes)


def _how(duel: DuelRow) -> str:
    if duel.win is None:
        return "unknown"
    return _doubt(duel.exact, duel.ci95) + (f", {count(duel.duels, 'duel')}" if duel.duels else "")


def _pairings(results: Results, variant: str) -> TextTable:
    duels, names = [duel for duel in results.duels if duel.variant == variant], results.names
    shown = duels if len(duels) <= _MOST_PAIRINGS else []
    columns = {
        "A": [names[duel.a] for duel in shown],
        "B": [names[duel.b] for duel in shown],
        "A wins": [_share(duel.win) for duel in shown],
        "Draw": [_share(duel.draw) for duel in shown],
        "B wins": [_share(duel.loss) for duel in shown],
        "95%": [_how(duel) for duel in shown],
    }
    notes = [f"{names[d.a]} against {names[d.b]}: {d.note}" for d in shown if d.note]
    if not shown:
        notes = [*dict.fromkeys(duel.note for duel in duels if duel.note)]
        notes.append(f"duels.json has all {len(duels):,} pairings.")
    return TextTable("pairings", "Pairings", columns, ("A", "B"), notes)
