"""Reading tree files: a whole strategy, as one game a line, or as Irving or Selby write it."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from arena.game.certify import first_fork, misreported
from arena.game.codes import NOT_FOUND
from arena.game.feedback import Code
from arena.game.games import Games
from arena.game.irving import irving_games
from arena.game.irving_syntax import NotationError, is_irving
from arena.game.referee import as_code, flaw, objection, scored
from arena.game.rules import Rules
from arena.game.selby import is_selbys, selbys_games
from arena.game.state import Game
from arena.support import files
from arena.support.errors import InputError
from arena.support.text import count, quoted

FORMAT = 1
MAX_FILE_MB = 500
MAX_MOVES = 1000
_VERSION = re.compile(r"^#\s*arena tree, format ([0-9]{1,9})", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(r"# arena tree, format [0-9]+\n# (.*)")
_FOR_OTHER_TOOLS = re.compile(r'\s*(\{\s*"[a-z]+":|digraph .*\{)')
_HEAD_BYTES = 4096

# The games of a file, each with its line's number.
Lines = list[tuple[int, list[Code]]]


class TreeError(InputError):
    """A readable file that is not a whole, legal strategy."""


def is_tree_file(path: Path) -> bool:
    """Return whether a file holds a tree, judged by its ending or its first lines."""
    if path.suffix.lower() in (".tree", ".irving"):
        return True
    if not files.is_file(path):
        return False
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    text = head.decode(files.encoding_of(head), "replace").replace("\r", "\n")
    if text.startswith("#!"):
        return False
    return bool(_VERSION.search(text)) or is_irving(text) or _looks_like_games(text)


def _looks_like_games(text: str) -> bool:
    """Look for Selby's first line, or for lines of codes that all start with the same one."""
    games = [line for line in map(_guesses, text.split("\n")[:-1]) if line]
    if games and is_selbys(games[0]):
        return True
    codes = {code.strip('"') for game in games for code in game}
    return (
        len({tuple(game) for game in games}) > 2
        and len({game[0] for game in games}) == len(set(map(len, codes))) == 1
        and all(map(str.isalnum, codes))
    )


def _guesses(line: str) -> list[Code]:
    return line.partition("#")[0].replace(",", " ").split()


def _read_text(path: Path) -> str:
    text = files.read_text(path, MAX_FILE_MB)
    if (version := _VERSION.search(text)) and int(version[1]) > FORMAT:
        raise InputError(f"{path}: tree format {version[1]} is newer than this Arena. Upgrade it.")
    return text


def read_lines(path: Path) -> Lines:
    """Return the games of a file, as written.

    One in Irving's notation has none until it meets rules.
    """
    text = _read_text(path)
    return [] if is_irving(text) else _lines(path, text)


def _lines(path: Path, text: str) -> Lines:
    lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        if guesses := _guesses(line):
            if len(guesses) > MAX_MOVES:
                raise InputError(f"{path}: line {number} is over the limit of {MAX_MOVES} moves.")
            lines.append((number, guesses))
    return lines


def read_tree(path: Path, start: Rules | Game) -> Games:
    """Return the games of a file in any notation, re-scored, in the order of their secrets.

    Given a game, the tree starts in its position, and covers its candidates.
    """
    game = start if isinstance(start, Game) else Game(start)
    text = _read_text(path)
    try:
        if is_irving(text):
            return _tree_of(list(irving_games(text, game, MAX_MOVES)), game)
        if _FOR_OTHER_TOOLS.match(text):
            raise TreeError("line 1: Arena writes JSON and DOT for other tools, and reads neither.")
        lines = _lines(path, text)
        if lines and is_selbys(lines[0][1]):
            lines = list(selbys_games(lines, game))
        return _tree_of(lines, game)
    except (TreeError, NotationError) as error:
        raise TreeError(f"{path}: {error}{_written_for(text, game.rules)}") from None


