"""What `/rules` and `/help` print in the terminal."""

from collections.abc import Sequence

from arena.play.language import Language
from arena.report.printing import say
from arena.tournament.variants import Variant


def print_rules(words: Language, variant: Variant) -> None:
    for paragraph in words.rules(variant.name, variant.rules):
        say(paragraph)


def print_help(words: Language, commands: Sequence[str]) -> None:
    for command in commands:
        say(f"  /{command:8}{words(f'help.{command}')}", "dim")
