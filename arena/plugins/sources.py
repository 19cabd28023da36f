"""What can be told of a Python file without running it: its form, its imports and its files."""

import ast
import contextlib
import functools
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from arena.plugins.notebooks import python_source
from arena.support import files
from arena.support.litter import files_under

MAX_SOURCE_BYTES = 20_000_000
# What an undecorated function may ask for, by the names of its parameters.
PLAIN_ARGUMENTS = ("history", "candidates", "rules", "game")

_DECLARING = {"strategy", "as_strategy", "codemaker", "hookimpl"}
_READING = {"input", "raw_input", "stdin", "fileinput"}
_LIKE_A_BOT = ("guess", "move", "solve", "next", "choose", "play", "strategy", "bot")


def is_python(path: Path) -> bool:
    return path.suffix.lower() in (".py", ".ipynb")


def source_of(path: Path) -> str:
    """Return a source file's text, to be searched and compared. What is not UTF-8 is left out."""
    with contextlib.suppress(OSError), path.open(encoding="utf-8-sig", errors="ignore") as file:
        return file.read(MAX_SOURCE_BYTES).replace("\0", "")
    return ""


def _tree(path: Path) -> ast.Module | None:
    with contextlib.suppress(OSError, SyntaxError):
        if path.stat().st_size <= MAX_SOURCE_BYTES:
            return _parsed(python_source(path))
    return None


