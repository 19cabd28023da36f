"""What to tell the author of a program that no dialect would play."""

import re
import string
from collections.abc import Callable

import numpy as np

from arena.entrants.dialects import peg_names
from arena.entrants.dialects.adapters import adapter_for
from arena.entrants.dialects.places import ANNOUNCED, LIKELY, sightings
from arena.entrants.dialects.search import Search
from arena.entrants.dialects.trial_games import Launch
from arena.game import variants
from arena.game.games import Games, Outcome
from arena.game.referee import objection
from arena.game.rules import Rules
from arena.runner.bot import Bot, ScriptBot
from arena.runner.code_finder import Alphabet, code_finder
from arena.runner.dialect import Dialect, as_toml
from arena.runner.supervisor.setting import alphabet_of
from arena.support.text import quoted

LISTS_CODES = (
    "It prints several codes, one a line, before it reads an answer, so Arena can't tell which is "
    "the guess. Have it print the others on standard error, or mark the guess and give guess_in."
)
_GAMES_WEIGHED = 200
_NO_DIALECT = "No dialect that Arena tried solved a game."
_NAME_ITS_RULES = "Name the rules that it was written for, with -v."
_GIVE_ITS_WORDS = "Give its word lists as words and guess_words in a [rules] table, for -v."


def table_for(bot: Bot, keys: dict[str, object]) -> list[str]:
    """Return the lines of a [bots] table that enters this bot with these keys."""
    if bot.student is not None:
        return ["[submissions]", *as_toml(keys)]
    name = re.sub(r"[^\w-]+", "-", bot.name, flags=re.ASCII).strip("-") or "bot"
    entered = (
        {"use": bot.source[0]} if len(bot.source) == 1 and ".toml:" not in bot.source[0] else {}
    )
    return [f"[bots.{name}]", *as_toml(entered | keys)]


def _to_paste(bot: Bot, keys: dict[str, object]) -> str:
    return "in a tournament file:\n" + "\n".join(table_for(bot, keys))


def offer(bot: Bot, habit: str, dialect: Dialect) -> str:
    """Return the message for a dialect that only the program's author can vouch for."""
    return f"It seems to {habit}. If that is meant, put this {_to_paste(bot, dialect.keys())}"


def offer_names(search: Search) -> str:
    """Return the message for a program whose pegs have names, or nothing if none were seen."""
    readings = (each.reading for each in search.attempts if not each.reading.guess_in)
    if not (names := max(map(peg_names.names_of, readings), key=len, default=[])):
        return ""
    size = len(search.launcher.rules.symbols)
    which = "them" if len(names) == size else f"all {size}"
    table = _to_paste(search.launcher.bot, {"symbols": names})
    return f"It seems to have names for its pegs. List {which} in order {table}"


def no_dialect(search: Search) -> str:
    """Return why no trial game was solved, or nothing if the program's own failure says it best."""
    if out_of_time := _out_of_time(search):
        return out_of_time
    if search.launcher.ending_in(Outcome.MEMORY):
        return ""
    look = search.greeter.listen(())
    if not look.waits:
        return _never_asks(search, look)
    # What it printed furthest into its set-up, or just before the first guess that was tried.
    first = search.attempts[0] if search.attempts else None
    prompt = search.greeter.prompt_after(first.greeting if first else ()) or ""
    has_plain_names = first and not first.reading.guess_in and search.reader.openings(prompt)
    if has_plain_names and (offered := offer_names(search)):
        return offered
    if other_rules := _other_rules(search, prompt):
        return other_rules
    bot, rules, last = search.launcher.bot, search.launcher.rules, prompt.strip().splitlines()[-1:]
    seen = f"It printed {quoted(last[0].strip())}" if last else "It printed nothing"
    openings = search.reader.openings(prompt)
    if not first or not openings or openings[0].likeness < LIKELY:
        keys: dict[str, object] = {"greeting": "{length}\ny", "guess_in": ["Guess: {guess}"]}
        return (
            f"{seen}, and waits for input without having guessed. {_NO_DIALECT} If it wants your "
            "secret or your guesses, it plays against its own secret. If it was written for other "
            f"rules, name them with -v. Or else say what it asks, and how it guesses, "
            f"{_to_paste(bot, keys)}"
        )
    keys = first.dialect.keys() | {
        "reply": "{bulls} {cows}" if rules.rule.gives_pairs else "{answer}"
    }
    ending = "".join(game.message for game in search.launcher.games(first.dialect)[:1])
    return (
        f"It guessed {quoted(openings[0].code)}, and was answered. {ending} {_NO_DIALECT} Check "
        f"that it is written for these rules, and give the form of its answers "
        f"{_to_paste(bot, keys)}"
    )


