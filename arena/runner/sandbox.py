"""The bubblewrap command that shuts a bot in.

A sandbox starts empty. It is shown the system's programs, Python, Arena and the bot's own files.
Bubblewrap 0.4, which older systems have, knows every option here but `--size`.
"""

import contextlib
import functools
import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from arena.plugins.libraries import ARENA, bundled_files
from arena.runner.bot import Bot
from arena.support.errors import InputError
from arena.support.litter import is_litter

SCRATCH = "/tmp"
MOST_PROCESSES = 64
_MOST_THREADS = 512
_APPARMOR_BAN = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_INSTALLED = ("bin", "lib", "lib64", "pyvenv.cfg")
_OF_COMPILERS = ("libexec", "include", "conf", "pkg", "src", "go", "go.env", "VERSION")
_SCRATCH_BYTES = 256 * 2**20
# A program gets its copies again in each game. Past this many bytes, files are read-only.
_COPIED_BYTES = 32 * 2**20
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SETTINGS = ("alternatives", "ld.so.cache", "localtime", "java*", "mono", "ssl/openssl.cnf")
# How the names of the harmless variables begin, such as those of `interpreters.environment`.
_INHERITED = ("PYTHONHASHSEED", "PYTHONUTF8", "OPENBLAS_", "OMP_", "MKL_NUM_THREADS", "MALLOC_")
_ISOLATION = (
    *("--unshare-all", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL"),
    "--as-pid-1",  # or else the bot's CPU time is lost
)
# Copies the folder $0 into the folder $1, and then becomes the rest of its arguments.
_COPY_AND_START = 'cp -Rp "$0/." "$1" && shift && exec "$@"'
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
        failure = f"The sandbox needs bubblewrap, which fails here: {said}."
        raise InputError(f"{failure} {_remedy(said)}\n{_OR_DO_WITHOUT}")


def _remedy(said: str) -> str:
    if "Unknown option" in said:
        return "It is too old: install version 0.4 or later."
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


def yield_memory_first() -> None:
    """If memory runs out, have Linux kill this process and those below it before any other."""
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def wrap(
    command: Sequence[str],
    bot: Bot | None,
    environment: dict[str, str],
    also: Iterable[Path] = (),
    writable: Iterable[Path] = (),
    *,
    hidden: Collection[Path] = (),
    scratch: Path | None = None,
) -> list[str]:
    """Return `command` with no network, a read-only view of what it needs, and space to write in.

    The bot's folder is such space, with only its own files in it. Given the supervisor's `scratch`,
    those are copies that it may change. `hidden` folders are empty, wherever they lie.
    """
    folder = bot.folder if bot and bot.folder else Path(SCRATCH)
    top = bot.top if bot and bot.top else folder
    program = Path(shutil.which(command[0]) or folder / command[0]).absolute()
    shared = [*_system(), *also, *filter(None, [scratch])]
    # A submission's build could make its program a link to any installation.
    if not (bot and bot.is_submission and program.is_relative_to(top)):
        shared += _installed_with(program, folder)
    own = _own_files(bot, top, hidden) if bot else []
    links = dict((*_links(Path(sys.executable)), *_links(program)))
    links = {at: to for at, to in links.items() if not _within(at, {*shared, *own})}
    if bot and scratch and (copied := _copy(bot, own, shared, scratch / "files")):
        own = [path for path in own if path not in copied]
        command = ["/bin/sh", "-c", _COPY_AND_START, str(scratch / "files"), str(top), *command]
    empty = {Path(SCRATCH), Path("/dev/shm"), top}
    empty |= _places_in(shared, [*hidden, Path.cwd(), Path(tempfile.gettempdir())])
    mounts = _mounts({*shared, *own} - set(hidden), empty, writable, links)
    return [
        *("/usr/bin/env", "-i", *_variables(program, environment)),
        *(shutil.which("bwrap") or "bwrap", *_ISOLATION),
        *mounts,
        *("--dir", str(folder), "--chdir", str(folder)),
        *(word for path in {"/", "/dev", "/proc"} - {str(top)} for word in ("--remount-ro", path)),
        "--",
        *_limits(),
        *command,
    ]


def _mounts(
    shown: set[Path], empty: set[Path], writable: Iterable[Path], links: dict[Path, str]
) -> list[str]:
    """Return the options that lay out the sandbox's files."""
    mounts = {path: [*_size_option(), "--tmpfs", str(path)] for path in empty}
    for path in shown:
        above = next((each for each in path.parents if each in shown or each in empty), None)
        if above not in shown:  # or else it shows already, and each mount takes time
            mounts[path] = ["--ro-bind-try", str(path), str(path)]
    mounts |= {path: ["--symlink", target, str(path)] for path, target in links.items()}
    mounts |= {path: ["--bind", str(path), str(path)] for path in writable}
    mounts |= {Path("/proc"): ["--proc", "/proc"], Path("/dev"): ["--dev", "/dev"]}
    # A mount hides what was mounted below it before, so a folder comes before what is in it.
    return [word for path in sorted(mounts) for word in mounts[path]]


def _within(path: Path, folders: Collection[Path]) -> bool:
    return any(each in folders for each in (path, *path.parents))


def _own_files(bot: Bot, top: Path, hidden: Collection[Path]) -> list[Path]:
    """Return those of a bot's files that it may see. Naming a file is not enough for that."""
    real_top, home = top.resolve(), (bot.folder or top).resolve()
    withheld = {each for each in map(Path.resolve, hidden) if real_top in each.parents}
    withheld -= {home, *home.parents}

    def may_see(path: Path) -> bool:
        real = path.resolve()
        # A submission's build could put a link to anything in place of one of its files.
        if bot.is_submission and path.is_relative_to(top) and not real.is_relative_to(real_top):
            return False
        return not _within(real, withheld)

    return list(filter(may_see, bot.files))


def _copy(bot: Bot, own: Sequence[Path], shared: Sequence[Path], into: Path) -> set[Path]:
    """Copy the bot's files, the smallest first, and return those that were copied."""
    if not bot.top or not bot.folder:
        return set()
    read_only = {p for p in (*shared, *filter(Path.is_dir, own)) if p.is_relative_to(bot.top)}

    def is_in_reach(path: Path) -> bool:
        return bot.top in path.parents and not _within(path, read_only)

    sizes = {path: path.stat().st_size for path in filter(is_in_reach, own) if path.is_file()}
    copied, room = set(), _COPIED_BYTES
    for path in sorted(sizes, key=sizes.__getitem__):
        if (room := room - sizes[path]) < 0:
            break
        with contextlib.suppress(OSError):  # then it is shown as it is
            (copy := into / path.relative_to(bot.top)).parent.mkdir(parents=True, exist_ok=True)
            if not copy.exists():
                shutil.copy2(path, copy)
            copied.add(path)
    # A submission may write into a folder that it handed in empty.
    for parent, folders, _ in os.walk(bot.folder) if copied and bot.is_submission else ():
        folders[:] = [name for name in folders if not is_litter(Path(parent, name))]
        if is_in_reach(Path(parent)):
            (into / Path(parent).relative_to(bot.top)).mkdir(parents=True, exist_ok=True)
    return copied


def _places_in(shared: Sequence[Path], folders: Iterable[Path]) -> set[Path]:
    """Return each place where these folders would show. /lib, for one, repeats /usr/lib."""
    real = [folder.resolve() for folder in folders if folder.is_dir()]
    return {
        path / folder.relative_to(source)
        for path in shared
        for source in [path.resolve()]
        for folder in real
        if source in folder.parents
    }


def _variables(program: Path, environment: dict[str, str]) -> list[str]:
    inherited = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    programs = (Path(sys.executable).parent, program.parent, "/usr/local/bin", os.defpath)
    basics = {
        "HOME": SCRATCH,
        "PATH": os.pathsep.join(map(str, programs)),
        "LANG": "C.UTF-8",
        "PYTHONUSERBASE": site.getuserbase(),
    }
    return [f"{name}={value}" for name, value in (inherited | basics | environment).items()]


def _limits() -> list[str]:
    """Return the command that caps threads and file sizes, which the watchdog is too slow for."""
    prlimit = shutil.which("prlimit", path=os.defpath)
    return [prlimit, f"--nproc={_MOST_THREADS}", f"--fsize={_SCRATCH_BYTES}"] if prlimit else []


@functools.cache
def _size_option() -> list[str]:
    """bubblewrap can cap a scratch folder since version 0.7."""
    usage = subprocess.run(["bwrap", "--help"], capture_output=True, text=True, check=False).stdout
    return ["--size", str(_SCRATCH_BYTES)] if "--size" in usage else []


@functools.cache
def _system() -> list[Path]:
    """Return what every sandbox is shown: the system's programs, Python, and Arena."""
    paths = [Path(path) for path in (*_SYSTEM, site.getusersitepackages())]
    paths += [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    paths += [*_installation(Path(sys.prefix)), *_installation(Path(sys.base_prefix))]
    paths += [*_installed_with(Path(sys.executable), None), Path(ARENA)]
    if not Path(ARENA, "strategies").is_dir():  # in a checkout they lie beside Arena
        paths += bundled_files()
    return [path for path in paths if path.exists()]


def _installation(prefix: Path) -> list[Path]:
    is_toolchain = any((prefix / "bin" / name).exists() for name in ("go", "javac", "gcc", "rustc"))
    return [prefix / name for name in (*_INSTALLED, *(_OF_COMPILERS if is_toolchain else ()))]


def _links(path: Path) -> Iterator[tuple[Path, str]]:
    """Yield each link on the way from a path to its file, with what it says."""
    while path.is_symlink() and path.exists():
        yield path, (target := str(path.readlink()))
        path = Path(os.path.normpath(path.parent / target))


def _installed_with(program: Path, folder: Path | None) -> Iterator[Path]:
    """Yield where a program is installed, such as a compiler or a bot's own virtual environment."""
    last = program
    for link, target in _links(program):
        last = Path(os.path.normpath(link.parent / target))
    for each in {program, last, program.resolve()}:
        prefix = Path(os.path.normpath(each.parent.parent))
        in_environment = (prefix / "pyvenv.cfg").exists()
        if any(each.is_relative_to(path) for path in _SYSTEM):
            continue  # It is there already, and a link within it can't be mounted on.
        if each.parent.name == "bin" and (in_environment or prefix != folder):
            yield from _installation(prefix) if in_environment or not each.is_symlink() else ()
