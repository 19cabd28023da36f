"""Irving's notation, in which the papers on Mastermind print a strategy.

    situation   COUNT                        no more than two candidates: guess them in order
                COUNT (GUESS)                the guess leaves no part larger than two
                COUNT (GUESS: situations)    one for each answer, and then 1 if the guess can win
                COUNT LABEL                  spelt out further down, as LABEL = (...)

Answers come by rising bulls, with a semicolon between, and then by falling cows. The answer that
no code can give, all bulls but one and a cow, may have a slot (Knuth) or none (Koyama and Lai).
A guess may end in `x` or `*`, which say nothing that scoring it doesn't.
"""

import itertools
import string
import textwrap
from collections.abc import Iterator

from arena.game.builtin_rules import BullsCows, PegRule
from arena.game.feedback import Code, Feedback, Turn
from arena.game.games import Games
from arena.game.irving_syntax import MARKS, Bracket, NotationError, Situation, parse
from arena.game.positions import Decision, by_answer, decisions
from arena.game.rules import Rules
from arena.game.state import Game
from arena.game.turns import history_text, legal_guess
from arena.support.errors import InputError
from arena.support.text import count, quoted

_LEAST_FOR_LABEL = 16


def _answers(rules: Rules, with_impossible: bool = False) -> list[Feedback]:
    """Return the answers in the notation's order, with the win last."""
    rule = rules.rule
    # Under cows-anywhere, all bulls but one and a cow can occur.
    most_cows = rule.most_cows if isinstance(rule, BullsCows) else rules.length
    with_impossible |= not isinstance(rule, BullsCows)
    return [
        Feedback(bulls, cows)
        for bulls in range(rules.length + 1)
        for cows in range(min(rules.length - bulls, most_cows), -1, -1)
        if with_impossible or (bulls, cows) != (rules.length - 1, 1)
    ]


def irving_games(text: str, start: Game, most_moves: int) -> Iterator[tuple[int, list[Code]]]:
    """Yield each game that a text describes, with the line of its last written move."""
    _check_rule(start.rules)
    root, labels = parse(text)
    waiting = [(root, start)]
    while waiting:
        situation, game = waiting.pop()
        line, plan, size = situation.line, situation.plan, len(game.candidates)
        played = [turn.guess for turn in game.history[len(start.history) :]]
        if situation.count != size:
            raise _miscounted(situation, size, game.history)
        if len(played) >= most_moves:
            raise NotationError(line, f"a game is over the limit of {most_moves} moves.")
        if plan is None:
            if size > 2:
                raise NotationError(line, f"no guess is given for {size} candidates.")
            yield from ((line, [*played, *game.candidates[: at + 1]]) for at in range(size))
            continue
        if isinstance(plan, str):
            if plan not in labels:
                raise NotationError(line, f"the label {quoted(plan)} is not spelt out.")
            plan = labels[plan]
        guess = _guess_of(plan, game)
        if guess in game.candidates:
            yield plan.guess.line, [*played, guess]
        waiting += reversed(list(_branches(plan, game, guess)))


def _guess_of(plan: Bracket, game: Game) -> Code:
    text, line = plan.guess
    if len(text) == game.rules.length + 1 and text[-1] in "x*":
        text = text[:-1]
    try:
        return legal_guess(game, text)
    except ValueError as error:
        raise NotationError(line, str(error)) from None


def _branches(plan: Bracket, game: Game, guess: Code) -> Iterator[tuple[Situation, Game]]:
    """Return the situation that a plan gives for each answer that can occur, the win aside."""
    rules, line, parts = game.rules, plan.guess.line, by_answer(game, guess)
    if plan.slots is None:
        slots = {answer: Situation(len(p.candidates), line, None) for answer, p in parts.items()}
    else:
        answers = _answers(rules, with_impossible=len(plan.slots) > len(_answers(rules)))
        if len(plan.slots) != len(answers):
            raise NotationError(
                line,
                f"{guess} has {count(len(plan.slots), 'answer')}, "
                f"and these rules have {len(_answers(rules))}.",
            )
        slots = dict(zip(answers, plan.slots, strict=True))
    for answer, slot in slots.items():
        size = len(parts[answer].candidates) if answer in parts else 0
        won = answer.bulls == rules.length and guess in game.candidates
        if slot.count != size + won:
            raise _miscounted(slot, size + won, (*game.history, Turn(guess, answer)))
        if size:
            yield slot, parts[answer]


def _miscounted(situation: Situation, size: int, history: tuple[Turn, ...]) -> NotationError:
    said = count(situation.count, "candidate")
    where = f"after {history_text(history)}" if history else "at the start"
    return NotationError(situation.line, f"it counts {said} {where}; these rules have {size:,}.")


def _check_rule(rules: Rules) -> None:
    if not isinstance(rules.rule, PegRule):
        raise InputError(
            f"Irving's notation lists bulls and cows, and can't hold answers by {rules.rule.name}. "
            "The tree format can."
        )


def check_notation_fits(rules: Rules) -> None:
    _check_rule(rules)
    if clash := set(rules.symbols) & set(MARKS):
        raise InputError(f"Irving's notation can't hold the symbol {quoted(min(clash))}.")


def irving_text(rules: Rules, tree: Games) -> str:
    """Return a certified tree, with a label for each large situation after the first guess."""
    check_notation_fits(rules)
    root, *rest = decisions(rules, tree)
    plans: dict[Decision, str] = {}

    def situation(decision: Decision | None) -> str:
        if decision is None:
            return "0"
        return "1" if decision.total == 1 else f"{decision.size}{plans.pop(decision)}"

    def plan(decision: Decision) -> str:
        guess = rules.legal_guesses[decision.guess]
        can_win = decision.can_win
        if all(child.total == 1 for child in decision.children):
            return f" ({guess}{'' if can_win else '*'})"
        children = {child.answer(rules): child for child in decision.children}
        groups = itertools.groupby(_answers(rules)[:-1], key=lambda answer: answer.bulls)
        slots = [", ".join(situation(children.get(each)) for each in group) for _, group in groups]
        return f" ({guess}: {'; '.join(slots)}; {int(can_win)})"

    for decision in reversed(rest):
        plans[decision] = plan(decision)
    spelt_out = []
    order = _answers(rules).index
    large = [child for child in root.children if child.size >= _LEAST_FOR_LABEL]
    large.sort(key=lambda child: order(child.answer(rules)))
    for label, child in zip(string.ascii_uppercase, large, strict=False):
        spelt_out.append(f"{label} ={plans[child]}")
        plans[child] = label
    wrapper = textwrap.TextWrapper(100, subsequent_indent="    ", break_on_hyphens=False)
    return "\n\n".join(map(wrapper.fill, [f"{root.size}{plan(root)}", *spelt_out])) + "\n"
