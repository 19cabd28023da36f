"""A program that was written against a release keeps working."""

import json
from pathlib import Path

from tests import interface

SAMPLES = Path(__file__).parent / "samples"
NAMES = json.loads((SAMPLES / "interface-1.json").read_text())
DETAILS = json.loads((SAMPLES / "interface-1-details.json").read_text())
# Their default is now None: the project, the tournament file or the kind of bot decides.
DEFAULT_CHOSEN_LATER = {"variant", "sandbox", "baseline"}
# Programs are given these and read their members. No released page shows how to make one.
NEVER_CALLED = {"arena.Results"}


def test_every_released_name_and_member_takes_its_arguments_in_their_places():
    now = interface.names()["arguments"] | interface.details()["members"]
    for name, arguments in (NAMES["arguments"] | DETAILS["members"]).items():
        if name in NEVER_CALLED:
            continue
        placed = [each for each in arguments if not each.startswith("*")]
        assert now[name][: len(placed)] == placed and set(arguments) <= set(now[name]), name


def test_released_arguments_keep_their_defaults_and_new_ones_have_one():
    defaults = interface.details()["defaults"]
    for name, released in DETAILS["defaults"].items():
        for argument, default in () if name in NEVER_CALLED else defaults[name].items():
            if argument not in released:
                assert default is not None, (name, argument)
            elif released[argument] is not None and argument not in DEFAULT_CHOSEN_LATER:
                assert default == released[argument], (name, argument)


def test_every_released_command_takes_its_flags_and_arguments_as_it_did():
    commands = interface.details()["flags"]
    for command, released in DETAILS["flags"].items():
        for flag, was in released.items():
            now, place = commands[command][flag], (command, flag)
            assert set(was["spellings"]) <= set(now["spellings"]), place
            assert (now["values"], now["repeatable"]) == (was["values"], was["repeatable"]), place
            assert now["default"] == was["default"] or flag[2:] in DEFAULT_CHOSEN_LATER, place
        required = {flag for flag, now in commands[command].items() if now["required"]}
        assert required <= {flag for flag, was in released.items() if was["required"]}, command
