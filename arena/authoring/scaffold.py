"""`arena new`: a working bot to start from."""

import keyword
import re
import sys
from pathlib import Path
from string import Template

from arena.support import files
from arena.support.errors import InputError
from arena.tournament.specs import LOCAL_FOLDER

_TEMPLATES = Path(__file__).parent / "templates"
_TAKEN = {"arena", "strategy", "Game", "game", "codemaker", "Rules"}


def scaffold(name: str, style: str, package: bool, base: Path) -> tuple[list[Path], str]:
    """Write the files, and return them and the commands to try next."""
    name = name.removesuffix(".py")
    module = name.replace("-", "_")
    if (
        not re.fullmatch(r"[^\W\d_][\w-]{0,60}", name)
        or keyword.iskeyword(module)
        or module in _TAKEN
    ):
        raise InputError(
            f'"{name}" can\'t name a bot: use letters, digits and "-", a letter first.'
        )
    if package and (module in sys.stdlib_module_names or not name.isascii()):
        raise InputError(
            f'"{name}" can\'t name a package: it must be ASCII, and not a standard module.'
        )
    if package:
        root = base / name
        layout = {
            root / f"{module}.py": f"{style}.py",
            root / "pyproject.toml": "pyproject.toml",
            root / "tests" / f"test_{module}.py": "test.py",
            root / ".github" / "workflows" / "test.yml": "workflow.yml",
        }
        next_steps = f"cd {name} && pip install -e . pytest && pytest"
    else:
        layout = {base / LOCAL_FOLDER / f"{name}.py": f"{style}.py"}
        next_steps = f"arena test {LOCAL_FOLDER}/{name}.py"
        if style == "codemaker":
            next_steps = f"arena run -m {name} -s entropy -s first-fit -v mastermind"
        if style == "program":
            next_steps += f"  # a program enters a run only if named: arena run -s {name}"
    for path in layout:
        if path.exists():
            raise InputError(f"{path} exists already. Choose another name, or remove it.")
    fields = {"name": module.replace("_", "-"), "module": module}
    files.write_atomically(
        {
            path: Template((_TEMPLATES / f"{template}.txt").read_text("utf-8")).substitute(fields)
            for path, template in layout.items()
        }
    )
    return list(layout), next_steps
