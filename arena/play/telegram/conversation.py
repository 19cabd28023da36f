"""What the bot does with a message. Nothing here sends or saves: it returns a `Reply`."""

import random
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence

from arena.game.referee import scored
from arena.game.review import review
from arena.game.rules import Rules
from arena.game.variants import BUNDLED_VARIANTS, bundled
from arena.play import bots
from arena.play.contest import Contest, Mistake, Result
from arena.play.language import LANGUAGES, Language, code_of, language
from arena.play.telegram.blocking_calls import BlockingCalls
from arena.play.telegram.records import FinishedGame, IncomingMessage, Player, Reply
from arena.support.defaults import DEFAULT_LEVEL
from arena.support.names import match

# The commands, in order. Each is a method of `Conversation` that takes the command's argument.
MENU = tuple(language("en").phrases["command"])
ALIASES = {"start": "help"}

_chance = random.SystemRandom()


class Conversation:
    """One message and its reply."""

    def __init__(
        self, message: IncomingMessage, player: Player, blocking_calls: BlockingCalls
    ) -> None:
        self._message = message
        self._player = player
        self._blocking_calls = blocking_calls
        self._paragraphs: list[str] = []
        self._scores: list[FinishedGame] = []

    @property
    def _words(self) -> Language:
        return language(self._player.language or code_of(self._message.locale))

    @property
    def _rules(self) -> Rules:
        return bundled(self._player.variant)

    def _say(self, *lines: str) -> None:
        self._paragraphs.append("\n".join(lines))

    async def reply(self) -> Reply:
        text = self._message.text
        command, _, argument = text[1:].partition(" ") if text[:1] == "/" else ("guess", "", text)
        command = ALIASES.get(command, command)
        if not text:
            self._say(self._words("chat.not-text"))
        elif command in MENU:
            obey: Callable[[str], Awaitable[None]] = getattr(self, f"_on_{command}")
            await obey(argument)
        else:
            self._say(self._words("chat.unknown"))
        return Reply("\n\n".join(self._paragraphs), self._player, self._scores)

    async def _on_guess(self, text: str) -> None:
        contest = self._player.contest or self._begin()
        outcome = contest.guess(text)
        if isinstance(outcome, Mistake):
            self._say(self._words("game.no-move", why=self._words.mistake(self._rules, outcome)))
            return
        self._say(self._words.turn(self._rules, outcome))
        if contest.result:
            self._conclude(contest)

    async def _on_new(self, _: str) -> None:
        self._abandon()
        self._begin()
        self._announce()

    async def _on_race(self, name: str) -> None:
        lineup = bots.lineup(self._rules)
        choice = match(name or DEFAULT_LEVEL, {*bots.LEVELS, *lineup})
        if choice is None:
            levels = ", ".join(bots.LEVELS)
            self._say(self._words("chat.levels", levels=levels, bots=", ".join(lineup)))
            return
        bot = bots.bot_of_level(choice, self._rules) if choice in bots.LEVELS else choice
        self._abandon()
        contest = self._begin()
        contest.rival = await self._blocking_calls.bot_game(
            bot, self._player.variant, contest.secret
        )
        self._say(self._words("game.race", bot=bot))
        self._announce()

    async def _on_hint(self, _: str) -> None:
        if contest := self._player.contest:
            self._say(self._words.hint(await self._blocking_calls.hint(contest)))
        else:
            self._say(self._words("chat.no-game"))

    async def _on_giveup(self, _: str) -> None:
        if contest := self._player.contest:
            contest.gave_up = True
            self._conclude(contest)
        else:
            self._say(self._words("chat.no-game"))

    async def _on_variant(self, name: str) -> None:
        # Bundled names only: a shape could be huge, and a path would read the server's files.
        if variant := match(name, BUNDLED_VARIANTS):
            self._abandon()
            self._player.variant = variant
            self._begin()
            await self._on_rules("")
            self._announce()
            return
        words = self._words
        self._say(words("chat.variants", variant=self._player.variant))
        notes = {name: f", {note}" for name, note in words.phrases["variant"].items()}
        self._say(
            *(f"{v}: {words.summary(bundled(v))}{notes.get(v, '')}" for v in BUNDLED_VARIANTS)
        )

    async def _on_rules(self, _: str) -> None:
        self._say(*self._words.rules(self._player.variant, self._rules))

    async def _on_stats(self, _: str) -> None:
        blocking_calls, variant, words = self._blocking_calls, self._player.variant, self._words
        scores = await blocking_calls.stored(
            blocking_calls.store.scores, self._message.user_id, variant
        )
        means = await blocking_calls.means(variant)
        self._say(words("stats.title", variant=variant), *_statistics(words, scores))
        self._say(words("stats.bots"), *(f"{bot}: {words.number(means[bot])}" for bot in means))

    async def _on_language(self, code: str) -> None:
        found = match(code, LANGUAGES)
        self._player.language = found or self._player.language
        self._say(self._words("chat.language" if found else "chat.languages"))

    async def _on_help(self, _: str) -> None:
        words = self._words
        self._say(words("chat.welcome"), *([] if self._message.private else [words("chat.group")]))
        await self._on_rules("")
        self._say(*(f"/{name} — {words(f'command.{name}')}" for name in MENU))
        if self._player.contest is None:
            await self._on_new("")

    def _begin(self) -> Contest:
        self._player.contest = Contest(self._rules, _chance.choice(self._rules.secrets))
        self._player.started = self._message.sent
        return self._player.contest

    def _announce(self) -> None:
        code = self._words.summary(self._rules)
        self._say(self._words("chat.new", variant=self._player.variant, code=code))

    def _abandon(self) -> None:
        """To leave a game is to give it up, or starting afresh would keep a record clean."""
        if (contest := self._player.contest) and contest.moves:
            contest.gave_up = True
            self._close(contest)

    def _close(self, contest: Contest) -> None:
        assert contest.result is not None
        self._say(*self._words.ending(contest, self._message.sent - self._player.started))
        self._player.contest = None
        if contest.moves:
            rival = contest.rival.name if contest.rival else None
            effort = contest.moves, len(contest.hints)
            self._scores.append(FinishedGame(self._player.variant, rival, contest.result, *effort))

    def _conclude(self, contest: Contest) -> None:
        words = self._words
        self._close(contest)
        if contest.moves:
            self._say(words("review.yours"), *_reviewed(words, contest))
        if rival := contest.rival:
            turns = scored(self._rules, rival.secret, rival.guesses)
            lines = [words.turn(self._rules, turn) for turn in turns]
            if rival.failure:  # its message is the server's business
                lines.append(words("review.unfinished"))
            self._say(words("game.rival", bot=rival.name), *lines)
        self._say(words("chat.again"))


def _reviewed(words: Language, contest: Contest) -> list[str]:
    lines = []
    for move, step in enumerate(review(contest.rules, contest.turns, contest.secret), 1):
        turn = words.turn(contest.rules, step.turn)
        line = words(
            "review.step", move=move, turn=turn, eliminated=step.eliminated, left=step.left
        )
        if step.contradicts:
            line += f" ({words('review.contradicts', move=step.contradicts)})"
        lines.append(line)
    return lines


def _statistics(words: Language, scores: Sequence[FinishedGame]) -> list[str]:
    # A race stops when the bot is done, so only lucky ones are solved: they stay out of the mean.
    alone = [score for score in scores if score.rival is None]
    moves = [score.moves for score in alone if score.result is Result.WIN]
    races = Counter(score.result for score in scores if score.rival is not None)
    return [
        words("stats.solo", games=len(alone), solved=len(moves)),
        *([words("stats.mean", mean=sum(moves) / len(moves), best=min(moves))] if moves else []),
        words("stats.races", **{result.value: races[result] for result in Result}),
        words("stats.hints", hints=sum(score.hints for score in scores)),
    ]
