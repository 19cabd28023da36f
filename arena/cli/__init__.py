"""The `arena` command. Each command imports what it needs when it runs, so `--help` is quick."""

import gc
import os
import signal
import sys
import threading
import traceback

from arena.cli.streams import outlive_closed_pipes
from arena.support.errors import InputError
from arena.support.text import printable

BAD_INPUT, FAULT, INTERRUPTED = 2, 3, 130


def _interrupt_again(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a callback from C, as it may while a kernel compiles."""
    if unraisable.exc_type is KeyboardInterrupt:
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(unraisable)


def program() -> None:
    """`main`, as the whole of a process. Most commands are mostly start-up, so it trims that."""
    # Arena does no linear algebra worth a thread, and starting them costs a tenth of a second.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage, and at the exit none needs collecting.
    gc.set_threshold(200_000)
    sys.unraisablehook = _interrupt_again
    try:
        main()
    finally:
        gc.freeze()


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
    except Exception:
        traceback.print_exc()
        print("This is a fault in Arena itself. Please report it.", file=sys.stderr)
        sys.exit(FAULT)


def _run(arguments: list[str]) -> None:
    command = arguments[0] if arguments else ""
    from arena.cli.commands import COMMANDS, application

    application([command] if command in COMMANDS else COMMANDS)(prog_name="arena")
