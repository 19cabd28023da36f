"""The hooks that a plugin may implement, and the one pluggy manager that calls them."""

import contextlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy

PROJECT = "arena"  # also the group of entry points

hookspec = pluggy.HookspecMarker(PROJECT)
# Marks a plugin's implementation of one of the `Hooks`.
hookimpl = pluggy.HookimplMarker(PROJECT)


class Hooks:
    """Each hook is called once for each plugin. An implementation may leave out `plugin`."""

    @hookspec
    def arena_strategies(self, plugin: object) -> Iterable[Any]:  # type: ignore[empty-body]
        """Return functions that are marked `@strategy`."""

    @hookspec
    def arena_codemakers(self, plugin: object) -> Iterable[Any]:  # type: ignore[empty-body]
        """Return functions that are marked `@codemaker`."""

    @hookspec
    def arena_variants(self, plugin: object) -> Mapping[str, Any]:  # type: ignore[empty-body]
        """Return the `Rules` of variants, by name."""

    @hookspec
    def arena_feedback_rules(self, plugin: object) -> Mapping[str, Any]:  # type: ignore[empty-body]
        """Return functions of a secret and a guess, by the names that `feedback` takes."""


class PluginManager(pluggy.PluginManager):
    """Keeps plugins apart, so that one that fails is reported and stops no other."""

    def __init__(self) -> None:
        super().__init__(PROJECT)
        self.add_hookspecs(Hooks)
        self.failures: dict[str, str] = {}  # why each installed plugin did not load
        self._points: list[EntryPoint] | None = None
        self._unloaded: list[EntryPoint] = []
        self._plugins_by_name: dict[str, object] = {}  # all but the built-in `_Decorators`

    def installed(self) -> dict[EntryPoint, object]:
        """Return the installed plugins that load. The bundled one is first, and keeps its names.

        `load_setuptools_entrypoints` won't do: it stops at the first plugin that raises, and
        silently skips one whose entry point has the name of another's.
        """
        if self._points is None:
            points = sorted(entry_points(group=PROJECT), key=_label)
            self._points = sorted(points, key=lambda point: not point.value.startswith("arena."))
            self._unloaded = self._points.copy()
        # A plugin that names a feedback rule as it loads comes back here, and loads the rest.
        while self._unloaded:
            with self.failing_alone(point := self._unloaded.pop(0)):
                self._add(point.load(), _label(point))
        loaded = (point for point in self._points if _label(point) in self._plugins_by_name)
        return {point: self._plugins_by_name[_label(point)] for point in loaded}

    @contextlib.contextmanager
    def failing_alone(self, point: EntryPoint) -> Iterator[None]:
        """If the installed plugin raises, note why, drop it, and go on."""
        try:
            with contextlib.redirect_stdout(sys.stderr):  # standard output is for results
                yield
        except (Exception, SystemExit) as error:
            self.failures[_label(point)] = f"{type(error).__name__}: {error}"
            self._remove(_label(point))

    @contextlib.contextmanager
    def including(self, plugin: object) -> Iterator[None]:
        """Register a bot's file for the time being, or an installed plugin afresh."""
        installed = self.get_name(plugin)  # which may have been half loaded at the time
        self._remove(name := installed or f"file {id(plugin)}")
        try:
            self._add(plugin, name)
            yield
        finally:
            if not installed:
                self._remove(name)

    @property
    def plugins(self) -> list[object]:
        return list(self._plugins_by_name.values())

    def call(self, hook: str, plugin: object) -> list[Any]:
        """Return a hook's results for one plugin."""
        others = [each for each in self.plugins if each is not plugin]
        results: list[Any] = self.subset_hook_caller(hook, others)(plugin=plugin)
        return results

    def _add(self, plugin: object, name: str) -> None:
        if plugin not in self.get_plugins():
            self._plugins_by_name[name] = plugin
            self.register(plugin, name)
            self.check_pending()

    def _remove(self, name: str) -> None:
        if self._plugins_by_name.pop(name, None) is not None and self.has_plugin(name):
            self.unregister(name=name)


def _label(point: EntryPoint) -> str:
    return f"{point.name} ({point.value})"


manager = PluginManager()
