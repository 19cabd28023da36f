"""`@strategy`, which makes a function a bot."""

import functools
import inspect
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, Generic, Literal, ParamSpec, TypeVar, get_args, get_origin, overload

from arena.game.rules import Rules
from arena.game.state import Game
from arena.plugins.naming import Parameter
from arena.plugins.sources import PLAIN_ARGUMENTS
from arena.support.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")
Supports = Callable[[Rules], bool]


class Strategy(Generic[P, R]):
    """What `@strategy` returns: a bot's function and its options. Calling it calls the function."""

    def __init__(
        self,
        function: Callable[P, R],
        name: str | None,
        supports: Supports | None,
        deterministic: bool,
        home: str,
        independent: bool = False,
        watches_rival: bool = False,
        undecorated: bool = False,
    ) -> None:
        if inspect.isclass(function) or not callable(function):
            raise TypeError(
                f"@strategy goes on a function, not on {function!r}. To enter a class, "
                "call it from a function that takes (game, ask). Give options by keyword."
            )
        functools.update_wrapper(self, function, updated=())
        self.declared = function
        self.function: Callable[..., R] = function  # takes (game) or (game, ask)
        self.name = name or getattr(function, "__name__", "bot").replace("_", "-")
        self.supports = supports
        self.deterministic = deterministic
        self.independent = independent
        self.watches_rival = watches_rival
        self.home = home  # the module that declared it
        if not isinstance(self.name, str):
            raise TypeError(f"A strategy's name is a string, not {self.name!r}.")
        signature = inspect.signature(function)
        arguments = list(signature.parameters.values())
        self.takes_ask = len(arguments) > 1 and arguments[1].name == "ask"
        named = (each for each in arguments if each.kind is each.POSITIONAL_OR_KEYWORD)
        required = [each.name for each in named if each.default is each.empty]
        # With the decorator, a lone argument is the game, whatever it is called.
        by_name = required not in ([], ["game"]) and (undecorated or len(required) > 1)
        if by_name and set(required) <= set(PLAIN_ARGUMENTS):
            self.function = functools.partial(_call_by_name, function, required)
        self.parameters = parameters_of(arguments)
        try:
            if self.function is function:
                # An adapter is handed its solver later.
                solver = {"solver": None} if "solver" in self.parameters else {}
                game_and_ask = (None, None) if self.takes_ask else (None,)
                signature.bind(*game_and_ask, **solver)
        except TypeError:
            raise TypeError(
                f"{self.name} must take (game) or (game, ask), or some of "
                f"{', '.join(PLAIN_ARGUMENTS)}; any other argument needs a default."
            ) from None

    @property
    def summary(self) -> str:
        """The first line of the function's docstring."""
        return (inspect.getdoc(self.declared) or "").partition("\n")[0]

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.declared(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<strategy {self.name}>"


def _call_by_name(function: Callable[..., R], names: list[str], game: Game, **params: Any) -> R:
    """Call a function that was written without Arena. It gets lists, which it may change."""
    given: dict[str, Any] = {"game": game, "rules": game.rules}
    given |= {name: list(getattr(game, name)) for name in names if name not in given}
    return function(**{name: given[name] for name in names}, **params)


def parameters_of(arguments: Iterable[inspect.Parameter]) -> dict[str, Parameter]:
    """Return the keyword-only arguments, which a bot's name or table may set."""
    return {each.name: _parameter(each) for each in arguments if each.kind is each.KEYWORD_ONLY}


def _parameter(parameter: inspect.Parameter) -> Parameter:
    annotation = parameter.annotation
    values = get_args(annotation) if get_origin(annotation) is Literal else ()
    # An annotation may be a string, as under `from __future__ import annotations`.
    types = getattr(annotation, "__name__", "") if isinstance(annotation, type) else str(annotation)
    is_text = re.fullmatch(r"(typing\.)?(Optional\[)?(str|Code)\]?( \| None)?", types)
    choices = list(values) if all(isinstance(value, str) for value in values) else []
    return Parameter(choices, bool(is_text) or isinstance(parameter.default, str))


AnyStrategy = Strategy[..., Any]


@overload
def strategy(function: Callable[P, R], /) -> Strategy[P, R]: ...
@overload
def strategy(
    *,
    name: str | None = None,
    supports: Supports | None = None,
    deterministic: bool = False,
    independent: bool = False,
    watches_rival: bool = False,
) -> Callable[[Callable[P, R]], Strategy[P, R]]: ...
def strategy(
    function: Callable[P, R] | None = None,
    /,
    *,
    name: str | None = None,
    supports: Supports | None = None,
    deterministic: bool = False,
    independent: bool = False,
    watches_rival: bool = False,
) -> Strategy[P, R] | Callable[[Callable[P, R]], Strategy[P, R]]:
    """Enter `function` as a bot: `f(game)` returns a guess, and `f(game, ask)` plays a game.

    Its keyword-only arguments are its parameters. `name` defaults to the function's, with `-` for
    `_`. `supports(rules)` may decline a variant.

    `deterministic=True` is the author's word that it keeps no state and uses no randomness of its
    own, which `arena test` holds it to. `independent=True` is for a bot whose every call is
    expensive and may differ: each game is played on its own, once. `watches_rival=True` shows it
    `game.rival` in a duel.
    """
    home = sys._getframe(1).f_globals.get("__name__", "")

    def declare(function: Callable[P, R]) -> Strategy[P, R]:
        return Strategy(function, name, supports, deterministic, home, independent, watches_rival)

    return declare if function is None else declare(function)


def as_strategy(function: Callable[..., Any]) -> AnyStrategy:
    """Return a function as a bot, whether or not it has the decorator."""
    if isinstance(function, Strategy):
        return function
    try:
        home = getattr(function, "__module__", None) or ""
        return Strategy(function, None, None, False, home, undecorated=True)
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from None
