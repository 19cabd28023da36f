import pytest

from tests import bots

CHECK = ("check", "--baseline", "baseline.json")
# On 3x3 first-fit finds 333 in three moves. This spends one more.
ONE_MORE = "if len(game.history) == 2 and game.candidates == ['333']: return '111'"


@pytest.fixture(autouse=True)
def quick_calibration(monkeypatch):
    monkeypatch.setattr("arena.gate.calibration._REPEATS", 1)


@pytest.fixture
def recorded(cli):
    def record(*arguments):
        ran = cli(
            *CHECK, "--update", *(arguments or ("-s", bots.function("bot"), "-v", bots.SMALL))
        )
        assert ran.code == 0, ran.err
        return ran

    return record
