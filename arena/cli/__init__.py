"""The `arena` command. Only the module of the command that is called is imported."""

import signal
import sys
import threading
import traceback

from arena.cli.commands import COMMANDS, application
from arena.cli.streams import outlive_closed_pipes
from arena.support.errors import OLD_PROCESSOR, InputError
from arena.support.text import printable

BAD_INPUT, FAULT, INTERRUPTED = 2, 3, 130
_NEEDS_RTCOMPAT = (
    "This processor lacks instructions, such as AVX2, that the usual build of polars needs. "
    'Install its other build with: pip install "polars[rtcompat]"'
)


def _interrupt_again(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a callback from C, as it may while a kernel compiles."""
    if unraisable.exc_type is KeyboardInterrupt:
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(unraisable)


def program() -> None:
    """Run `main` as the whole of a process."""
    sys.unraisablehook = _interrupt_again
    main()


def main() -> None:
    """Run a command, and turn whatever stops it into a message and an exit status."""
    outlive_closed_pipes()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run(sys.argv[1:])
    except InputError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        print(
            printable(f"{error.filename or 'arena'}: {error.strerror or error}."), file=sys.stderr
        )
        sys.exit(BAD_INPUT)
    except Exception as error:
        if isinstance(error, RuntimeWarning) and str(error).startswith(OLD_PROCESSOR):
            print(_NEEDS_RTCOMPAT, file=sys.stderr)
            sys.exit(BAD_INPUT)
        traceback.print_exc()
        print("This is a fault in Arena itself. Please report it.", file=sys.stderr)
        sys.exit(FAULT)


def _run(arguments: list[str]) -> None:
    command = arguments[0] if arguments else ""
    application([command] if command in COMMANDS else COMMANDS)(prog_name="arena")
