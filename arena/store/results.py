"""A finished run, in memory."""

import hashlib
import html
import re
import shlex
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import polars as pl

from arena.engine.settings import Limits
from arena.game.games import Games
from arena.game.rules import Rules
from arena.store.frames import SCHEMA, games_from
from arena.store.records import DuelRow, MakerRow, Row, RunRecord
from arena.store.summary_frame import html_table, summary_frame, text_table
from arena.support.people import display_names, find_key
from arena.support.text import printable


def log_name(strategy: str, variant: str) -> str:
    """Return where a match's log lies in its run folder, whatever characters the names hold."""
    name = f"{strategy}.{variant}"
    if not re.fullmatch(r"\w[\w .-]{0,80}", name):
        digest = hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:8]
        name = re.sub(r"[^\w-]+", "_", name)[:60] + f"-{digest}"
    return f"logs/{name}.log"


def _replay(bot: str, secret: str, flags: list[str]) -> str:
    if bot.startswith("-") or secret.startswith("-"):
        return shlex.join(["arena", "replay", *flags, "--", bot, secret])
    return shlex.join(["arena", "replay", bot, secret, *flags])


def _notes(rows: list[Row]) -> list[str]:
    """Return one strategy's notes, each once. A note names its variants unless it is on all."""
    variants: dict[str, list[str]] = {}
    for row in rows:
        for note in row.notes:
            variants.setdefault(note, []).append(row.variant)
    return [
        note if len(some) >= len(rows) else f"On {', '.join(some)}: {note}"
        for note, some in variants.items()
    ]


@dataclass(repr=False, eq=False)
class Results:
    """A finished run, as `run` and `load` return it. In a notebook it shows as a table."""

    record: RunRecord  # what was played, and under which settings
    rows: list[Row]  # one for each strategy and variant
    scan: pl.LazyFrame  # all games, for a query that reads only the part that it needs
    # What was printed, by strategy and variant.
    logs: dict[tuple[str, str], str] = field(default_factory=dict)
    folder: Path | None = None  # where the run is stored
    makers: list[MakerRow] = field(default_factory=list)  # empty unless codemakers entered
    duels: list[DuelRow] = field(default_factory=list)  # empty unless it was a round robin
    # For each match of short trials, its first trial on all the secrets. These games don't count.
    extra_trees: pl.LazyFrame = field(default_factory=lambda: pl.LazyFrame(schema=SCHEMA))

    @cached_property
    def trees(self) -> pl.LazyFrame:
        """For each strategy and variant, a game for each secret that was played, under one seed."""
        match = ["strategy", "variant"]
        first = self.scan.filter(trial=0)
        whole = first.join(self.extra_trees, on=match, how="anti", maintain_order="left")
        return pl.concat([whole, self.extra_trees])

    @cached_property
    def games(self) -> pl.DataFrame:
        """A polars frame of all games, as in games.parquet."""
        return self.scan.collect()

    @cached_property
    def summary(self) -> pl.DataFrame:
        """The rows as a polars frame."""
        return summary_frame(self.rows)

    @cached_property
    def rules(self) -> dict[str, Rules]:
        """The rules of each variant, by its name."""
        return {name: Rules.from_json(each.rules) for name, each in self.record.variants.items()}

    @cached_property
    def names(self) -> dict[str, str]:
        """By strategy, the name that people see. No two are the same."""
        return display_names(self._people)

    def find(self, name: str) -> str:
        """The strategy that someone means by this name, be it the key or the student's."""
        return find_key(name, self._people, "strategy")

    @cached_property
    def _people(self) -> dict[str, tuple[str, str]]:
        ids = {key: bot.student.id for key, bot in self.record.bots.items() if bot.student}
        return {row.strategy: (row.name, ids.get(row.strategy, "")) for row in self.rows}

    @cached_property
    def remarks(self) -> dict[str, tuple[str | None, list[str]]]:
        """By strategy, for each that has either: the file that played, and all its rows' notes."""
        rows: dict[str, list[Row]] = {}
        for row in self.rows:
            rows.setdefault(row.strategy, []).append(row)
        found = {key: (some[0].source, _notes(some)) for key, some in rows.items()}
        return {key: remark for key, remark in found.items() if any(remark)}

    def board(self, variant: str) -> list[Row]:
        """One variant's rows: the ranked ones in order, and then the others."""
        return [row for row in self.rows if row.variant == variant]

    def row(self, strategy: str, variant: str) -> Row:
        """One strategy's row on one variant."""
        return next(row for row in self.rows if (row.strategy, row.variant) == (strategy, variant))

    def games_of(self, strategy: str, variant: str) -> pl.DataFrame:
        """One strategy's games on one variant."""
        return self.scan.filter(strategy=strategy, variant=variant).collect()

    def trial(self, strategy: str, variant: str, trial: int = 0) -> Games:
        """One trial's games as arrays. The first trial has every secret that was played."""
        games = (self.scan if trial else self.trees).filter(
            strategy=strategy, variant=variant, trial=trial
        )
        return games_from(self.rules[variant], games.collect())

    def replay_command(
        self, strategy: str, variant: str, secret: str | None, trial: int = 0
    ) -> str | None:
        """The command that shows one game again. A function given from Python has none."""
        if secret is None:
            return None
        which = ["--trial", str(trial)] if trial else []
        if self.folder and not self.row(strategy, variant).repeatable:
            return _replay(strategy, secret, ["-v", variant, "--run", str(self.folder), *which])
        bot, rules = self.record.bots[strategy].source, self.record.variants[variant].source
        if not bot or not rules:
            return None
        flags = ["-v", rules, *bot[1:]]
        flags += (
            ["--seed", str(self.record.seed)] if self.record.seed or "--tournament" in bot else []
        )
        flags += which
        for name, value in self.record.limits.items():
            if value != getattr(Limits, name, value):
                flags += [f"--{name.replace('_', '-')}", f"{value:g}"]
        # `--handed-in` takes the work to be the user's own, and would let it out of the sandbox.
        was_confined = "--handed-in" in bot and self.record.sandboxed(strategy)
        flags += ["--sandbox"] if self.record.sandbox or was_confined else []
        return _replay(bot[0], secret, flags)

    def _remarks(self) -> list[str]:
        """Return a line with the file and the notes of each entrant that has any."""
        return [
            printable(f"{self.names[key]}: {' '.join([f'{source}.', *notes] if source else notes)}")
            for key, (source, notes) in self.remarks.items()
        ]

    def __repr__(self) -> str:
        return "\n".join([text_table(self.rows, self.names), *self._remarks()])

    def _repr_html_(self) -> str:
        remarks = "".join(f"<p>{html.escape(remark)}</p>" for remark in self._remarks())
        return html_table(self.rows, self.names) + remarks
