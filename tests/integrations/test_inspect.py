"""The Inspect task, played by Inspect's mock model."""

import json
import re

import inspect_ai
import pytest
from inspect_ai.model import ModelOutput, ModelUsage, get_model

import arena
from arena.integrations.conversation import guess_in

TINY = "2x3-unique"  # six secrets, with a least total of 13

# Inspect leaves some of its own streams for the garbage collector to close.
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def evaluate(reply, log_format="eval", **arguments):
    def output(messages, *_):
        text = reply([message.text for message in messages if message.role == "user"])
        found = ModelOutput.from_content("mockllm", text)
        found.usage = ModelUsage()  # or the mock would download a tokenizer to count
        return found

    model = get_model("mockllm/model", custom_outputs=output, memoize=False)
    [log] = inspect_ai.eval(
        "arena/bulls_and_cows",
        model,
        task_args={"variant": TINY} | arguments,
        display="none",
        log_dir="logs",
        log_format=log_format,
    )
    return log


def clumsy(told):
    """Says nothing useful, then an illegal guess, and then plays perfectly by the answers."""
    turns = [
        (g, (int(b), int(c))) for g, b, c in re.findall(r"(\d\d) +(\d)B (\d)C", " ".join(told))
    ]
    best = arena.Game(arena.variant(TINY), turns).candidates[0]
    return ["Hello, let me think.", "GUESS: 11", f"So my **Guess:** `{best}`."][
        min(len(told) - 1, 2)
    ]


@pytest.mark.slow
def test_a_model_is_scored_by_its_losses_and_its_log_is_reviewed(cli):
    log = evaluate(clumsy, games=6)
    assert sorted(sample.target for sample in log.samples) == list(arena.variant(TINY).secrets)
    assert [sample.scores["loss"].value["loss"] for sample in log.samples] == [2] * 6
    assert '"11" repeats a digit' in log.samples[0].messages[4].text
    metrics = {name: each.value for name, each in log.results.scores[0].metrics.items()}
    assert (metrics["adjusted_mean"], metrics["solved"]) == (pytest.approx(13 / 6 + 2), 1)

    [row] = json.loads(cli("review", log.location, "--json").out)
    assert (row["player"], row["variant"], row["illegal"]) == ("mockllm/model", TINY, 12)
    assert row["mean"] == pytest.approx(13 / 6 + 2)
    assert row["adjusted_ci95"] == pytest.approx(metrics["adjusted_ci95"])


@pytest.mark.slow
def test_a_seed_fixes_the_secrets_and_a_fault_costs_only_its_own_game():
    calls = []

    def flaky(told):
        calls.append(told)
        if len(calls) == 1:
            raise RuntimeError("429")
        return "no idea"

    log = evaluate(flaky, "json", variant="3x4", games=4, seed=1, max_moves=2)
    [row] = arena.review(log.location)
    assert (row.games, row.unfinished, row.cut_off, row.illegal) == (4, 1, 3, 6)
    assert "adjusted_mean_at_least" in log.results.scores[0].metrics

    from arena.integrations.inspect_task import bulls_and_cows

    def secrets(games, seed):
        return [sample.target for sample in bulls_and_cows("3x4", games, seed).dataset]

    assert [sample.target for sample in log.samples] == secrets(9, 1)[:4] != secrets(4, 2)


@pytest.mark.parametrize(
    ("reply", "guess"),
    [
        ("1234\n", "1234"),
        ("First guess: 1111. No!\n\n**GUESS: 5678**", "5678"),
        ("Guess: 1, 2, 3, 4", "1234"),
        ("GUESS: 1234 (a new digit)", "1234"),
        ("**Guess:**\n1234", "1234"),
        ("GUESS: 12345", "12345"),
        ("It might be 1234 or 5678", None),
        ("", None),
    ],
)
def test_a_reply_is_read_as_models_write_it(reply, guess):
    assert guess_in(arena.variant("moo"), reply) == guess
