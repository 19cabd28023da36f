"""What might answer a program's prompt, the likeliest first. Words only set the order of tries."""

import re

from arena.game.rules import Rules

# The lines that a program which prints no prompt may be waiting for.
UNPROMPTED = ("{length}", "-1 -1", "{colours}", "{length} {colours}", "")
_USUAL = ("{length}", "", "y", "{colours}", "1", "2", "n", "yes", "50", "{length} {colours}", "3")
_CUES = {
    r"colou?rs|symbols|alphabet|values": "{colours}",
    r"tries|attempts|guesses|turns|rounds": "50",
    r"digits|\blen|letters|pegs|positions|holes|slots": "{length}",
    r"\benter\b.*\b(start|continue|ready|begin)|any key|press": "",
}
_WANTS_A_LIST = r"separat|list|available|char"
_ABOUT_REPEATS, _ABOUT_DISTINCT = r"repe|duplic|same", r"unique|distinct|different"
_CHOICE = re.compile(
    r"(?<!/)\b([^\W\d]{1,3}) ?/ ?([^\W\d]{1,4})\b(?!/)|\b(y|yes) or (no?)\b", re.IGNORECASE
)
_MENU_ITEM = re.compile(r"^\W{0,3}(\w)\s*[).:\]-]\s", re.MULTILINE)
_WAITS_TO_GO_ON = re.compile(r"(?i)\b(press|hit)\b|continue")


def question_in(prompt: str) -> str:
    """Return a prompt's last line, without any number in it."""
    return re.sub(r"\d+", "", "".join(prompt.strip().splitlines()[-1:])).strip()


def yes_and_no(prompt: str) -> tuple[str, ...]:
    """Return the two words of a question that ends in (y/n), (o/n) or (да/нет), or nothing."""
    choice = _CHOICE.search(question_in(prompt))
    return tuple(word.lower() for word in choice.groups() if word) if choice else ()


def set_up_lines(prompt: str, sent: tuple[str, ...], rules: Rules) -> list[str]:
    """Return answers to a question before the first guess. `sent` are the lines that led to it."""
    if not prompt.strip():
        return sorted(UNPROMPTED, key=lambda line: line in sent)
    question = question_in(prompt).lower()
    menu = _MENU_ITEM.findall(prompt)
    lines = menu if len(menu) > 1 else []
    yes, no = yes_and_no(prompt) or ("y", "n")
    if re.search(_ABOUT_REPEATS, question):
        lines.append(yes if rules.repeats else no)
    elif re.search(_ABOUT_DISTINCT, question):
        lines.append(no if rules.repeats else yes)
    lines += yes_and_no(prompt)[:: -1 if "y/N" in prompt else 1]  # the capital is its default
    if re.search(_WANTS_A_LIST, question):
        lines += [" ".join(rules.symbols)] if "space" in question else []
        lines += ["{symbols}", ",".join(rules.symbols)]
    lines += [line for cue, line in _CUES.items() if re.search(cue, question)]
    # The length is seldom asked for twice.
    lines += sorted(_USUAL, key=lambda line: line == "{length}" and line in sent)
    return list(dict.fromkeys(lines))


def line_to_go_on(prompt: str) -> str | None:
    """Return the answer to a pause or an offer between two guesses, or None if it is neither."""
    question = question_in(prompt)
    if choice := yes_and_no(prompt):
        return choice[0 if re.search("(?i)continue|go on|another|next", question) else 1]
    return "" if _WAITS_TO_GO_ON.search(question) else None
