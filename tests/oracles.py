"""Slow, obvious versions of what Arena does quickly, and arbitrary rules to try both on."""

import itertools
import zlib
from collections import Counter, defaultdict
from functools import cache, partial

from hypothesis import assume
from hypothesis import strategies as st

from arena import InputError, Rules

LETTERS = "abcdefghijklmnopqrstuvwxyzабвгдежзийклмнопрстуфхцчшщъыьэюя"


WIN = "the win"
BUILTIN = ["bulls-cows", "cows-present", "bulls-only", "cows-anywhere", "common", "positions"]


def score(secret, guess, kind="bulls-cows"):
    if callable(kind):
        return kind(secret, guess)
    if kind == "positions":
        return tiles(secret, guess)
    bulls = sum(a == b for a, b in zip(secret, guess, strict=True))
    common = (Counter(secret) & Counter(guess)).total()
    if kind == "common":
        return common
    if kind == "cows-anywhere":
        return bulls, sum(a != b and b in secret for a, b in zip(secret, guess, strict=True))
    cows = common - bulls
    return bulls, {"bulls-cows": cows, "cows-present": min(cows, 1), "bulls-only": 0}[kind]


def tiles(secret, guess):
    """Symbol by symbol: its greens, and then yellows from the left for the copies that remain."""
    answer = ["B"] * len(guess)
    for symbol in set(guess):
        places = [place for place, each in enumerate(guess) if each == symbol]
        places.sort(key=lambda place: secret[place] != symbol)
        for place in places[: secret.count(symbol)]:
            answer[place] = "G" if secret[place] == symbol else "Y"
    return "".join(answer)


def arbitrary(seed, answers, secret, guess):
    """A rule with no symmetry at all, whose answer to the secret itself is like any other."""
    return zlib.adler32(str(zlib.crc32(f"{seed} {secret} {guess}".encode())).encode()) % answers


score = cache(score)


def secrets(rules):
    if rules.words is not None:
        return sorted({w for w in rules.words if rules.repeats or len(set(w)) == len(w)})
    return [
        code
        for code in any_code(rules)
        if (rules.repeats or len(set(code)) == len(code)) and (rules.leading_zero or code[0] != "0")
    ]


def any_code(rules):
    return ["".join(code) for code in itertools.product(rules.symbols, repeat=rules.length)]


def fitting(rules, codes, history):
    """After these turns, none of which won."""
    return [
        c for c in codes if all(c != g and score(c, g, rules.feedback) == f for g, f in history)
    ]


def legal(rules, history=()):
    codes = any_code(rules) if rules.guesses == "any" else secrets(rules)
    if rules.guess_words and rules.guesses != "any":
        others = {w for w in rules.guess_words if rules.repeats or len(set(w)) == len(w)}
        codes = sorted({*codes, *others})
    return still_legal(rules, codes, history)


def still_legal(rules, codes, history):
    if rules.consistent_only:
        return fitting(rules, codes, history)
    if rules.hard_mode:
        return [code for code in codes if all(uses_hints(code, *turn) for turn in history)]
    return codes


def uses_hints(code, guess, answer):
    """Hard mode: cross off each green in its place, and then each yellow anywhere else."""
    if any(c != g for c, g, tile in zip(code, guess, answer, strict=True) if tile == "G"):
        return False
    rest = Counter(c for c, tile in zip(code, answer, strict=True) if tile != "G")
    return Counter(g for g, tile in zip(guess, answer, strict=True) if tile == "Y") <= rest


def parts(rules, candidates, guess):
    found = defaultdict(list)
    for code in candidates:
        found[WIN if code == guess else score(code, guess, rules.feedback)].append(code)
    return found


def play(rules, secret, choose):
    """One game by itself. `choose` takes the history and the candidates."""
    history = []
    while not history or history[-1][0] != secret:
        guess = choose(history, fitting(rules, secrets(rules), history))
        history.append((guess, score(secret, guess, rules.feedback)))
    return [guess for guess, _ in history]


def least_total(rules, depth=None):
    """Every legal guess in every position: no bounds, no symmetry. None if nothing fits."""

    @cache
    def least(candidates, guesses, left):
        if left == 0:
            return float("inf")
        totals = [float("inf")]
        for guess in guesses:
            split = parts(rules, candidates, guess)
            if len(split) == 1 and guess not in candidates:
                continue  # it changes nothing, and the recursion would never end
            total = len(candidates)
            for answer, part in split.items():
                if part != [guess]:
                    later = still_legal(rules, guesses, [(guess, answer)])
                    total += least(tuple(part), tuple(later), left and left - 1)
            totals.append(total)
        return min(totals)

    total = least(tuple(secrets(rules)), tuple(legal(rules)), depth)
    return None if total == float("inf") else total


ARBITRARY = st.builds(
    partial, st.just(arbitrary), st.integers(0, 999), st.sampled_from([2, 3, 5, 20, 400])
)
RELEASED = st.sampled_from(["bulls-cows", *BUILTIN[:3]])
FEEDBACK = st.one_of(RELEASED, st.sampled_from(BUILTIN[3:]), ARBITRARY)


@st.composite
def rules(draw, most_secrets=130, most_guesses=260, longest=4, feedback=None):
    length = draw(st.integers(1, longest))
    options = {
        "repeats": draw(st.booleans()),
        "feedback": draw(FEEDBACK if feedback is None else feedback),
        "guesses": draw(st.sampled_from(["secrets", "any"])),
        "consistent_only": draw(st.sampled_from([False, False, True])),
    }
    if draw(st.integers(0, 3)) == 0:
        word = st.text("abcяю", min_size=length, max_size=length)
        options["words"] = draw(st.lists(word, min_size=3, max_size=most_secrets))
        options["guess_words"] = draw(st.none() | st.lists(word, min_size=1, max_size=8))
    else:
        size = draw(st.integers(2, 6))
        options["symbols"] = "".join(draw(st.permutations("012345"[:size])))
        options["leading_zero"] = draw(st.booleans())
    try:
        made = Rules(length, **options)
    except InputError:
        assume(False)
    assume(3 <= made.secret_count <= most_secrets and made.guess_count <= most_guesses)
    return made


@st.composite
def wide_rules(draw):
    """Long words over a big alphabet."""
    length = draw(st.integers(1, 21))
    alphabet = LETTERS[: draw(st.sampled_from([2, 5, 33, len(LETTERS)]))]
    words = draw(
        st.lists(st.text(alphabet, min_size=length, max_size=length), min_size=2, max_size=20)
    )
    kind = draw(st.sampled_from(BUILTIN))
    return Rules(length, words=words, repeats=True, feedback=kind)


@st.composite
def positions(draw, rules_strategy):
    """Rules, and the history of a game that is not over."""
    chosen = draw(rules_strategy)
    secret = draw(st.sampled_from(secrets(chosen)))
    history = []
    for _ in range(draw(st.integers(0, 3))):
        guess = draw(st.sampled_from(legal(chosen, history)))
        if guess != secret:
            history.append((guess, score(secret, guess, chosen.feedback)))
    return chosen, history


def games(results, strategy):
    """Each game of a run as plain data."""
    rows = results.games.filter(strategy=strategy)
    return rows.select("variant", "trial", "secret", "outcome", "guesses").rows()


def rows(results):
    return {row["strategy"]: row for row in results.summary.to_dicts()}
