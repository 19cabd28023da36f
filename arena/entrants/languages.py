"""Programs given as source in other languages: the files that go with one, and how it is built."""

import itertools
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pygments.token import Keyword, Name

from arena.entrants.outline import Form, language_of, outline_of, tokens
from arena.plugins import sources
from arena.runner.bot import BUILT
from arena.support.litter import files_under

_PROGRAM = f"{BUILT}/bot.exe" if os.name == "nt" else f"{BUILT}/bot"
_UNITS = (".c", ".cc", ".cpp", ".cxx")
_INTERPRETED = {".sh": "bash", ".rb": "ruby", ".pl": "perl"}
# What a language adds to a name to find a file.
_ENDINGS = {
    "javascript": (".js", ".mjs", ".cjs", ".json", "/index.js"),
    "java": (".java",),
    "rust": (".rs", "/mod.rs"),
}
_JAVA_OPTIONS = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8")


class Recipe(NamedTuple):
    build: tuple[str, ...]
    command: tuple[str, ...]
    files: tuple[Path, ...]


def is_source(path: Path) -> bool:
    return language_of(path) not in ("", "python")


def strings(path: Path) -> set[str]:
    """Return roughly the string literals of a source file, without the files that it includes."""
    code = re.sub(r"(?m)^\s*#\s*include.*", "", sources.source_of(path))
    return {text for _, text in re.findall(r"([\"'`])([\w./-]+)\1", code)}


def recipe_for(entry: Path, held: Sequence[Path] | None, folder: Path) -> Recipe:
    """Return how to build a program in `folder`. `held` is all of a folder that is its alone."""
    own = own_files(entry)
    others = [path for path in held or own if path != entry]
    files = tuple(dict.fromkeys([*own, *others]))
    build: tuple[str, ...]
    match language_of(entry):
        case "javascript":
            return Recipe((), ("node", str(entry)), files)
        case "java":
            return _java(entry, files, folder)
        case "rust":
            build = ("rustc", "-O", "--edition=2021", "--crate-name=bot", "-Awarnings")
            return Recipe((*build, "-o", _PROGRAM, str(entry)), (_PROGRAM,), files)
        case "go":
            beside = [p for p in sorted(entry.parent.glob("*.go")) if p == entry or _is_part(p)]
            build = ("go", "build", "-o", _PROGRAM, *map(str, beside))
            return Recipe(build, (_PROGRAM,), tuple(dict.fromkeys([*files, *beside])))
    included = {each for path in files if is_source(path) for each in _named_in(path)}
    units = [p for p in others if p.suffix.lower() in _UNITS and p not in included and _is_part(p)]
    is_c = all(path.suffix == ".c" for path in (entry, *units))
    usual, general = ("gcc", "cc") if is_c else ("g++", "c++")
    compiler = general if shutil.which(general) and not shutil.which(usual) else usual
    headers = dict.fromkeys(
        f"-I{os.path.relpath(p.parent, folder)}" for p in files if _is_header(p)
    )
    standard = () if is_c else ("-std=gnu++17",)  # Apple's clang would take it for C++98
    build = (
        compiler,
        *standard,
        "-O2",
        "-w",
        *headers,
        "-o",
        _PROGRAM,
        str(entry),
        *map(str, units),
    )
    return Recipe((*build, "-lm", "-pthread"), (_PROGRAM,), files)


def _is_header(path: Path) -> bool:
    return language_of(path) == "cpp" and path.suffix.lower() not in _UNITS


def _is_part(path: Path) -> bool:
    """Whether a source file is part of a program, rather than another program or a test."""
    if language_of(path) == "go":  # each of whose files says `package main`
        words = (text for _, text in tokens(sources.source_of(path), "go"))
        has_main = ("func", "main") in itertools.pairwise(words)
    else:
        has_main = outline_of(path).form is not Form.NONE
    return not has_main and not path.stem.endswith("_test")


def _java(entry: Path, files: tuple[Path, ...], folder: Path) -> Recipe:
    package, main = _java_names(entry)
    root = entry.parent
    if package and root.parts[-len(package) :] == tuple(package):
        root = root.parents[len(package) - 1]
        files = (*files, *(p for p in files_under(root) if p.suffix == ".java"))
    # javac finds the rest by their names, unless a package is not where its name says.
    beside = [p for p in files if p.parent == entry.parent and p.suffix == ".java" and _is_part(p)]
    is_utf8 = all("\ufffd" not in p.read_text("utf-8", "replace") for p in (entry, *beside))
    options = ("-nowarn", "-proc:none", "-encoding", "UTF-8" if is_utf8 else "ISO-8859-1")
    places = ("-sourcepath", os.path.relpath(root, folder), "-d", BUILT)
    build = ("javac", *options, *places, str(entry), *map(str, beside))
    command = ("java", *_JAVA_OPTIONS, "-cp", BUILT, ".".join([*package, main]))
    return Recipe(build, command, tuple(dict.fromkeys(files)))


def _java_names(path: Path) -> tuple[list[str], str]:
    """Return a file's package, and its outermost class that has `main`."""
    package, main, outer, depth, before = [], "", path.stem, 0, ""
    for kind, text in tokens(sources.source_of(path), "java"):
        if before == "package" and kind in Name:
            package = text.split(".")
        elif kind in Name.Class and not depth:
            outer = text
        elif text == "main" and before == "void":
            main = main or outer
        depth += (text == "{") - (text == "}") if kind not in Keyword else 0
        before = text
    return package, main or path.stem


def own_files(entry: Path) -> list[Path]:
    """Return a source file, and the files near it that it names, directly or through others."""
    found = [entry]
    for path in found:  # which grows
        named = list(_named_in(path))
        named += [p.with_suffix(unit) for p in named if _is_header(p) for unit in _UNITS]
        found += [p for p in dict.fromkeys(named) if p not in found and p.is_file()]
    if language_of(entry) == "javascript":
        found += filter(Path.exists, (entry.with_name(n) for n in ("package.json", "node_modules")))
    if language_of(entry) == "go" and (module := entry.with_name("go.mod")).exists():
        found += [module, *(p for p in files_under(entry.parent) if p.suffix == ".go")]
    return list(dict.fromkeys(found))


def _named_in(path: Path) -> Iterator[Path]:
    language = language_of(path) or _INTERPRETED.get(path.suffix.lower(), "")
    for kind, token in set(tokens(sources.source_of(path), language)) if language else ():
        # JavaScript names a module in a string, and the others by a bare word.
        is_module = (kind not in Name) == (language == "javascript")
        name = token.strip("\"'`<>")
        for ending in ("", *(_ENDINGS.get(language, ()) if is_module else ())):
            if 0 < len(name) < 200 and name.isprintable() and not name.startswith("/"):
                named = Path(os.path.normpath(path.parent / f"{name}{ending}"))
                if os.path.isfile(named) and _may_be_named(named, path):  # noqa: PTH113
                    yield named


def _may_be_named(named: Path, by: Path) -> bool:
    """Whether a named file may be shown in the sandbox. Only code may lie a folder up."""
    limit = by.parent.parent if is_source(named) else by.parent
    return named.resolve().is_relative_to(limit.resolve())