def _out_of_time(search: Search) -> str:
    launcher = search.launcher
    if not (slow := launcher.ending_in(Outcome.TIMEOUT)):
        return ""
    dialect, game = slow[0]
    ran_out = (
        f"A trial game ran out of time: a move took over {launcher.move_seconds:g} s, so Arena "
        "could not find its dialect."
    )
    if not game.guesses:
        return f"{ran_out} It had not guessed yet. Speed it up, or give the dialect's keys."
    table = _to_paste(launcher.bot, dialect.keys() or {"reply": "{answer}"})
    return f"{ran_out} It was working on an answer in this one. If that is right, put it {table}"


def _never_asks(search: Search, look: Launch) -> str:
    bot, text = search.launcher.bot, look.text_after(0)
    if "status 0" not in look.message:
        return ""
    if isinstance(bot, ScriptBot) and (found := adapter_for(bot.path)):
        name, source = found
        return (
            f"Its solver is the class {name}, which needs an adapter. Save this as adapt.py:\n\n"
            f"{source}\n\nThen put this {_to_paste(bot, {'adapter': 'adapt.py'})}"
        )
    if search.reader.holds_several_codes(text):
        return (
            "It printed its guesses without ever reading an answer, so it seems to play against "
            "its own secret. Have it print each guess, and then read the answer from its input."
        )
    return ""


def _other_rules(search: Search, prompt: str) -> str:
    """Return the message for a program whose guesses belong to other rules, or nothing."""
    rules = search.launcher.rules
    remedy = _GIVE_ITS_WORDS if rules.word_list else _NAME_ITS_RULES
    # After any other greeting than the likeliest, a program may be too confused to tell by.
    greeting = search.attempts[0].dialect.greeting if search.attempts else None
    illegal = [e for e in search.launcher.ending_in(Outcome.ILLEGAL) if e[0].greeting == greeting]
    if plain := [game for dialect, game in illegal if not (dialect.symbols or dialect.zero_fill)]:
        return f"{plain[0].message} {remedy}"
    if any(
        o.likeness >= LIKELY and not o.reading.zero_fill for o in search.reader.openings(prompt)
    ):
        return ""
    alphabets = [Alphabet(length, string.digits) for length in range(3, 9)]
    alphabets.append(alphabet_of(variants.bundled("five-letters")))
    if rules.word_list:
        alphabets.append(Alphabet(rules.length, rules.symbols))
    seen = [s for each in alphabets for s in sightings(prompt, code_finder(each, None, False))]
    best = max(seen, default=None)
    if best and best.likeness >= (LIKELY if best.code.isalpha() else ANNOUNCED):
        why = objection(rules, (), best.code)
        return f"Its first guess does not fit these rules: {why} {remedy}" if why else ""
    return ""


def _anywhere(secret: str, guess: str) -> int:
    return sum(
        ours != theirs and theirs in secret for ours, theirs in zip(secret, guess, strict=True)
    )


def _shared(secret: str, guess: str) -> int:
    return len(set(secret) & set(guess)) - sum(a == b for a, b in zip(secret, guess, strict=True))


_OTHER_COUNTS: dict[str, Callable[[str, str], int]] = {
    "every misplaced symbol of the guess that occurs in the secret": _anywhere,
    "every misplaced symbol of the secret that occurs in the guess": lambda s, g: _anywhere(g, s),
    "the different symbols in common, less the bulls": _shared,
}


def other_cows(rules: Rules, games: Games) -> str:
    """Return advice if it loses just those games in which cows could be counted otherwise."""
    if rules.rule.kind != "bulls-cows":
        return ""
    rows = np.flatnonzero(games.outcomes != Outcome.SKIPPED)
    rows = rows[:: len(rows) // _GAMES_WEIGHED + 1]
    solved = games.outcomes[rows] == Outcome.SOLVED
    played = [
        (rules.secrets[games.secrets.item(r)], games.history(rules, r)) for r in rows.tolist()
    ]
    if solved.all() or not solved.any():
        return ""
    for description, cows in _OTHER_COUNTS.items():
        differs = np.array(
            [
                any(
                    cows(secret, guess) != answer.cows for guess, answer in turns if guess != secret
                )
                for secret, turns in played
            ]
        )
        if differs[~solved].all() and differs[solved].mean() < 0.2:
            remedy = (
                ' Enter it on rules with feedback = "cows-anywhere".' if cows is _anywhere else ""
            )
            return (
                f"It seems to count cows otherwise: as {description}. Here each symbol counts "
                f"once.{remedy}"
            )
    return ""
