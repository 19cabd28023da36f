"""What a handed-in file is, as far as its syntax tells. Comments and docstrings count for nothing.

This only orders the files that could play. Trial games choose among them.
"""

import ast
import contextlib
import hashlib
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path, PurePath

from pygments.token import Comment, Name, String, _TokenType

from arena.plugins import sources
from arena.plugins.notebooks import python_source
from arena.support.digests import digest_of

# By a file's ending: its language, as Pygments names it. C is read as C++.
LANGUAGE_OF_ENDING = {
    **dict.fromkeys((".py", ".ipynb"), "python"),
    **dict.fromkeys((".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp"), "cpp"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    ".java": "java",
    ".rs": "rust",
    ".go": "go",
}
_HEADERS = (".h", ".hh", ".hpp")
_MOST_LEXED = 500_000  # characters


class Form(IntEnum):
    """How a file could play, the likeliest first."""

    PLUGIN = 0  # it has a @strategy
    SCRIPT = 1  # it reads its input
    FUNCTION = 2  # it has a function such as next_guess(history)
    SOURCE = 3  # a program in another language
    EXECUTABLE = 4
    TREE = 5
    UNCLEAR = 6  # Python with none of these signs
    NONE = 7


@dataclass(frozen=True)
class Outline:
    form: Form
    digest: str = ""  # the same for files that differ only in comments and layout
    language: str = ""
    imports: frozenset[str] = frozenset()  # the stems of the files that it may load


def language_of(path: PurePath) -> str:
    return LANGUAGE_OF_ENDING.get(path.suffix.lower(), "")


def code_of(path: Path) -> str:
    """Return a source file's text, or the Python of a notebook's code cells."""
    if path.suffix.lower() == ".ipynb":
        with contextlib.suppress(OSError, SyntaxError):
            return str(python_source(path))
    return sources.source_of(path)


def tokens(code: str, language: str) -> Iterator[tuple[_TokenType, str]]:
    """Yield the code's tokens, without comments, docstrings and white space."""
    from pygments.lexers import get_lexer_by_name  # only now: most runs have nothing to lex

    for kind, text in get_lexer_by_name(language).get_tokens(code[:_MOST_LEXED]):
        directive = kind in Comment.Preproc or kind in Comment.PreprocFile
        if text.strip() and kind not in String.Doc and (directive or kind not in Comment):
            yield kind, text.strip()


def outline_of(path: Path) -> Outline:
    if language_of(path) == "python":
        return _python(path)
    if language_of(path):
        return _other_language(path)
    try:
        form = Form.TREE if path.suffix.lower() == ".tree" else Form.EXECUTABLE
        if form is Form.TREE or _is_program(path):
            return Outline(form, digest_of(path))
    except OSError:
        pass
    return Outline(Form.NONE)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()


def _python(path: Path) -> Outline:
    code = code_of(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(code)
        nodes = list(ast.walk(module))
        for node in nodes:
            if isinstance(body := getattr(node, "body", None), list):
                body[:] = [each for each in body if not _is_docstring(each)]
        digest = _digest(ast.dump(module))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # Let it enter as a script, so that its row shows Python's own error.
        return Outline(Form.SCRIPT, _digest(" ".join(code.split())), "python")
    imports = frozenset(part for node in nodes for part in _imported(node).split(".") if part)
    return Outline(_python_form(path, module, nodes), digest, "python", imports)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _imported(node: ast.AST) -> str:
    if isinstance(node, ast.ImportFrom):
        return node.module or ""
    return node.name if isinstance(node, ast.alias) else ""


def _python_form(path: Path, module: ast.Module, nodes: list[ast.AST]) -> Form:
    if sources.declares_strategies(path):
        return Form.PLUGIN
    if sources.reads_input(path) or any(map(_reads_descriptor_0, nodes)):
        return Form.SCRIPT
    if sources.plain_function(path):
        return Form.FUNCTION
    return Form.UNCLEAR if module.body else Form.NONE


def _reads_descriptor_0(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.Call)
        and getattr(node.func, "id", getattr(node.func, "attr", "")) in ("open", "read")
        and [getattr(argument, "value", None) for argument in node.args[:1]] == [0]
    )


def _other_language(path: Path) -> Outline:
    language = language_of(path)
    found = list(tokens(code_of(path), language))
    if language == "javascript":
        strings = (text.strip("\"'") for kind, text in found if kind in String)
        imports, starts = frozenset(PurePath(text).stem for text in strings), bool(found)
    else:
        has_main = any(kind in Name and text == "main" for kind, text in found)
        imports, starts = frozenset(), has_main and path.suffix.lower() not in _HEADERS
    digest = _digest(" ".join(text for _, text in found))
    return Outline(Form.SOURCE if starts else Form.NONE, digest, language, imports)


def _is_program(path: Path) -> bool:
    """Return whether a file is executable. Those from a Windows disk are all marked so."""
    if not os.access(path, os.X_OK) or path.suffix in (".so", ".o", ".dll"):
        return False
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe"))