@functools.lru_cache(maxsize=16)
def _parsed(source: bytes | str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def nodes_of(path: Path) -> list[ast.AST]:
    """Return a file's syntax nodes. If Python rejects it, its imports still tell what it is."""
    if tree := _tree(path):
        return list(ast.walk(tree))
    lines = (line for line in source_of(path).split("\n") if line.startswith(("from ", "import ")))
    return [node for line in lines if (tree := _parsed(line)) for node in tree.body]


def _names(nodes: list[ast.AST]) -> set[object]:
    return {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}


def _imported(nodes: list[ast.AST]) -> list[str]:
    """Return each dotted name that is imported absolutely."""
    dotted = [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
    absolute = (node for node in nodes if isinstance(node, ast.ImportFrom) and not node.level)
    return dotted + [f"{node.module}.{alias.name}" for node in absolute for alias in node.names]


def _top_names(nodes: list[ast.AST]) -> set[str]:
    return {name.partition(".")[0] for name in _imported(nodes)}


def imports(path: Path) -> set[str]:
    """Return the top-level modules and packages that a file imports."""
    return _top_names(nodes_of(path))


def imports_arena(path: Path) -> bool:
    return "arena" in imports(path) and not own_arena(path, path.parent)


def own_arena(path: Path, folder: Path) -> Path | None:
    """Return the author's own `arena.py` or package in `folder`, if the file means that by `arena`.

    It means Arena if it has one of Arena's decorators, or takes a name that the module lacks.
    """
    helper = next(iter(module_files(folder, "arena")), None)
    if not helper or helper == path or (folder / "arena" / "toolkit").is_dir():  # Arena itself
        return None
    nodes = nodes_of(path)
    taken = {name.split(".")[1] for name in _imported(nodes) if name.startswith("arena.")}
    attributes = (node for node in nodes if isinstance(node, ast.Attribute))
    taken |= {node.attr for node in attributes if getattr(node.value, "id", "") == "arena"}
    offered = {"*", *_names(nodes_of(helper)), *(each.stem for each in folder.glob("arena/*"))}
    return helper if taken <= offered and not _decorators(nodes) & _DECLARING else None


def _decorators(nodes: list[ast.AST]) -> set[object]:
    decorators = [each for node in nodes for each in getattr(node, "decorator_list", ())]
    return _names([node for each in decorators for node in ast.walk(each)])


def declares_strategies(path: Path) -> bool:
    """Whether the file is a plugin, and not a script that plays by input and output."""
    nodes = nodes_of(path)
    if "strategy" in _decorators(nodes):
        return True
    return imports_arena(path) and (not _tree(path) or bool(_names(nodes) & _DECLARING))


def is_damaged(path: Path) -> bool:
    """Whether it is a Python file or notebook that Python rejects."""
    return is_python(path) and _tree(path) is None


def names(path: Path, name: str) -> bool:
    return name in _names(nodes_of(path))


def reads_input(path: Path) -> bool:
    return bool(_names(nodes_of(path)) & _READING)


def plain_function(path: Path) -> str:
    """Return the function that looks most like a bot, such as next_guess(history), if any."""
    tree = _tree(path)
    functions = [
        node
        for node in (tree.body if tree else ())
        if isinstance(node, ast.FunctionDef)
        and (required := node.args.args[: len(node.args.args) - len(node.args.defaults)])
        and all(each.arg in PLAIN_ARGUMENTS for each in required)
    ]

    def likeness(function: ast.FunctionDef) -> tuple[bool, bool, int]:
        inside_others = [n for other in functions if other is not function for n in ast.walk(other)]
        is_helper = function.name in _names(inside_others) or function.name.startswith("_")
        return not is_helper, any(w in function.name.lower() for w in _LIKE_A_BOT), function.lineno

    return max(functions, key=likeness).name if functions else ""


def package_of(path: Path) -> tuple[str, Path | None]:
    """Return the package that a file imports its neighbours from, and the folder that holds it."""
    nodes = nodes_of(path)
    marked = 0
    while marked + 1 < len(path.parents) and (path.parents[marked] / "__init__.py").is_file():
        marked += 1
    relative = max((node.level for node in nodes if isinstance(node, ast.ImportFrom)), default=0)
    # `from src.helper import x` needs no __init__.py.
    inside = [each.partition(".") for each in _imported(nodes)]
    bare = any(
        top == path.parent.name and module_files(path.parent, rest) for top, _, rest in inside
    )
    bare &= not module_files(path.parent, path.parent.name)
    depth = min(max(marked, relative, bare), len(path.parents) - 1)
    names = path.parent.parts[len(path.parent.parts) - depth :]
    if not names or not (relative or names[0] in _top_names(nodes) - {"arena"}):
        return "", None
    return ".".join(names), path.parents[depth]


def imported_by(entry: Path, root: Path | None = None) -> list[Path]:
    """Return a file, and the modules near it that it imports, directly or through others."""
    root = root or package_of(entry)[1]
    found = [entry]
    if root and root != entry.parent:
        found += [
            p
            for p in module_files(root, ".".join(entry.parent.relative_to(root).parts))
            if p != entry
        ]
    for module in found:  # which grows
        imported = _imports(module, [entry.parent, *filter(None, [root])])
        found += [path for path in dict.fromkeys(imported) if path not in found]
    return found


def own_files(entry: Path, root: Path | None = None) -> list[Path]:
    """Return `imported_by`, and the files and folders there that any of those names in a string."""
    found = imported_by(entry, root)
    for module in found[:]:
        texts = sorted(strings(module))
        for base in dict.fromkeys(filter(None, (entry.parent, module.parent, root))):
            for text in texts:
                found += files_named(base, text) or files_named(base, f"{text}.py")
    return list(dict.fromkeys(found))


def strings(path: Path) -> set[str]:
    """Return a file's string literals, without its docstrings."""
    nodes = nodes_of(path)
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    values = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
    return {value for value in values if isinstance(value, str)}


def _imports(module: Path, folders: list[Path]) -> Iterator[Path]:
    nodes = nodes_of(module)
    for folder in folders:
        is_own = own_arena(module, folder) is not None
        for name in _imported(nodes):
            if is_own or name.partition(".")[0] != "arena":
                yield from module_files(folder, name)
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and 0 < node.level <= len(module.parents):
            for alias in node.names:
                base = module.parents[node.level - 1]
                yield from module_files(base, f"{node.module or ''}.{alias.name}")


def module_files(base: Path, dotted: str) -> list[Path]:
    """Return the files that importing a name from this folder would run."""
    found: list[Path] = []
    for part in filter(None, dotted.split(".")):
        found += filter(files.is_file, (base / f"{part}.py", base / part / "__init__.py"))
        base /= part
    return found


def files_named(base: Path, name: str) -> list[Path]:
    """Return the file that a string names from this folder, or the files of a folder."""
    path = Path(os.path.normpath(base / name)) if len(name) < 200 and name.isprintable() else base
    if path == base or not Path(os.path.realpath(path)).is_relative_to(base.resolve()):
        return []
    if files.is_folder(path):
        runs = [each.parent for each in path.glob("*/run.json")]
        return [each for each in files_under(path) if not set(runs) & set(each.parents)]
    return [path] if files.is_file(path) else []
