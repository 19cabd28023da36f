"""The public names are enough to annotate a program with, and each explains itself."""

import ast
import inspect
import typing
from dataclasses import asdict
from functools import cached_property

import polars as pl
import pytest
import typer.main
from pydantic import BaseModel

import arena
import arena.toolkit
from arena.api.arguments import SettingArguments
from arena.cli.commands import application
from arena.engine.settings import SETTINGS, Settings
from arena.tournament.tables import SettingsTable

PUBLIC = {
    name: getattr(module, name) for module in (arena, arena.toolkit) for name in module.__all__
}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}
CLASSES = {
    name: value
    for name, value in PUBLIC.items()
    if inspect.isclass(value) and value.__module__.startswith("arena.")
}
# Arena's other modules use these, and the reference leaves them out.
INTERNAL = {"Results.trial", "Rules.guess_list", "Rules.rule", "Rules.space", "Rules.word_list"}


def hints(annotated):
    """A name that is imported only for the type checker must be public, or polars, to be found."""
    return typing.get_type_hints(annotated, localns=PUBLIC | {"pl": pl})


def given_out():
    """Every annotation of something that a user gets, with its place."""
    for name, function in FUNCTIONS.items():
        yield name, hints(function)["return"]
    for name, cls in CLASSES.items():
        for base in getattr(cls, "__orig_bases__", cls.__bases__):
            if not inspect.isabstract(base) and base is not BaseModel:
                yield name, base
        fields = inspect.get_annotations(cls)
        for member, value in (vars(cls) | fields).items():
            if member.startswith("_") or f"{name}.{member}" in INTERNAL:
                continue
            if isinstance(value, property | cached_property):
                value = value.fget if isinstance(value, property) else value.func
            if member in fields and hasattr(value, "__set__"):  # a descriptor
                yield f"{name}.{member}", hints(value.__get__)["return"]
            elif member in fields:
                yield f"{name}.{member}", hints(cls)[member]
            elif inspect.isfunction(value):
                yield f"{name}.{member}", hints(value).get("return")


def classes_in(annotation):
    kind = typing.get_origin(annotation) or annotation
    if inspect.isclass(kind) and kind.__module__.startswith("arena."):
        yield kind
    for each in annotation if isinstance(annotation, list) else typing.get_args(annotation):
        yield from classes_in(each)


def test_every_type_that_a_user_gets_is_public():
    found = [(place, cls) for place, annotation in given_out() for cls in classes_in(annotation)]
    assert ("Comparison.race", arena.Odds) in found and ("Game.candidates", arena.CodeList) in found
    assert [(place, cls) for place, cls in found if cls not in CLASSES.values()] == []


def test_every_public_class_has_a_docstring():
    # A dataclass or a named tuple makes up a `__doc__`, so this reads the source.
    sources = {name: ast.parse(inspect.getsource(cls)).body[0] for name, cls in CLASSES.items()}
    assert [name for name, node in sources.items() if not ast.get_docstring(node)] == []


def test_every_public_function_says_what_its_parameters_mean():
    unexplained = []
    for name, function in FUNCTIONS.items():
        text = " ".join((function.__doc__ or "").split())
        text += arena.run.__doc__ if "The other arguments are those of `run`" in text else ""
        parameters = inspect.signature(function).parameters.keys() - {"game", "rules", "sizes"}
        unexplained += [(name, each) for each in parameters if f"`{each}" not in text]
    assert unexplained == []


def test_the_arguments_the_flags_and_the_file_have_the_same_settings():
    defaults = asdict(Settings())
    del defaults["model_limits"]  # they follow from the limits
    in_a_file = SettingsTable().model_dump()
    assert in_a_file | {"sandbox": None, "sample_secret": None} == defaults
    assert SETTINGS.keys() == SettingArguments.__annotations__.keys()
    assert SETTINGS.keys() <= inspect.signature(arena.run).parameters.keys()
    flags = typer.main.get_command(application()).commands["run"].params
    helps = {flag.opts[0]: flag.help for flag in flags}
    assert helps["--move-time"] == "Seconds for a move. Default: 120; 0 lifts it."
    assert helps["--seed"] == "Seeds the bots and the sample. Default: 0."


def test_a_setting_that_a_function_does_not_take_is_named():
    with pytest.raises(TypeError, match=r"run\(\) got an unexpected keyword argument 'sead'"):
        arena.run(sead=1)
    with pytest.raises(TypeError, match="'sample'"):
        arena.duel("entropy", "minimax", sample=5)
