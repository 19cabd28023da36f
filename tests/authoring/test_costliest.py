import pytest

import arena
from arena.authoring.costliest import print_costliest


@pytest.mark.parametrize(
    ("bot", "sample", "said"),
    [
        ("entropy", None, 'if game.history == []: return "1123" To see them all'),
        ("optimal", None, "That is perfect play."),
        ("entropy", 20, ""),
    ],
)
@pytest.mark.slow
def test_the_costliest_position_of_a_whole_tree_is_named(capsys, bot, sample, said):
    print_costliest(arena.run(strategies=bot, variants="mastermind", sample=sample), jobs=1)
    out = " ".join(capsys.readouterr().out.split())
    assert said in out and bool(out) == bool(said)
