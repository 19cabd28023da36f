"""The bubblewrap command that shuts a bot in."""

import functools
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from arena.plugins.libraries import bundled_files
from arena.runner.bot import Bot
from arena.support.errors import InputError

SCRATCH = "/tmp"
MOST_PROCESSES = 64
_MOST_THREADS = 512
_APPARMOR_BAN = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_INSTALLED = ("bin", "lib", "lib64", "pyvenv.cfg")
_OF_COMPILERS = ("libexec", "include", "conf", "pkg", "src", "go", "go.env", "VERSION")
_SCRATCH_BYTES = 256 * 2**20
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SETTINGS = ("alternatives", "ld.so.cache", "localtime", "java*", "mono", "ssl/openssl.cnf")
_ISOLATION = (
    *("--unshare-all", "--die-with-parent", "--new-session", "--clearenv"),
    *("--cap-drop", "ALL"),
    "--as-pid-1",  # or else the bot's CPU time is lost
)
_OR_DO_WITHOUT = (
    "No bot has run. To run them unconfined, with all of your own rights, add --no-sandbox."
)


def check() -> None:
    """Refuse to go on unless bubblewrap works here."""
    if not shutil.which("bwrap"):
        raise InputError(
            "The sandbox needs bubblewrap, and there is no bwrap on the PATH. "
            f"Install it (Linux only: apt install bubblewrap). {_OR_DO_WITHOUT}"
        )
    trial = wrap([sys.executable, "-S", "-c", ""], None, {})
    done = subprocess.run(trial, capture_output=True, text=True, check=False)
    if done.returncode:
        said = done.stderr.strip().rstrip(".")
        raise InputError(
            f"The sandbox needs bubblewrap, which fails here: {said}. {_remedy()}\n{_OR_DO_WITHOUT}"
        )


def _remedy() -> str:
    """Both refusals come from a ban on making namespaces without privileges."""
    if _APPARMOR_BAN.exists() and _APPARMOR_BAN.read_text().strip() == "1":
        return (
            "AppArmor forbids user namespaces, as on Ubuntu 24.04. Allow them until the next boot "
            "with: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
        )
    return (
        "It needs user namespaces. In Docker, start the container with --security-opt "
        "seccomp=unconfined --security-opt apparmor=unconfined --security-opt "
        "systempaths=unconfined. On Ubuntu 24.04, AppArmor forbids them: "
        "see docs/reference/safety.md."
    )


def wrap(
    command: Sequence[str],
    bot: Bot | None,
    environment: dict[str, str],
    also: Iterable[Path] = (),
    writable: Iterable[Path] = (),
) -> list[str]:
    """`command` with no network, a read-only view of what it needs, and scratch space of its own.

    The bot's folder is scratch too, with only its own files in it.
    """
    folder = bot.folder if bot and bot.folder else Path(SCRATCH)
    program = Path(shutil.which(command[0]) or folder / command[0]).absolute()
    links = dict(pair for each in (Path(sys.executable), program) for pair in _links(each))
    visible = [*_system(), *also, *(bot.files if bot else ()), *_installed_with(program, folder)]
    mounts = {path: ["--ro-bind-try", str(path), str(path)] for path in visible}
    for link, target in links.items():
        if not any(link.is_relative_to(path) for path in visible):
            mounts[link] = ["--symlink", target, str(link)]
    mounts |= {path: ["--bind", str(path), str(path)] for path in writable}
    for path in (Path(SCRATCH), Path("/dev/shm"), folder):
        mounts.setdefault(path, [*_size_option(), "--tmpfs", str(path)])
    arguments = [shutil.which("bwrap") or "bwrap", *_ISOLATION, "--proc", "/proc", "--dev", "/dev"]
    # A mount hides what was mounted below it before.
    for path in sorted(mounts, key=lambda path: len(path.parts)):
        arguments += mounts[path]
    programs = (Path(sys.executable).parent, program.parent, "/usr/local/bin", os.defpath)
    search = os.pathsep.join(map(str, programs))
    # The watchdog counts processes too, but only fifty times a second.
    limit = [prlimit, f"--nproc={_MOST_THREADS}"] if (prlimit := _prlimit()) else []
    inherited = {name: value for name, value in os.environ.items() if _is_harmless(name)}
    basics = {
        "HOME": SCRATCH,
        "PATH": search,
        "LANG": "C.UTF-8",
        "PYTHONUSERBASE": site.getuserbase(),
    }
    for name, value in (inherited | basics | environment).items():
        arguments += ["--setenv", name, value]
    read_only = ["--remount-ro", "/", "--remount-ro", "/dev"]
    return [*arguments, *read_only, "--chdir", str(folder), "--", *limit, *command]


def _is_harmless(variable: str) -> bool:
    return variable in ("PYTHONHASHSEED", "PYTHONUTF8") or variable.startswith(
        ("OPENBLAS_", "OMP_")
    )


@functools.cache
def _prlimit() -> str | None:
    return shutil.which("prlimit", path=os.defpath)


@functools.cache
def _size_option() -> list[str]:
    """bubblewrap can cap a scratch folder since version 0.7."""
    usage = subprocess.run(["bwrap", "--help"], capture_output=True, text=True, check=False).stdout
    return ["--size", str(_SCRATCH_BYTES)] if "--size" in usage else []


@functools.cache
def _system() -> list[Path]:
    """The system's programs, Python, and Arena."""
    paths = [Path(path) for path in (*_SYSTEM, site.getusersitepackages())]
    paths += [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    paths += [*_installation(Path(sys.prefix)), *_installation(Path(sys.base_prefix))]
    paths += [*_installed_with(Path(sys.executable), None), Path(__file__).parents[1]]
    return [*paths, *bundled_files()]


def _installation(prefix: Path) -> list[Path]:
    is_toolchain = any((prefix / "bin" / name).exists() for name in ("go", "javac", "gcc", "rustc"))
    return [prefix / name for name in (*_INSTALLED, *(_OF_COMPILERS if is_toolchain else ()))]


def _links(path: Path) -> Iterator[tuple[Path, str]]:
    """Each link on the way from a path to its file, with what it says."""
    while path.is_symlink() and path.exists():
        yield path, (target := str(path.readlink()))
        path = Path(os.path.normpath(path.parent / target))


def _installed_with(program: Path, folder: Path | None) -> Iterator[Path]:
    """Where a program is installed, such as a compiler or a bot's own virtual environment."""
    last = program
    for link, target in _links(program):
        last = Path(os.path.normpath(link.parent / target))
    for each in {program, last, program.resolve()}:
        prefix = Path(os.path.normpath(each.parent.parent))
        in_environment = (prefix / "pyvenv.cfg").exists()
        if any(prefix.is_relative_to(path) for path in _SYSTEM):
            continue  # It is there already, and a link within it can't be mounted on.
        if each.parent.name == "bin" and (in_environment or prefix != folder):
            yield from _installation(prefix) if in_environment or not each.is_symlink() else ()