def _written_for(text: str, rules: Rules) -> str:
    """Return a remark if the file's header names other rules, which would explain a fault."""
    header = _HEADER.match(text)
    if header is None or header[1].strip() == rules.describe():
        return ""
    return f" The file says that it is for {quoted(header[1].strip())}: see --variant."


def _tree_of(lines: Lines, start: Game) -> Games:
    """Return games from lines that must be legal, cover every candidate and form one tree."""
    rules, played = start.rules, [turn.guess for turn in start.history]
    numbers = [number for number, _ in lines]
    games = _parse([(number, played + guesses) for number, guesses in lines], rules)
    for row in misreported(rules, games)[:1].tolist():
        raise TreeError(f"line {numbers[row]}: {_fault(rules, games.codes(rules, row))}")
    for row in np.flatnonzero(~np.isin(games.secrets, start.candidates.indices))[:1].tolist():
        secret = games.codes(rules, row)[-1]
        raise TreeError(f"line {numbers[row]}: the earlier turns rule out the secret {secret}.")
    if fork := first_fork(rules, games):
        one, other = (games.codes(rules, row)[fork.move] for row in (fork.row, fork.other_row))
        raise TreeError(
            f"line {numbers[fork.row]}: move {fork.move + 1} is {one}, but line "
            f"{numbers[fork.other_row]} plays {other} after the same history."
        )
    # With no fork, two lines for one secret are the same game.
    present, rows = np.unique(games.secrets, return_index=True)
    if len(missing := np.setdiff1d(start.candidates.indices, present)):
        more = f" or {count(len(missing) - 1, 'other')}" if len(missing) > 1 else ""
        raise TreeError(
            f"no line ends in the secret {rules.secrets[missing.item(0)]}{more} "
            f"(the games end at line {max(numbers, default=0)})."
        )
    return Games(present, games.guesses[rows, len(played) :], games.outcomes[rows])


def _parse(lines: Lines, rules: Rules) -> Games:
    spelling = {text: _spelt(rules, text) for text in {t for _, line in lines for t in line}}
    codes = [spelling[text] for _, line in lines for text in line]
    moves = np.array([len(line) for _, line in lines], np.int32)
    ends = np.cumsum(moves)
    guesses = rules.legal_guesses.table.find(codes)
    secrets = rules.secrets.table.find([codes[end - 1] for end in ends.tolist()])
    bad = secrets == NOT_FOUND
    bad[ends.searchsorted(np.flatnonzero(guesses == NOT_FOUND), side="right")] = True
    for row in np.flatnonzero(bad)[:1].tolist():
        fault = _fault(rules, codes[ends[row] - moves[row] : ends[row]])
        raise TreeError(f"line {lines[row][0]}: {fault}")
    return Games.from_moves(secrets, moves, guesses)


def _spelt(rules: Rules, text: str) -> Code:
    """Return a guess without the quotes that a spreadsheet puts round it."""
    if len(text) == rules.length + 2 and text[0] == text[-1] == '"':
        text = text[1:-1]
    return as_code(rules, text)


def _fault(rules: Rules, guesses: Sequence[Code]) -> str:
    """Return what is wrong with one game."""
    secret = guesses[-1]
    for guess in guesses:
        if reason := objection(rules, (), guess):
            return reason
    if flaw(rules, secret, as_secret=True):
        return f"the last guess, {quoted(secret)}, is not a secret of these rules."
    history = scored(rules, secret, guesses)
    for move, guess in enumerate(guesses):
        if reason := objection(rules, history[:move], guess):
            return reason
    return f"the game goes on after its secret, {secret}, is guessed."


def next_guess(tree: Games, game: Game) -> Code:
    """Return what a tree plays in this position. Raise ValueError if it never gets there."""
    # The game of any candidate passes through the position.
    guesses = tree.codes(game.rules, game.candidates.indices.item(0))
    played = [turn.guess for turn in game.history]
    if guesses[: len(played)] != played or len(guesses) == len(played):
        raise ValueError(f"The tree has no move after {', '.join(played)}.")
    return guesses[len(played)]
