"""What a bot's author is shown of its games: the first failure, or its costliest and longest."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from markupsafe import Markup

from arena.analysis.own_files import record_at_home
from arena.coach.regret import Regret
from arena.grading.grades import failure_of
from arena.report import scales, templating
from arena.store.records import Row
from arena.store.results import Results

_TEMPLATE = Path(__file__).with_name("templates") / "own_games.html"
_LONGEST_GAMES = 3


class OwnGames:
    """Renders each row's part of its author's page."""

    def __init__(
        self, results: Results, regrets: Mapping[tuple[str, str], Regret], hides_sample: bool
    ) -> None:
        self._results = results
        self._at_home = replace(results, record=record_at_home(results))
        self._regrets = regrets
        self._hides_sample = hides_sample

    def html(self, row: Row) -> Markup:
        longest = []
        if row.status == "ok" and (row.exhaustive or not self._hides_sample):
            trial = self._results.trial(row.strategy, row.variant)
            games = np.argsort(-trial.moves, kind="stable")[:_LONGEST_GAMES]
            longest = [trial.history(self._results.rules[row.variant], at) for at in games]
        text = templating.template(_TEMPLATE).render(
            results=self._results,
            at_home=self._at_home,
            row=row,
            longest=longest,
            regret=self._regrets.get((row.strategy, row.variant)),
            failure_of=failure_of,
            distribution=scales.distribution,
        )
        return Markup(text)
