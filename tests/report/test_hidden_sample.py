"""An entrant's report gives away nothing of a class's hidden sample."""

import re
from dataclasses import replace

import pytest

import arena
from arena.analysis.anonymous import only
from arena.report.formats import FORMATS, render

RULES = arena.Rules(5, "qxz", repeats=True)


def chatty(game):
    print(game.candidates[0])
    return game.candidates[0]


def fragile(game):
    assert len(game.history) < 3, game.rules.secrets[100]
    return chatty(game)


@pytest.fixture(scope="module")
def hidden(tmp_path_factory):
    bots = [arena.strategy(deterministic=True)(each) for each in (chatty, fragile)]
    out = tmp_path_factory.mktemp("run")
    results = arena.run(strategies=bots, variants=RULES, sample=30, out=out, jobs=1)
    results.rows[0].notes.append(f"Its game on {results.games['secret'][3]} differs.")
    return replace(results, record=results.record.model_copy(update={"sample_secret": "k3y"}))


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("entrant", ["chatty", "fragile"])
def test_it_names_no_code_but_those_of_the_first_failing_game(hidden, entrant, kind):
    own = only(hidden, entrant)
    text = render(own, kind)
    [error] = [row.error for row in hidden.rows if row.strategy == entrant]
    allowed = {error.secret, *error.guesses} if error else set()
    assert set(re.findall(r"\b[qxz]{5}\b", text)) <= allowed and "k3y" not in text
    assert kind != "html" or '"games": null' in text
    assert not set(own.games["secret"]) & set(RULES.secrets)
    assert own.games["guesses"].list.len().sum() == 0
