"""The settings of a match, as the keyword arguments of the functions and commands that play one."""

import functools
import inspect
from collections.abc import Callable, Collection
from typing import ParamSpec, TypedDict, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


class SettingArguments(TypedDict, total=False):
    """None leaves a setting to the tournament file, or else to its default."""

    seed: int | None
    trials: int | None
    sample: int | None
    move_time: float | None
    match_time: float | None
    memory_mb: int | None
    max_moves: int | None
    sandbox: bool | None


def takes_settings(
    but: Collection[str] = (), annotation: Callable[[str], object] | None = None
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Spell out a function's `**settings` in its signature, for `help()` and for Typer.

    `but` are those that it doesn't take. `annotation(name)` replaces a setting's plain type.
    """
    spelt_out = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=annotation(name) if annotation else kind,
        )
        for name, kind in SettingArguments.__annotations__.items()
        if name not in but
    ]

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        declared = inspect.signature(function)
        own = [each for each in declared.parameters.values() if each.kind is not each.VAR_KEYWORD]
        signature = declared.replace(parameters=[*own, *spelt_out])

        @functools.wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            if unknown := kwargs.keys() - signature.parameters.keys():
                raise TypeError(
                    f"{function.__name__}() got an unexpected keyword argument {min(unknown)!r}"
                )
            return function(*args, **kwargs)

        call.__signature__ = signature  # type: ignore[attr-defined]
        return call

    return decorate
